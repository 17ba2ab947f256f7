// A total is the greatest of pairs: a value's rank in the high word, and its order in the low one.
// The order is inverted, so that the first of equals wins; but of NaNs the last does, as in
// PyTorch.
#include "generators/ops/pool.h"
#include "generators/pipeline/divisor.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kRankOfNan = INT32_MAX;

// Both zeros have one rank.
Expr rank_of(const Expr& stored, Type type, const PlaceRule& rule) {
  const int sign = type.bits() == 32 ? INT32_MIN : 1 << (type.bits() - 1);
  const Expr inverts = select(rule.is_least, -1, 0);
  if (!type.is_float()) return i32(stored) ^ (select(rule.is_signed, sign, 0) ^ inverts);
  const Expr size = i32(magnitude_bits(stored));
  const int infinity = type.bits() == 32 ? 0x7f800000 : 0x7c00;
  return select(size > infinity, kRankOfNan, select(bits_of(stored) < 0, -size, size) ^ inverts);
}

// It is its own inverse.
Expr inverted_unless_nan(const Expr& order, const Expr& total, Type type) {
  return type.is_float() ? select(i32(total >> 32) == kRankOfNan, order, ~order) : ~order;
}

// Leaves the quotient in `number`.
Expr remainder_of(Expr& number, const Expr& divisor) {
  const Expr whole = std::exchange(number, Divisor(divisor).quotient(number));
  return whole - number * u32(divisor);
}

Expr index_of(Expr order, const Expr& neighbours, const PlaceRule& rule) {
  const auto is = [&](PoolIndexing indexing) {
    return rule.indexing == static_cast<int>(indexing);
  };
  const Expr cells = deferred(rule.width * rule.height * rule.depth);
  const Expr channel = remainder_of(order, neighbours), place = remainder_of(order, cells);
  Expr z = place;
  const Expr x = remainder_of(z, rule.width), y = remainder_of(z, rule.height);
  const Expr earlier =
      (order * u32(neighbours) + channel) * u32(select(is(PoolIndexing::in_plane), 0, cells));
  return i32(earlier + branch(is(PoolIndexing::in_tensor_by_columns),
                              (x * u32(rule.height) + y) * u32(rule.depth) + z, place));
}

}  // namespace

Windowed pool_indices(const Image& src, Type type, const Windows& windows, const PlaceRule& rule) {
  const auto term = [=](const Expr& stored) {
    return reinterpret<int64_t>(u64(u32(rank_of(stored, type, rule))) << 32);
  };
  const auto with_order = [=](const Expr& ranked, const Expr& order) {
    return ranked | i64(inverted_unless_nan(order, ranked, type));
  };
  const auto finish = [=](const Expr& total) {
    return index_of(inverted_unless_nan(u32(total), total, type), windows.channels, rule);
  };
  const auto greater = [](const Expr& a, const Expr& b) { return max(a, b); };
  return {windows, src, Combiner::by_rule(type, {Expr(-INT64_MAX), term, greater, finish}),
          with_order};
}

}  // namespace sylvite::gen
