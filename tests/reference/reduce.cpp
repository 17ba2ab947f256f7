#include "reference/reduce.h"

#include "reference/stored.h"

namespace sylvite::test::reference {

std::vector<Expected> reduce(const Pixels& src, Type result, const ReduceOptions& options) {
  const auto [width, height, channels] = src.shape();
  const bool to_row = options.to == ReduceTo::row;
  const int64_t count = to_row ? height : width;
  const double accuracy = src.type() == Type::f32 ? 1e-6 : src.type() == Type::f64 ? 1e-12 : 0;
  const double divisor =
      options.op == ReduceOp::avg ? static_cast<double>(std::max<int64_t>(count, 1)) : 1;
  std::vector<Expected> expected;
  for (int64_t element = 0; element < (to_row ? width : height) * channels; ++element) {
    const int64_t line = element / channels;
    long double sum = 0;
    double magnitude = 0;
    double best = 0;
    for (int64_t i = 0; i < count; ++i) {
      const double value =
          src.at(to_row ? line : i, to_row ? i : line, static_cast<int>(element % channels));
      sum += value;
      magnitude += std::fabs(value);
      if (i == 0 || std::isnan(value) ||
          (options.op == ReduceOp::min ? value < best : value > best))
        best = value;
    }
    const bool is_extreme = options.op == ReduceOp::min || options.op == ReduceOp::max;
    expected.push_back(is_extreme ? Expected{stored_as(result, best)}
                                  : stored_within(result, static_cast<double>(sum) / divisor,
                                                  accuracy * magnitude / divisor));
  }
  return expected;
}

}  // namespace sylvite::test::reference
