#include "conformance/case.h"

#include <cmath>
#include <sstream>

#include "conformance/npy.h"

namespace sylvite::test {

Pixels CaseRun::read(const nlohmann::json& file) const {
  return read_npy_image(folder_ / file.get<std::string>());
}

Pixels CaseRun::host_input(const std::string& name) {
  used_.insert("inputs." + name);
  return read(line_.at("inputs").at(name));
}

MutableImageView CaseRun::input(const std::string& name) {
  return placed_.emplace_back(host_input(name), backend_.device, placement_).view();
}

MutableImageView CaseRun::output() {
  Pixels pixels = has_input("dst") ? host_input("dst") : read(line_.at("expect").at("dst"));
  if (!has_input("dst")) pixels = Pixels::filled(pixels.type(), pixels.shape(), 101);
  output_ = &placed_.emplace_back(pixels, backend_.device, placement_);
  return output_->view();
}

void CaseRun::expect_output(const Status& status) {
  const bool ran = expect_status(status);
  const Pixels got = output_->read_back();
  if (!ran) {
    if (got.bytes() == host_input("dst").bytes()) return;
    throw std::runtime_error("the refused call changed dst");
  }
  used_.insert("expect.dst");
  const Pixels wanted = read(line_.at("expect").at("dst"));
  const Pixels where = line_.contains("where") ? read(line_.at("where")) : Pixels();
  if (got.size() != wanted.size()) throw std::runtime_error("dst has another size");
  for (int64_t i = 0; i < wanted.size(); ++i) {
    if (where.size() > 0 && where[i / wanted.shape().channels] == 0) continue;
    if (is_close(got[i], wanted[i])) continue;
    throw std::runtime_error("element " + std::to_string(i) + " is " + std::to_string(got[i]) +
                             ", not " + std::to_string(wanted[i]));
  }
}

const nlohmann::json& CaseRun::option(const std::string& name) {
  used_.insert("options." + name);
  return line_.at("options").at(name);
}

bool CaseRun::expect_status(const Status& status) const {
  if (!line_.value("refused", false)) {
    require(status);
    return true;
  }
  if (status.ok()) throw std::runtime_error("the call was not refused");
  // Any other code is about this build or machine, not about the call.
  if (status.code() != StatusCode::invalid_argument && status.code() != StatusCode::unsupported) {
    require(status);
  }
  return false;
}

bool CaseRun::is_close(double got, double wanted) const {
  if (got == wanted || (std::isnan(got) && std::isnan(wanted))) return true;
  return std::isfinite(wanted) &&
         std::fabs(got - wanted) <=
             line_.value("atol", 0.0) + line_.value("rtol", 0.0) * std::fabs(wanted);
}

void CaseRun::expect_values(const std::string& name, const std::vector<double>& values) {
  if (!line_.at("expect").contains(name)) return;
  used_.insert("expect." + name);
  const nlohmann::json& wanted = line_.at("expect").at(name);
  bool same = wanted.size() == values.size();
  for (size_t i = 0; same && i < values.size(); ++i) {
    const nlohmann::json& one = wanted.at(i);
    same = is_close(values[i],
                    one.is_string() ? std::stod(one.get<std::string>()) : one.get<double>());
  }
  if (same) return;
  std::ostringstream message;
  message.precision(17);
  message << name << " is";
  for (const double value : values) message << " " << value;
  throw std::runtime_error(message.str() + ", not " + wanted.dump());
}

void CaseRun::finish() const {
  for (const std::string section : {"inputs", "options", "expect"}) {
    const nlohmann::json entries = line_.value(section, nlohmann::json::object());
    for (const auto& entry : entries.items()) {
      const std::string field = section + "." + entry.key();
      if (used_.count(field) == 0) throw std::runtime_error("unknown " + field);
    }
  }
}

}  // namespace sylvite::test
