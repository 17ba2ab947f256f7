#include "ops/preprocess_rules.h"

#include <cinttypes>
#include <cmath>

#include "core/failure.h"
#include "core/float_mode.h"

namespace sylvite::detail {
namespace {

constexpr auto kInvalid = StatusCode::invalid_argument;

// Half to even, for numbers that are not negative.
int64_t rounded_quotient(int64_t count, int64_t divisor) {
  const int64_t whole = count / divisor, twice_rest = 2 * (count % divisor);
  return whole + (twice_rest > divisor || (twice_rest == divisor && whole % 2 == 1) ? 1 : 0);
}

Rect letterboxed(const ImageView& src, const ImageView& item) {
  int64_t width = item.width(), height = item.height();
  if (width * src.height() <= height * src.width()) {
    height = std::max<int64_t>(rounded_quotient(src.height() * width, src.width()), 1);
  } else {
    width = std::max<int64_t>(rounded_quotient(src.width() * height, src.height()), 1);
  }
  return {(item.width() - width) / 2, (item.height() - height) / 2, width, height};
}

Result<Rect> cropped(const Argument& src, const ImageView& item, int64_t side) {
  const int64_t shorter = std::min(src.view.width(), src.view.height());
  const auto enough = [&](int64_t wanted, int64_t own) {
    return (wanted * shorter + own - 1) / own;
  };
  if (side == 0)
    side =
        std::max(enough(item.width(), src.view.width()), enough(item.height(), src.view.height()));
  const int64_t width = side * src.view.width() / shorter,
                height = side * src.view.height() / shorter;
  const bool covers = width >= item.width() && height >= item.height();
  if (!covers || std::max(width, height) > kMaxExtent) {
    return failure(kInvalid,
                   "%s: a shorter_side of %" PRId64 " makes %s %" PRId64 "x%" PRId64 ", which %s",
                   src.op, side, src.name, width, height,
                   covers ? "passes 2^31-1" : "is too small to crop the output from");
  }
  return Rect{-rounded_quotient(width - item.width(), 2),
              -rounded_quotient(height - item.height(), 2), width, height};
}

}  // namespace

Status check_preprocess_options(const char* op, const PreprocessOptions& options) {
  SYLVITE_TRY(check_choice(op, "format", options.format));
  SYLVITE_TRY(check_choice(op, "order", options.order));
  SYLVITE_TRY(check_choice(op, "fit", options.fit));
  SYLVITE_TRY(check_choice(op, "interpolation", options.interpolation));
  SYLVITE_TRY(check_choice(op, "matrix", options.matrix));
  const int64_t side = options.shorter_side;
  if (side < 0 || side > kMaxExtent || (side > 0 && options.fit != Fit::crop)) {
    return failure(kInvalid,
                   "%s: options.shorter_side is %" PRId64
                   "; it must be 0, or with a fit of crop up to 2^31-1",
                   op, side);
  }
  const DefaultFloatMode float_mode;
  const ImageView pixel(nullptr, Type::u8, {0, 0, channels_in(options.order)});
  for (const auto& [name, numbers] : {std::pair{"options.pad_value", options.pad_value},
                                      {"options.scale", options.scale},
                                      {"options.mean", options.mean},
                                      {"options.std", options.std}}) {
    SYLVITE_TRY(check_number_count(name, numbers.size(), {op, "the output", pixel}));
    for (int i = 0; i < numbers.size(); ++i) {
      if (!(std::fabs(numbers[i]) <= 1e15))
        return failure(kInvalid, "%s: %s has %g; it must be -1e15 to 1e15", op, name, numbers[i]);
    }
  }
  for (int i = 0; i < options.std.size(); ++i) {
    if (std::fabs(options.std[i]) < 1e-15)
      return failure(kInvalid, "%s: options.std has %g, which nothing can be divided by", op,
                     options.std[i]);
  }
  return {};
}

Result<Rect> placement_of(const Argument& src, const Argument& item,
                          const PreprocessOptions& options) {
  SYLVITE_TRY(check_not_empty(src));
  SYLVITE_TRY(check_not_empty(item));
  if (options.fit == Fit::crop) return cropped(src, item.view, options.shorter_side);
  return options.fit == Fit::letterbox ? letterboxed(src.view, item.view)
                                       : Rect{0, 0, item.view.width(), item.view.height()};
}

}  // namespace sylvite::detail
