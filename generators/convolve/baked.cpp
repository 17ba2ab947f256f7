#include "generators/convolve/baked.h"

#include <algorithm>

#include "ops/convolve_taps.h"

namespace sylvite::gen {
namespace {

using Halide::Expr;

Type type_of(Halide::Type type) {
  if (type.is_float()) return Type::f32;
  return type.bits() == 8 ? Type::u8 : type.is_int() ? Type::s16 : Type::u16;
}

template <class T>
detail::PreparedTaps prepare(const BakedConvolve& baked, Type source, Type result, bool narrow) {
  std::vector<T> values;
  const std::vector<std::string> rows = Halide::Internal::split_string(baked.taps, "/");
  for (const std::string& row : rows) {
    for (const std::string& tap : Halide::Internal::split_string(row, ","))
      values.push_back(static_cast<T>(std::stod(tap)));
  }
  const ConvolveOptions options{baked.scale,
                                baked.nearest ? Rounding::nearest_even : Rounding::toward_zero};
  detail::PreparedTaps prepared;
  const Status status = detail::prepare_taps(
      "sylvite_add_kernel", image(values.data(), {values.size() / rows.size(), rows.size()}),
      source, result, options, narrow, prepared);
  _halide_user_assert(status.ok()) << status.message() << "\n";
  return prepared;
}

// Once a schedule has unrolled the loops over taps, each is a constant.
Halide::Func table_of(const detail::PreparedTaps& prepared, bool is_float) {
  std::vector<Expr> values;
  for (size_t i = 0; i < prepared.table_bytes / (is_float ? 4 : 2); ++i) {
    values.push_back(is_float ? Expr(prepared.table.floats[i]) : Expr(prepared.table.integers[i]));
  }
  const Halide::Var row, column;
  Halide::Func table("baked_taps");
  table(row, column) = mux(column * detail::kTapsStride + row, values);
  return table;
}

}  // namespace

void bake(const BakedConvolve& baked, const Halide::Target& target, ConvolveArguments& in) {
  const Type source = type_of(in.source.src.type());
  const bool narrow = source == Type::u8 && !target.has_gpu_feature();
  const detail::PreparedTaps taps =
      (source == Type::f32 ? prepare<float> : prepare<int16_t>)(baked, source, type_of(in.result),
                                                                narrow);
  in.form = std::array{Form::full, Form::separable, Form::full16, Form::separable16,
                       Form::mixed}[static_cast<int>(taps.form)];
  // The tiled form does not unroll its loop along the taps, and so reads them from their table.
  if (!target.has_gpu_feature() && taps.width <= 9 && taps.height <= 9) {
    in.taps = table_of(taps, source == Type::f32);
    const int16_t* down = &taps.table.integers[1];
    in.is_symmetric = in.is_separable() && std::equal(down, down + taps.height,
                                                      std::reverse_iterator(down + taps.height));
    in.pairs_bytes = taps.may_pair_bytes && taps.width > 3 && baked.channels == 1 &&
                     target.has_feature(Halide::Target::AVX2);
    if (taps.has_bytes &&
        target.features_any_of({Halide::Target::AVX512_Zen4, Halide::Target::ARMDotProd}))
      in.form = Form::bytes;
  }
  in.across_start = taps.across_start;
  in.start = taps.start;
  in.total = taps.total;
  const auto flag = [](bool value) { return Halide::Internal::make_bool(value); };
  in.division = {taps.scale,
                 flag(taps.nearest),
                 flag(taps.in_float),
                 flag(taps.by_shift),
                 taps.inverse,
                 taps.grid,
                 Expr(taps.multiplier),
                 Expr(taps.shift),
                 flag(taps.is_unsigned),
                 taps.may_saturate};
  in.source.taps_width = taps.width;
  in.source.taps_height = taps.height;
  if (baked.channels > 0) in.source.channels = baked.channels;
  if (baked.width > 0) in.source.width = baked.width;
  if (baked.height > 0) in.source.height = baked.height;
}

}  // namespace sylvite::gen
