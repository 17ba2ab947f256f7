#include "sylvite/reduce.h"

#include "core/checks.h"
#include "core/failure.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/line_reducer.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::reduce = {
    "reduce",
    kSevenTypes,
    4,
    {{{"src"}}},
    {Output::line, true, {Type::s32, Type::f32, Type::f64}},
    {choice_of<ReduceOp>("op"), choice_of<ReduceTo>("to")}};

namespace {

using namespace detail;

constexpr const char* kOp = "reduce";

Status check_views(const ImageView& src, const ImageView& dst, bool to_row) {
  const Argument from{kOp, "src", src};
  const Argument to{kOp, "dst", dst};
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_source(ops::reduce, from));
  SYLVITE_TRY(check_output_type(ops::reduce, kOp, src.type(), dst.type()));
  SYLVITE_TRY(check_size(to, to_row ? src.width() : 1, to_row ? 1 : src.height()));
  SYLVITE_TRY(check_pixels(to, dst.type(), static_cast<int>(src.channels())));
  SYLVITE_TRY(check_same_device(to, from));
  return check_disjoint(to, from);
}

}  // namespace

Status reduce(const ImageView& src, const MutableImageView& dst, const ReduceOptions& options,
              const Context& context) {
  const bool to_row = options.to == ReduceTo::row;
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_choice(kOp, "op", options.op));
  SYLVITE_TRY(check_choice(kOp, "to", options.to));
  SYLVITE_TRY(check_views(src, dst, to_row));
  if (dst.empty()) return {};
  return with_reducer(kOp, options.op, src, to_row ? src.height() : src.width(), context,
                      [&](LineReducer& reducer, int divisor) {
                        return to_row ? reducer.down(src, dst, divisor)
                                      : reducer.along(src, dst, divisor);
                      });
}

}  // namespace sylvite
