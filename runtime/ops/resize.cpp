#include "sylvite/resize.h"

#include "core/checks.h"
#include "core/launch.h"
#include "cuda/capture.h"
#include "cuda/session.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "paths/resize_paths.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::resize = {
    "resize",    kFourTypes,         4,
    {{{"src"}}}, {Output::any_size}, {choice_of<Interpolation>("interpolation")}};

namespace {

using namespace detail;

using Weights = std::array<Image, 2>;

struct Axes {
  Axes(const ImageView& src, const ImageView& dst, const ResizeOptions& options)
      : across(resize_axis(src.width(), dst.width(),
                           filter_for(options.interpolation, options.antialias))),
        down(resize_axis(src.height(), dst.height(),
                         filter_for(options.interpolation, options.antialias))) {}

  ResizeAxis across, down;
};

ResizeAxisArguments arguments_of(const ResizeAxis& axis) {
  return {.from = axis.from,
          .to = axis.to,
          .filter = static_cast<int>(axis.filter),
          .taps = axis.taps,
          .bits = axis.bits};
}

Status check_source_and_options(const Argument& src, const ResizeOptions& options,
                                const Context& context) {
  SYLVITE_TRY(check_context(src.op, context));
  SYLVITE_TRY(check_source(ops::resize, src));
  SYLVITE_TRY(check_not_empty(src));
  return check_choice(src.op, "interpolation", options.interpolation);
}

Status check_destination(const Argument& dst, const Argument& src) {
  SYLVITE_TRY(check_like_source(dst, src));
  return check_not_empty(dst);
}

bool takes_tiles(const ImageView& src, const Axes& axes) {
  return takes_tiles(kernels::resize(src.type(), Tiles{true}).kernel, src.device(), axes.across,
                     axes.down, src.channels());
}

Status launch_resize(const Call& call, const ImageView& src, const MutableImageView& dst,
                     const Axes& axes, bool by_tiles, const Weights* weights = nullptr) {
  const auto table = [&](int i) -> uint64_t {
    return weights != nullptr ? address_of((*weights)[i].view()) : 0;
  };
  // The loop for exact halves takes only rows that fill its vectors.
  const bool halves = src.width() == 2 * dst.width() && src.height() == 2 * dst.height();
  return launch(kernels::resize(src.type(), Tiles{by_tiles}),
                halves ? call.with_vectors_within(used_row_bytes(dst)) : call,
                {.address = uint64_t{address_of(src)},
                 .pitch = rows_of(src).stride,
                 .channels = static_cast<int>(src.channels()),
                 .across = arguments_of(axes.across),
                 .down = arguments_of(axes.down),
                 .across_weights = table(0),
                 .down_weights = table(1),
                 .dst = buffer_of(dst)});
}

// Without tiles, each output sums its whole window. Two passes through an image give the same bits
// for less, which a GPU needs only where one side grows as the other shrinks.
bool is_worth_two_passes(const ImageView& src, const ImageView& dst) {
  if (src.width() == dst.width() || src.height() == dst.height()) return false;
  return !src.device().is_cuda() ||
         std::max(src.width(), dst.width()) * std::max(src.height(), dst.height()) >
             8 * (src.width() * src.height() + dst.width() * dst.height());
}

Status run_resize(const char* op, const ImageView& src, const MutableImageView& dst,
                  const ResizeOptions& options, const Weights* weights, const Context& context) {
  Call call{op, context, src.device()};
  const Axes axes(src, dst, options);
  if (takes_tiles(src, axes)) return launch_resize(call, src, dst, axes, true, weights);
  const bool across_first = dst.height() > src.height();
  const ImageLayout layout{(across_first ? dst : src).width(), (across_first ? src : dst).height(),
                           src.channels(), 0, src.device()};
  const size_t bytes = ImageView(nullptr, src.type(), layout).row_bytes() * layout.height;
  const bool has_room =
      !call.device.is_cuda() || context.scratch == nullptr || context.scratch_bytes >= bytes;
  if (!has_room || !is_worth_two_passes(src, dst))
    return launch_resize(call, src, dst, axes, false, weights);

  const auto pass = [&](const ImageView& from, const MutableImageView& to) {
    const Axes one(from, to, options);
    return launch_resize(call, from, to, one, takes_tiles(from, one));
  };
  const auto through = [&](const MutableImageView& between) {
    SYLVITE_TRY(pass(src, between));
    return pass(between, dst);
  };
  if (!call.device.is_cuda()) {
    Result<Image> between = Image::allocate(src.type(), layout);
    return between ? through(between.value().view()) : between.status();
  }
  cuda::Session session(op, context);
  SYLVITE_TRY(session.open(call.device, (bytes + 15) / 16 * 16));
  call.session = &session;
  return through({reinterpret_cast<void*>(session.take_scratch(bytes)), src.type(), layout});
}

// A CPU works the table out for every device, since most cards are slow at f64.
Result<Image> weights_for(const ResizeAxis& axis, const Argument& src, const Context& context) {
  constexpr int64_t kWordsInRow = 1024;  // So that a table may pass the limit on an image's side.
  const Type type = src.view.type();
  ImageLayout layout{kWordsInRow, table_words(axis, type == Type::u8) / kWordsInRow + 1};
  Result<Image> table = Image::allocate(Type::s32, layout);
  SYLVITE_TRY(table.status());
  SYLVITE_TRY(launch(kernels::resize_weights(type), {src.op, for_planning(context), Device::cpu()},
                     {.axis = arguments_of(axis), .dst = buffer_of(table.value().view())}));
  if (!src.view.device().is_cuda()) return table;
  layout.device = src.view.device();
  Result<Image> on_card = Image::allocate(Type::s32, layout);
  SYLVITE_TRY(on_card.status());
  SYLVITE_TRY(copy(table.value().view(), on_card.value().view(), for_planning(context)));
  return on_card;
}

}  // namespace

