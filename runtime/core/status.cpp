#include "sylvite/status.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "core/failure.h"

namespace sylvite {

Status::Status(StatusCode code, const char* message) : code_(code) {
  std::snprintf(message_, sizeof message_, "%s", message);
}

namespace detail {

void abort_with(const Status& status) {
  std::fprintf(stderr, "sylvite: value() of a failed call: %s\n", status.message());
  std::abort();
}

Status failure(StatusCode code, const char* format, ...) {
  std::array<char, sizeof(Status)> text;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  return {code, text.data()};
}

}  // namespace detail
}  // namespace sylvite
