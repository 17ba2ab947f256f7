#include "conformance/case.h"

#include <cmath>
#include <sstream>

#include "support/pointwise_job.h"

namespace sylvite::test {

Array CaseRun::read(const nlohmann::json& file) const {
  return read_npy(folder_ / file.get<std::string>());
}

Array CaseRun::array(const std::string& name) {
  used_.insert("inputs." + name);
  return read(line_.at("inputs").at(name));
}

MutableImageView CaseRun::input(const std::string& name) {
  return place(host_input(name));
}

MutableImageView CaseRun::place(const Pixels& pixels) {
  return placed_.emplace_back(pixels, backend_.device, placement_).view();
}

Array CaseRun::blank_output() {
  if (has_input("dst")) return array("dst");
  Array like = line_.contains("expect") ? read(line_.at("expect").at("dst"))
                                        : array(has_input("a") ? "a" : "src");
  like.pixels = Pixels::filled(like.pixels.type(), like.pixels.shape(), 101);
  return like;
}

MutableImageView CaseRun::output() {
  output_ = &placed_.emplace_back(blank_output().pixels, backend_.device, placement_);
  return output_->view();
}

void CaseRun::expect_output(const Status& status, const Pixels& got) {
  if (!expect_status(status)) {
    if (got.bytes() == blank_output().pixels.bytes()) return;
    throw std::runtime_error("the refused call changed dst");
  }
  used_.insert("expect.dst");
  const Pixels wanted = read(line_.at("expect").at("dst")).pixels;
  const Pixels where = line_.contains("where") ? read(line_.at("where")).pixels : Pixels();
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

Numbers CaseRun::numbers_or(const std::string& name, const Numbers& fallback) {
  if (!has_option(name)) return fallback;
  const nlohmann::json& given = option(name);
  return given.is_array() ? numbers_of(given.get<std::vector<double>>()) : given.get<double>();
}

void CaseRun::check_dtype(Type type) {
  const std::string own = name(type);
  const std::string kind = own[0] == 'u' ? "uint" : own[0] == 's' ? "int" : "float";
  if (option_or("dtype", kind + own.substr(1)) != kind + own.substr(1))
    throw std::runtime_error("dtype is not the type of the expected array");
}

bool CaseRun::expect_status(const Status& status) const {
  if (!is_refused()) {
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
