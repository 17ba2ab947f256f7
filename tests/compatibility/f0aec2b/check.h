#pragma once

#include <cstdio>

inline int failures = 0;

inline void check(bool holds, const char* claim, int line) {
  if (holds) return;
  std::printf("FAIL line %d: %s\n", line, claim);
  ++failures;
}

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
