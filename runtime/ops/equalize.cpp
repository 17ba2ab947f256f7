#include "ops/histogram_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::equalize = {"equalize", {Type::u8}, 1, {{{"src"}}}, {}};

Status equalize(const ImageView& src, const MutableImageView& dst, const Context& context) {
  using namespace detail;
  const Argument from{ops::equalize.name, "src", src}, to{from.op, "dst", dst};
  SYLVITE_TRY(check_context(from.op, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_source(ops::equalize, from));
  SYLVITE_TRY(check_alike(to, from));
  SYLVITE_TRY(check_disjoint_or_in_place(to, from));
  if (src.empty()) return {};
  std::array<uint8_t, 256> on_stack;
  void* table = src.device().is_cuda() ? nullptr : on_stack.data();
  Workspace workspace(from.op, context, src.device());
  SYLVITE_TRY(find_levels(workspace, src, false, table, on_stack.size()));
  return lookup(src, {table, Type::u8, {on_stack.size(), 1, 1, 0, src.device()}}, dst, context);
}

}  // namespace sylvite
