#include "shells/baked_convolve.h"

#include <algorithm>

#include "generators/fast_paths/convolve/constant_taps.h"
#include "paths/convolve_paths.h"
#include "shells/types.h"

namespace sylvite::gen {
namespace {

using detail::PreparedTaps;

template <class T>
Status prepare_as(const BakedConvolve& baked, Type source, Type result, PreparedTaps& prepared) {
  std::vector<T> values;
  const std::vector<std::string> rows = Halide::Internal::split_string(baked.taps, "/");
  for (const std::string& row : rows) {
    for (const std::string& tap : Halide::Internal::split_string(row, ","))
      values.push_back(static_cast<T>(std::stod(tap)));
  }
  const ConvolveOptions options{baked.scale,
                                baked.nearest ? Rounding::nearest_even : Rounding::toward_zero};
  return detail::prepare_taps(baked.op,
                              image(values.data(), {values.size() / rows.size(), rows.size()}),
                              public_type(source), public_type(result), options, prepared);
}

Status prepare(const BakedConvolve& baked, Type source, Type result, PreparedTaps& prepared) {
  return (source.is_float() ? prepare_as<float> : prepare_as<int16_t>)(baked, source, result,
                                                                       prepared);
}

PreparedTaps prepare(const BakedConvolve& baked, Type source, Type result) {
  PreparedTaps prepared;
  const Status status = prepare(baked, source, result, prepared);
  _halide_user_assert(status.ok()) << status.message() << "\n";
  return prepared;
}

std::vector<Expr> values_of(const PreparedTaps& taps, Form form) {
  const bool is_float = taps.source == sylvite::Type::f32;
  const int16_t* integers = static_cast<const int16_t*>(taps.table_for(form).data);
  std::vector<Expr> values;
  for (size_t i = 0; i < taps.table_for(form).bytes / (is_float ? 4 : 2); ++i)
    values.push_back(is_float ? Expr(taps.tables.whole.floats[i]) : Expr(integers[i]));
  return values;
}

// Filter::tap, which is a constant wherever the column and the row are.
std::function<Expr(const Expr&, const Expr&)> constant_taps(const PreparedTaps& taps, Form form) {
  return [values = values_of(taps, form)](const Expr& column, const Expr& row) {
    return Halide::Internal::simplify(mux(column * detail::kTapsStride + row + 1, values));
  };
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
  in.filter.tap = constant_taps(taps, in.form);
  const int16_t* down = &taps.tables.factors[1];
  in.is_symmetric = in.is_separable() &&
                    std::equal(down, down + taps.height, std::reverse_iterator(down + taps.height));
  in.pairs_bytes = taps.may_pair_bytes && taps.width > 3 && machine.adds_byte_pairs &&
                   Halide::Internal::is_const_one(in.src.extent().channels);
}

Status convolve_in_pass(const Image& src, const BakedConvolve& baked, Type result,
                        const BorderRule& border, Image& convolved) {
  PreparedTaps taps;
  if (const Status status = prepare(baked, src.type(), result, taps); !status) return status;
  const auto tap = [values = values_of(taps, Form::full), height = taps.height](const Expr& column,
                                                                                const Expr& row) {
    const auto first = values.begin() +
                       Halide::Internal::as_const_int(column).value_or(0) * detail::kTapsStride + 1;
    return Halide::Internal::simplify(mux(row, std::vector<Expr>(first, first + height)));
  };
  Filter filter{{}, tap, border, {}, result};
  fix_filter(taps, taps.fits_16_bits ? Form::full16 : Form::full, filter);
  ConstantTaps constants{{}, {}, {}, src.type(), ValueRange::of(result)};
  if (!src.type().is_float()) {
    constants.sum = Halide::Int(taps.fits_16_bits ? 16 : 32);
    const bool is_narrow = taps.down.least >= INT16_MIN && taps.down.most <= INT16_MAX;
    constants.down_sum = is_narrow ? Halide::Int(16) : constants.sum;
    ValueRange& range = constants.results;
    range = {std::max(range.least, std::floor(static_cast<double>(taps.sums.least) / taps.scale)),
             std::min(range.most,
                      std::max(std::ceil(static_cast<double>(taps.sums.most) / taps.scale), 1.0))};
  }
  if (taps.is_separable) {
    const int16_t *down = &taps.tables.factors[1], *along = down + detail::kTapsStride;
    for (int i = 0; i < taps.height; ++i) constants.down.emplace_back(int{down[i]});
    for (int i = 0; i < taps.width; ++i) constants.along.emplace_back(int{along[i]});
  }
  convolved = convolve_by_constants(src, filter, constants);
  return {};
}

}  // namespace sylvite::gen
