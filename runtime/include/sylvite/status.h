// How calls report failure. Nothing throws, prints or aborts, except taking a Result's
// value when it has none.
#pragma once

#include <optional>
#include <utility>

namespace sylvite {

enum class StatusCode {
  ok,
  invalid_argument,  // The call is wrong: mismatched shapes, a null pointer, a size past a limit.
  unsupported,       // The call makes sense, but the op does not offer this type or layout.
  not_built,         // The op offers it, but the kernel was left out of this build.
  out_of_memory,
  device_failure,  // No CUDA driver or device, or the driver reported an error.
};

// Holds its message inline, so that reporting an error cannot itself fail.
class [[nodiscard]] Status {
 public:
  Status() { message_[0] = '\0'; }
  // A long message is cut short.
  Status(StatusCode code, const char* message);

  bool ok() const { return code_ == StatusCode::ok; }
  explicit operator bool() const { return ok(); }
  StatusCode code() const { return code_; }
  // Names the argument and the cause. Empty if ok(); valid for as long as this Status.
  const char* message() const { return message_; }

 private:
  StatusCode code_ = StatusCode::ok;
  char message_[220];
};

namespace detail {
[[noreturn]] void abort_with(const Status& status);
}

// A value, or the reason that there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(const Status& error) : status_(error) {}

  bool ok() const { return value_.has_value(); }
  explicit operator bool() const { return ok(); }
  const Status& status() const { return status_; }

  // These print the message and abort if there is no value.
  const T& value() const& { return checked(*this); }
  T& value() & { return checked(*this); }
  T value() && { return std::move(checked(*this)); }
  const T& operator*() const& { return checked(*this); }
  T& operator*() & { return checked(*this); }
  T operator*() && { return std::move(checked(*this)); }
  const T* operator->() const { return &checked(*this); }
  T* operator->() { return &checked(*this); }

 private:
  template <class Self>
  static auto& checked(Self& self) {
    if (!self.value_) detail::abort_with(self.status_);
    return *self.value_;
  }

  std::optional<T> value_;
  Status status_;
};

}  // namespace sylvite
