#pragma once

#include <utility>

#include "ptx_emulator/record.h"
#include "sylvite/view.h"

namespace sylvite::test {

// While it lasts, the emulator reports so many. Up to 16, it also has a Jetson's slow f64.
class EmulatedSms {
 public:
  EmulatedSms(Device device, int count) : record_(device.is_cuda() ? ptx::find_record() : nullptr) {
    if (record_ != nullptr) usual_ = std::exchange(record_->multiprocessors, count);
  }
  EmulatedSms(const EmulatedSms&) = delete;
  EmulatedSms& operator=(const EmulatedSms&) = delete;
  ~EmulatedSms() {
    if (record_ != nullptr) record_->multiprocessors = usual_;
  }

 private:
  ptx::Record* record_;
  int usual_ = 0;
};

}  // namespace sylvite::test
