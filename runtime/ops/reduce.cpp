#include "sylvite/reduce.h"

#include "core/checks.h"
#include "core/failure.h"
#include "cuda/session.h"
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
  const int64_t count = to_row ? src.height() : src.width();
  const auto divisor = static_cast<int>(options.op == ReduceOp::avg || count == 0 ? count : 1);
  const auto run = [&](const Call& call, void* scratch, size_t bytes) {
    LineReducer reducer(call, options.op, static_cast<double*>(scratch), bytes / sizeof(double));
    return to_row ? reducer.down(src, dst, divisor) : reducer.along(src, dst, divisor);
  };
  if (!src.device().is_cuda()) {
    alignas(64) std::array<double, 16384> partials;
    return run({kOp, context, src.device()}, partials.data(), sizeof partials);
  }
  const Extreme extreme{options.op == ReduceOp::min || options.op == ReduceOp::max};
  SYLVITE_TRY(check_built(kOp, kernels::reduce_down(src.type(), extreme, Scalar{false}).kernel,
                          src.device()));
  cuda::Session session(kOp, context);
  SYLVITE_TRY(session.open(src.device(), cuda_scratch_bytes()));
  void* partials = reinterpret_cast<void*>(session.take_scratch(cuda_scratch_bytes()));
  return run({kOp, context, src.device(), &session}, partials, cuda_scratch_bytes());
}

}  // namespace sylvite
