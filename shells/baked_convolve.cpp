#include "shells/baked_convolve.h"

#include <algorithm>

#include "paths/convolve_paths.h"

namespace sylvite::gen {
namespace {

using detail::PreparedTaps;

sylvite::Type public_type(Type type) {
  using Public = sylvite::Type;
  if (type.is_float()) return Public::f32;
  return type.bits() == 8 ? Public::u8 : type.is_int() ? Public::s16 : Public::u16;
}

template <class T>
PreparedTaps prepare_as(const BakedConvolve& baked, Type source, Type result) {
  std::vector<T> values;
  const std::vector<std::string> rows = Halide::Internal::split_string(baked.taps, "/");
  for (const std::string& row : rows) {
    for (const std::string& tap : Halide::Internal::split_string(row, ","))
      values.push_back(static_cast<T>(std::stod(tap)));
  }
  const ConvolveOptions options{baked.scale,
                                baked.nearest ? Rounding::nearest_even : Rounding::toward_zero};
  PreparedTaps prepared;
  const Status status = detail::prepare_taps(
      "sylvite_add_kernel", image(values.data(), {values.size() / rows.size(), rows.size()}),
      public_type(source), public_type(result), options, prepared);
  _halide_user_assert(status.ok()) << status.message() << "\n";
  return prepared;
}

PreparedTaps prepare(const BakedConvolve& baked, Type source, Type result) {
  return (source.is_float() ? prepare_as<float> : prepare_as<int16_t>)(baked, source, result);
}

// Once a schedule has unrolled the loops over taps, each is a constant.
Halide::Func table_of(const PreparedTaps& taps, Form form) {
  const bool is_float = taps.source == sylvite::Type::f32;
  const int16_t* integers = static_cast<const int16_t*>(taps.table_for(form).data);
  std::vector<Expr> values;
  for (size_t i = 0; i < taps.table_for(form).bytes / (is_float ? 4 : 2); ++i)
    values.push_back(is_float ? Expr(taps.tables.whole.floats[i]) : Expr(integers[i]));
  const Halide::Var row, column;
  Halide::Func table("baked_taps");
  table(row, column) = mux(column * detail::kTapsStride + row, values);
  return table;
}

void fix_filter(const PreparedTaps& taps, Form form, Filter& filter) {
  const detail::SumConstants by = constants_for(taps, form);
  const auto flag = [](bool value) { return Halide::Internal::make_bool(value); };
  filter.window = {taps.width, taps.height, std::max(taps.width, taps.height)};
  filter.division = {
      taps.scale, flag(taps.nearest),  flag(by.in_float), flag(by.by_shift),    taps.inverse,
      by.grid,    Expr(by.multiplier), Expr(by.shift),    flag(by.is_unsigned), by.may_saturate};
}

void fix_arguments(const PreparedTaps& taps, Form form, ConvolveArguments& in) {
  const detail::SumConstants constants = constants_for(taps, form);
  fix_filter(taps, form, in.filter);
  in.form = form;
  in.across_start = constants.across_start;
  in.start = constants.start;
  in.total = static_cast<int>(taps.sums.total);
}

}  // namespace

std::function<Expr(const Expr&, const Expr&)> taps_in(const Halide::Func& table) {
  return [table](const Expr& column, const Expr& row) -> Expr { return table(row + 1, column); };
}

bool bake(const BakedConvolve& baked, bool is_cuda, ConvolveArguments& in) {
  const PreparedTaps taps = prepare(baked, in.src.type(), in.filter.result);
  const detail::ConvolvePath* path = detail::path_for_baked_taps(taps, is_cuda, false);
  fix_arguments(taps, form_of(path), in);
  return path != nullptr;
}

void bake_into_code(const BakedConvolve& baked, ConvolveArguments& in) {
  const PreparedTaps taps = prepare(baked, in.src.type(), in.filter.result);
  const Arithmetic& machine = in.src.arithmetic();
  fix_arguments(taps, form_of(detail::path_for_baked_taps(taps, false, machine.adds_byte_quads)),
                in);
  in.taps = table_of(taps, in.form);
  const int16_t* down = &taps.tables.factors[1];
  in.is_symmetric = in.is_separable() &&
                    std::equal(down, down + taps.height, std::reverse_iterator(down + taps.height));
  in.pairs_bytes = taps.may_pair_bytes && taps.width > 3 && machine.adds_byte_pairs &&
                   Halide::Internal::is_const_one(in.src.extent().channels);
}

Filter constant_filter(const BakedConvolve& baked, Type source, Type result,
                       const BorderRule& border) {
  const PreparedTaps taps = prepare(baked, source, result);
  Filter filter;
  filter.tap = taps_in(table_of(taps, Form::full));
  filter.border = border;
  filter.result = result;
  fix_filter(taps, Form::full, filter);
  return filter;
}

}  // namespace sylvite::gen
