// Sees which fast paths calls take, and can keep them from any.
#pragma once

#include <set>
#include <string>

namespace sylvite::test {

// While one lives, it applies to every call in the process. They do not nest.
class PathWatch {
 public:
  static constexpr const char* kEveryPath = "*";

  // `refused` is a path's name, or kEveryPath to force the definitions.
  explicit PathWatch(std::string refused = "");
  PathWatch(const PathWatch&) = delete;
  PathWatch& operator=(const PathWatch&) = delete;
  ~PathWatch();

  const std::set<std::string>& taken() const { return taken_; }

 private:
  static bool allows(const char* path);

  std::string refused_;
  std::set<std::string> taken_;
};

}  // namespace sylvite::test
