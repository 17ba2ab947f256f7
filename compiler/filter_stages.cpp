// The filters. One that wraps, or whose window is large, is left to the library, where its cost
// does not follow the window's area.
#include "compiler/constant_filters.h"
#include "compiler/library_call.h"
#include "shells/types.h"

namespace sylvite::pipeline {
namespace {

using detail::kFourTypes;
using detail::WindowSide;

constexpr int kMostFusedSide = 15, kMostFusedCells = 121;

bool fuses(const WindowSide& rows, const WindowSide& columns, Border border) {
  return std::max(rows.length, columns.length) <= kMostFusedSide && border != Border::wrap;
}

std::string call_with(const OpCall& call, const std::string& options) {
  return call.origin().op + "(src, dst, {" + options + "}, context)";
}

// `text` is the library's call.
template <class Options>
Image separable(const OpCall& call, const Image& src, Type type, const detail::SeparableTaps& taps,
                const Options& options, const std::string& text) {
  const gen::Type result =
      call.type_among(type, detail::kWeightedResults | detail::TypeSet{src.type()});
  const gen::BorderRule border = call.border(options.border, options.border_value);
  if (!fuses(taps.rows, taps.columns, options.border))
    return by_library(call, src, result, "", text);
  const gen::SeparableFilter filter = constant_filter(taps, src.type(), call.graph().arithmetic);
  return call.result(filtered(call.stage(), filter, border, result));
}

template <class Options>
std::string border_of(const OpCall& call, const Options& options) {
  call.choice("border", options.border);
  return spelled(options.border, options.border_value);
}

Image extreme(const char* op, const Where& where, const Image& src, const ElementOptions& options,
              bool is_greatest, bool is_flipped) {
  const OpCall call(op, where, "src", src, kFourTypes);
  std::vector<uint8_t> bytes;
  sylvite::ElementOptions own{options.size};
  std::string text = spelled(options.size);
  if (!options.element.empty()) {
    const FlatRows rows(call, "element", options.element);
    for (const double cell : rows.values) bytes.push_back(cell != 0 ? 1 : 0);
    own.element = image(bytes.data(), {rows.width, bytes.size() / rows.width});
    text += ", " + spelled(Type::u8, {bytes.begin(), bytes.end()}, rows.width);
  }
  detail::CellList list;
  call.require(detail::element_cells(op, src.type(), own, is_flipped, list));
  if (list.count == 0 ? !fuses(list.rows, list.columns, Border::replicate)
                      : list.count > kMostFusedCells) {
    return by_library(call, src, call.stage().type(), "",
                      "extreme_of(src, dst, {" + text + "}, " + spelled(is_greatest) + ", " +
                          spelled(is_flipped) + ", context)");
  }
  const gen::FilterWindow window = window_of(list.rows, list.columns);
  const int flips = detail::flips_for(src.type(), is_greatest);
  const gen::Type type = call.stage().type();
  if (list.count == 0)
    return call.result(filtered(call.stage(), gen::least_of(window, flips),
                                call.border(Border::replicate, 0), type));
  return call.result(
      filtered(call.stage(), gen::least_of(window, list.count, flips), places_of(list),
               call.border(Border::constant, detail::losing_value(src.type(), is_greatest)), type));
}

Image box_of(const OpCall& call, const Image& src, const BoxBlurOptions& options) {
  call.require(detail::check_rectangle(call.origin().op.c_str(), src.type(), options.size));
  const std::string text = "box_blur(src, dst, {" + spelled(options.size) + ", " +
                           border_of(call, options) + "}, context)";
  if (detail::SeparableTaps taps; detail::box_taps(src.type(), options.size, taps))
    return separable(call, src, src.type(), taps, options, text);
  const WindowSide rows = WindowSide::centred(options.size.rows),
                   columns = WindowSide::centred(options.size.columns);
  const gen::BorderRule border = call.border(options.border, options.border_value);
  const gen::Type type = call.stage().type();
  if (type.is_float() || !fuses(rows, columns, options.border))
    return by_library(call, src, type, "", text);
  return call.result(
      filtered(call.stage(),
               gen::box_blur(window_of(rows, columns), type, detail::flips_for(src.type()), false),
               border, type));
}

}  // namespace

Image gaussian_blur(const Image& src, const GaussianBlurOptions& options, Where where) {
  const OpCall call("gaussian_blur", where, "src", src, kFourTypes);
  detail::SeparableTaps taps;
  call.require(detail::gaussian_taps("gaussian_blur", src.type(), options, taps));
  const sylvite::Numbers sigma(options.sigma.rows, options.sigma.columns);
  return separable(call, src, src.type(), taps, options,
                   call_with(call, spelled(options.size) + ", " + spelled(sigma) + ", " +
                                       border_of(call, options)));
}

Image box_blur(const Image& src, const BoxBlurOptions& options, Where where) {
  return box_of({"box_blur", where, "src", src, kFourTypes}, src, options);
}

Image sobel(const Image& src, const SobelOptions& options, Where where) {
  const OpCall checked("sobel", where, "src", src);
  return sobel(src, detail::derivative_type(src.type()), options, where);
}

Image sobel(const Image& src, Type type, const SobelOptions& options, Where where) {
  const OpCall call("sobel", where, "src", src, kFourTypes);
  detail::SeparableTaps taps;
  call.require(detail::sobel_taps("sobel", src.type(), type, options, taps));
  return separable(
      call, src, type, taps, options,
      call_with(call, std::to_string(options.dx) + ", " + std::to_string(options.dy) + ", " +
                          std::to_string(options.size) + ", " + border_of(call, options)));
}

Image scharr(const Image& src, const ScharrOptions& options, Where where) {
  const OpCall checked("scharr", where, "src", src);
  return scharr(src, detail::derivative_type(src.type()), options, where);
}

Image scharr(const Image& src, Type type, const ScharrOptions& options, Where where) {
  const OpCall call("scharr", where, "src", src, kFourTypes);
  detail::SeparableTaps taps;
  call.require(detail::scharr_taps("scharr", src.type(), type, options, taps));
  return separable(call, src, type, taps, options,
                   call_with(call, std::to_string(options.dx) + ", " + std::to_string(options.dy) +
                                       ", " + border_of(call, options)));
}

Image convolve_separable(const Image& src, const LineOfTaps& row_taps,
                         const LineOfTaps& column_taps, const ConvolveSeparableOptions& options,
                         Where where) {
  const OpCall checked("convolve_separable", where, "src", src);
  return convolve_separable(src, row_taps, column_taps, src.type(), options, where);
}

Image convolve_separable(const Image& src, const LineOfTaps& row_taps,
                         const LineOfTaps& column_taps, Type type,
                         const ConvolveSeparableOptions& options, Where where) {
  const char* op = "convolve_separable";
  const OpCall call(op, where, "src", src, kFourTypes);
  detail::SeparableTaps taps;
  call.require(
      detail::given_taps({op, "row_taps", image(row_taps.data(), {row_taps.size(), 1})},
                         {op, "column_taps", image(column_taps.data(), {column_taps.size(), 1})},
                         src.type(), type, taps));
  return separable(call, src, type, taps, options,
                   "convolve_separable(src, " + spelled(Type::f64, row_taps, 1) + ", " +
                       spelled(Type::f64, column_taps, 1) + ", dst, {" + border_of(call, options) +
                       "}, context)");
}

Image median_blur(const Image& src, const MedianBlurOptions& options, Where where) {
  const OpCall call("median_blur", where, "src", src, kFourTypes);
  call.require(detail::check_median_size("median_blur", options.size));
  return call.result(filtered(
      call.stage(), gen::median_of(static_cast<int>(options.size), detail::flips_for(src.type())),
      call.border(Border::replicate, 0), call.stage().type()));
}

Image erode(const Image& src, const ElementOptions& options, Where where) {
  return extreme("erode", where, src, options, false, false);
}

Image dilate(const Image& src, const ElementOptions& options, Where where) {
  return extreme("dilate", where, src, options, true, false);
}

Image morphology(const Image& src, const MorphologyOptions& options, Where where) {
  OpCall("morphology", where, "src", src).choice("op", options.op);
  const auto step = [&](const Image& from, bool is_greatest, bool is_flipped) {
    return extreme("morphology", where, from, {options.size, options.element}, is_greatest,
                   is_flipped);
  };
  const bool dilates_first =
      options.op == MorphologyOp::close || options.op == MorphologyOp::black_hat;
  const Image first = step(src, dilates_first, false);
  if (options.op == MorphologyOp::gradient) return subtract(step(src, true, false), first, where);
  Image second = step(first, !dilates_first, true);
  if (options.op == MorphologyOp::top_hat) return subtract(src, second, where);
  return options.op == MorphologyOp::black_hat ? subtract(second, src, where) : second;
}

Image adaptive_threshold(const Image& src, const AdaptiveThresholdOptions& options, Where where) {
  const OpCall call("adaptive_threshold", where, "src", src, kFourTypes);
  call.restrict(options.offset, detail::PipelineSlot::not_nan);
  if (std::isnan(Halide::Internal::as_const_float(options.offset.value()).value_or(0)))
    call.refuse("options.offset is NaN");
  const Image mean = box_of(call, src, {options.size, Border::replicate});
  return call.result(gen::above_mean(call.stage(), call.alike("its mean", mean),
                                     options.offset.value(),
                                     Halide::Internal::make_bool(options.inverted)));
}

}  // namespace sylvite::pipeline