Status resize(const ImageView& src, const MutableImageView& dst, const ResizeOptions& options,
              const Context& context) {
  const Argument from{"resize", "src", src};
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_source_and_options(from, options, context));
  SYLVITE_TRY(check_destination({from.op, "dst", dst}, from));
  return run_resize(from.op, src, dst, options, nullptr, context);
}

Result<Resize> Resize::plan(const ImageView& src, Integer width, Integer height,
                            const ResizeOptions& options, const Context& context) {
  const Argument from{"Resize::plan", "src", src};
  Resize plan;
  plan.src_ = {nullptr, src.type(), src.layout()};
  plan.dst_ = {nullptr, src.type(), {width, height, src.channels(), 0, src.device()}};
  plan.options_ = options;
  SYLVITE_TRY(check_layout(from));
  SYLVITE_TRY(check_source_and_options(from, options, context));
  SYLVITE_TRY(check_layout({from.op, "the output", plan.dst_}));
  SYLVITE_TRY(check_not_empty({from.op, "the output", plan.dst_}));

  const Axes axes(src, plan.dst_, options);
  SYLVITE_TRY(cuda::refuse_if_capturing(from.op, src.device(), context, cuda::kPlanBeforehand));
  const bool reads_tables = src.device().is_cuda()
                                ? fits_tiles(axes.across, axes.down, src.channels())
                                : takes_tiles(src, axes);
  if (!reads_tables || !is_built(kernels::resize_weights(src.type()).kernel, Device::cpu()))
    return plan;
  for (const int i : {0, 1}) {
    Result<Image> table = weights_for(i == 0 ? axes.across : axes.down, from, context);
    SYLVITE_TRY(table.status());
    plan.weights_[i] = std::move(table).value();
  }
  return plan;
}

Status Resize::run(const ImageView& src, const MutableImageView& dst,
                   const Context& context) const {
  const Argument from{"Resize::run", "src", src}, to{from.op, "dst", dst};
  SYLVITE_TRY(check_context(from.op, context));
  SYLVITE_TRY(check_alike(from, {from.op, "the planned source", src_}));
  SYLVITE_TRY(check_destination(to, from));
  SYLVITE_TRY(check_same_size(to, {from.op, "the planned output", dst_}));
  return run_resize(from.op, src, dst, options_, &weights_, context);
}

}  // namespace sylvite
