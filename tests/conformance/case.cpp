#include "conformance/case.h"

#include <cmath>
#include <sstream>

#include "conformance/npy.h"

namespace sylvite::test {

MutableImageView CaseRun::input(const std::string& name) {
  used_.insert("inputs." + name);
  const Pixels pixels = read_npy_image(folder_ / line_.at("inputs").at(name).get<std::string>());
  return placed_.emplace_back(pixels, backend_.device, placement_).view();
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
