#pragma once

#include <gtest/gtest.h>
#include <sylvite/sylvite.h>

#include <cstring>

namespace sylvite::test {

// For EXPECT_TRUE: `status` has this code, and `cause` in its message.
inline testing::AssertionResult refused(const Status& status, StatusCode code, const char* cause) {
  if (status.code() == code && std::strstr(status.message(), cause) != nullptr) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "status " << static_cast<int>(status.code()) << ": '" << status.message() << "'";
}

inline testing::AssertionResult invalid(const Status& status, const char* cause) {
  return refused(status, StatusCode::invalid_argument, cause);
}

inline testing::AssertionResult unsupported(const Status& status, const char* cause) {
  return refused(status, StatusCode::unsupported, cause);
}

}  // namespace sylvite::test
