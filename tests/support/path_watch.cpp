#include "support/path_watch.h"

#include "paths/paths.h"

namespace sylvite::test {
namespace {

PathWatch* current = nullptr;

}  // namespace

PathWatch::PathWatch(std::string refused) : refused_(std::move(refused)) {
  current = this;
  detail::fast_path_filter = allows;
}

PathWatch::~PathWatch() {
  detail::fast_path_filter = nullptr;
}

// A path is chosen on the calling thread.
bool PathWatch::allows(const char* path) {
  if (current->refused_ == kEveryPath || current->refused_ == path) return false;
  current->taken_.insert(path);
  return true;
}

}  // namespace sylvite::test
