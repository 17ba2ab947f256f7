#include "cuda/capture.h"
#include "ops/histogram_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::otsu_level = {"otsu_level",
                                                      {Type::u8, Type::u16},
                                                      1,
                                                      {{{"src"}}},
                                                      {Output::values, false, {Type::f64}, {}, 1}};

namespace {

using namespace detail;

Status check_pixels_to_split(const Argument& src, const Context& context) {
  SYLVITE_TRY(check_context(src.op, context));
  SYLVITE_TRY(check_view(src));
  SYLVITE_TRY(check_source(ops::otsu_level, src));
  return check_not_empty(src);
}

}  // namespace

Result<int64_t> otsu_level(const ImageView& src, const Context& context) {
  const char* op = ops::otsu_level.name;
  SYLVITE_TRY(check_pixels_to_split({op, "src", src}, context));
  if (!context.warm_up)
    SYLVITE_TRY(cuda::refuse_if_capturing(op, src.device(), context,
                                          "use its _into() form, or in Python give out="));
  double level = 0;
  void* out = src.device().is_cuda() ? nullptr : &level;
  Workspace workspace(op, context, src.device());
  SYLVITE_TRY(find_levels(workspace, src, true, out, sizeof level));
  if (src.device().is_cuda())
    SYLVITE_TRY(
        workspace.session().download(&level, reinterpret_cast<cuda::Address>(out), sizeof level));
  return static_cast<int64_t>(level);
}

Status otsu_level_into(const ImageView& src, const MutableImageView& out, const Context& context) {
  const Argument from{ops::otsu_level.name, "src", src}, to{from.op, "out", out};
  SYLVITE_TRY(check_pixels_to_split(from, context));
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_values(to, 1));
  SYLVITE_TRY(check_same_device(to, from));
  SYLVITE_TRY(check_disjoint(to, from));
  void* level = out.data();
  Workspace workspace(from.op, context, src.device());
  return find_levels(workspace, src, true, level, 0);
}

}  // namespace sylvite
