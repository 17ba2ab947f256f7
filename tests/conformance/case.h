// One line of a cases.jsonl, and what every op's check of it needs.
#pragma once

#include <filesystem>
#include <list>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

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

  bool has_input(const std::string& name) const { return line_.at("inputs").contains(name); }
  // On the back end's device, for as long as this run.
  MutableImageView input(const std::string& name);
  const nlohmann::json& option(const std::string& name);

  // Returns whether there are results to check: the call succeeded, and was meant to.
  bool expect_status(const Status& status) const;
  void expect_values(const std::string& name, const std::vector<double>& values);
  // Fails if the case has an input, an option or an expectation that was never asked for.
  void finish() const;

 private:
  bool is_close(double got, double wanted) const;

  const nlohmann::json& line_;
  std::filesystem::path folder_;
  const Backend& backend_;
  Placement placement_;
  std::list<PlacedImage> placed_;
  std::set<std::string> used_;
};

// Returns false if the op is not a statistic.
bool check_statistic(CaseRun& run);

}  // namespace sylvite::test
