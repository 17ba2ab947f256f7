#include "ops/binary.h"

#include <cmath>

#include "core/float_mode.h"
#include "core/launch.h"
#include "ops/joined_rows.h"

namespace sylvite::detail {
namespace {

Status check_first(const OpDescriptor& op, const Argument& a, const Context& context) {
  SYLVITE_TRY(check_context(op.name, context));
  SYLVITE_TRY(check_view(a));
  return check_source(op, a);
}

// Where `b` is a number, `a` stands in for its image.
Status run_checked(KernelFor<BinaryArguments> kernel, const Argument& a, const Argument& b,
                   const Numbers& numbers, const MutableImageView& dst, const Context& context) {
  const Argument to{a.op, "dst", dst};
  SYLVITE_TRY(check_alike(to, a));
  SYLVITE_TRY(check_disjoint_or_in_place(to, a));
  SYLVITE_TRY(check_disjoint_or_in_place(to, b));
  if (dst.empty()) return {};
  const JoinedRows rows({&a.view, &b.view, &dst});
  return launch(kernel, {a.op, context, dst.device()},
                {.a = rows.buffer_of(a.view),
                 .b = rows.buffer_of(b.view),
                 .numbers = std::array{numbers[0], numbers[1], numbers[2], numbers[3]},
                 .channels = static_cast<int>(dst.channels()),
                 .aligned = rows.aligned(),
                 .dst = rows.buffer_of(dst)});
}

}  // namespace

Status run_binary(const OpDescriptor& op, BinaryFinder find, const ImageView& a, const ImageView& b,
                  const MutableImageView& dst, const Context& context) {
  const Argument first{op.name, "a", a}, second{op.name, "b", b};
  SYLVITE_TRY(check_first(op, first, context));
  SYLVITE_TRY(check_alike(second, first));
  return run_checked(find(a.type(), Number{false}), first, second, {}, dst, context);
}

Status run_binary(const OpDescriptor& op, BinaryFinder find, const ImageView& a, const Numbers& b,
                  const MutableImageView& dst, const Context& context) {
  const Argument first{op.name, "a", a};
  SYLVITE_TRY(check_first(op, first, context));
  SYLVITE_TRY(check_number_count("b", b.size(), first));
  const DefaultFloatMode float_mode;  // A signalling NaN must not trap.
  for (int i = 0; i < b.size(); ++i) {
    if (a.type() == Type::f32 || !std::isnan(b[i])) continue;
    return failure(StatusCode::invalid_argument, "%s: b is NaN, but a is %s", op.name,
                   name(a.type()));
  }
  return run_checked(find(a.type(), Number{true}), first, first, b, dst, context);
}

}  // namespace sylvite::detail
