// One line of a cases.jsonl, and what every op's check of it needs.
#pragma once

#include <algorithm>
#include <filesystem>
#include <list>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "conformance/npy.h"
#include "core/words.h"
#include "support/backend.h"
#include "support/placed_image.h"

namespace sylvite::test {

// One run of a case. Every failure is thrown, as a std::exception that says why.
class CaseRun {
 public:
  CaseRun(const nlohmann::json& line, std::filesystem::path folder, const Backend& backend,
          Placement placement)
      : line_(line), folder_(std::move(folder)), backend_(backend), placement_(placement) {}

  std::string op() const { return line_.at("op"); }
  Context context() const { return backend_.context(); }
  Device device() const { return backend_.device; }
  Placement placement() const { return placement_; }

  bool has_input(const std::string& name) const { return line_.at("inputs").contains(name); }
  // On the back end's device, for as long as this run.
  MutableImageView input(const std::string& name);
  Array array(const std::string& name);
  Pixels host_input(const std::string& name) { return array(name).pixels; }
  // The case's `dst` input if it has one, or else an array like the expected one, of other values.
  Array blank_output();
  MutableImageView output();
  MutableImageView place(const Pixels& pixels);

  const nlohmann::json& option(const std::string& name);
  bool has_option(const std::string& name) const {
    return line_.contains("options") && line_.at("options").contains(name);
  }
  template <class T>
  T option_or(const std::string& name, const T& fallback) {
    return has_option(name) ? option(name).get<T>() : fallback;
  }
  template <class Enum>
  Enum choice(const std::string& name, Enum fallback) {
    if (!has_option(name)) return fallback;
    const auto& names = detail::kWords<Enum>;
    const auto found = std::find(names.begin(), names.end(), option(name).get<std::string>());
    if (found == names.end())
      throw std::runtime_error("unknown " + name + " " + option(name).dump());
    return static_cast<Enum>(found - names.begin());
  }

  Numbers numbers_or(const std::string& name, const Numbers& fallback);
  template <class Options>
  void read_border(Options& options) {
    options.border = choice("border", options.border);
    options.border_value = option_or("border_value", 0.0);
  }
  // The `dtype` option, if there is one, must be the type of dst.
  void check_dtype(Type type);
  bool is_refused() const { return line_.value("refused", false); }

  // Returns whether there are results to check: the call succeeded, and was meant to.
  bool expect_status(const Status& status) const;
  void expect_values(const std::string& name, const std::vector<double>& values);
  // Checks the status, and then the output: as expected, or untouched if refused.
  void expect_output(const Status& status, const Pixels& got);
  void expect_output(const Status& status) { expect_output(status, output_->read_back()); }
  // Fails if the case has an input, an option or an expectation that was never asked for.
  void finish() const;

 private:
  bool is_close(double got, double wanted) const;
  Array read(const nlohmann::json& file) const;

  const nlohmann::json& line_;
  std::filesystem::path folder_;
  const Backend& backend_;
  Placement placement_;
  std::list<PlacedImage> placed_;
  const PlacedImage* output_ = nullptr;
  std::set<std::string> used_;
};

template <class Plan>
Status run_plan(const Result<Plan>& plan, const ImageView& src, const MutableImageView& dst,
                const Context& context) {
  return plan ? plan.value().run(src, dst, context) : plan.status();
}

// Each returns false if the op is not one of its own.
bool check_statistic(CaseRun& run);
bool check_reduction(CaseRun& run);
bool check_filter(CaseRun& run);
bool check_pool(CaseRun& run);
bool check_pointwise(CaseRun& run);
bool check_geometry(CaseRun& run);
bool check_frames(CaseRun& run);
bool check_window(CaseRun& run);

}  // namespace sylvite::test
