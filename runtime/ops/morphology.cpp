#include "core/failure.h"
#include "descriptors.h"
#include "ops/extreme_call.h"
#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::morphology =
    morphology_op("morphology", choice_of<MorphologyOp>("op"));

Status morphology(const ImageView& src, const MutableImageView& dst,
                  const MorphologyOptions& options, const Context& context) {
  using namespace detail;
  const char* op = ops::morphology.name;
  SYLVITE_TRY(check_filter(ops::morphology, src, dst, context));
  SYLVITE_TRY(check_choice(op, "op", options.op));
  const bool is_gradient = options.op == MorphologyOp::gradient;
  const bool dilates_first =
      options.op == MorphologyOp::close || options.op == MorphologyOp::black_hat;
  ExtremeFilter first, second;
  SYLVITE_TRY(first.prepare(op, {options.size, options.element}, false, src, dst));
  SYLVITE_TRY(second.prepare(op, {options.size, options.element}, !is_gradient, src, dst));
  if (src.empty()) return {};

  Workspace workspace(op, context, src.device());
  SYLVITE_TRY(
      workspace.open(Workspace::bytes_like(src) + first.image_bytes() + second.image_bytes(),
                     first.table_bytes() + second.table_bytes()));
  const MutableImageView between = workspace.image_like(src);
  SYLVITE_TRY(first.run(workspace, dilates_first, src, between));
  SYLVITE_TRY(second.run(workspace, !dilates_first, is_gradient ? src : between, dst));
  const auto less = [&](const ImageView& a, const ImageView& b) {
    if (src.type() != Type::f64) return subtract(a, b, dst, context);
    return launch_pointwise(ops::subtract, kernels::difference(Type::f64), {{a, b}}, dst, context);
  };
  switch (options.op) {
    case MorphologyOp::gradient: return less(dst, between);
    case MorphologyOp::top_hat: return less(src, dst);
    case MorphologyOp::black_hat: return less(dst, src);
    default: return {};
  }
}

}  // namespace sylvite
