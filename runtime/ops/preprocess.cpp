#include "sylvite/preprocess.h"

#include <cinttypes>
#include <cstdio>

#include "core/float_mode.h"
#include "core/launch.h"
#include "core/tensor_checks.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/frame.h"
#include "ops/preprocess_item.h"
#include "ops/preprocess_rules.h"
#include "paths/resize_paths.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::preprocess = {
    "preprocess",
    {Type::u8},
    4,
    {{{"src"}}},
    {Output::items, false, kPreprocessResults},
    {choice_of<PixelFormat>("format"), choice_of<PreprocessOrder>("order"), choice_of<Fit>("fit"),
     choice_of<Interpolation>("interpolation"), kPreprocessLayouts,
     choice_of<YuvMatrix>("matrix")}};

namespace {

using namespace detail;

constexpr const char* kOp = "preprocess";

using Name = std::array<char, 40>;

// Such as "src[2]", or just "src" if there is no list.
Name name_of(const char* list, size_t index, bool is_list) {
  Name text = {};
  std::snprintf(text.data(), text.size(), is_list ? "%s[%zu]" : "%s", list, index);
  return text;
}

class Batch {
 public:
  // With `regions`, there is one frame.
  Batch(Span<Planes> frames, const Span<Rect>* regions, const MutableTensorView& dst,
        const PreprocessOptions& options, const Context& context)
      : frames_(frames),
        regions_(regions),
        dst_(dst),
        options_(options),
        context_(context),
        count_(regions != nullptr ? regions->size() : frames.size()) {}

  // Every item is checked before any is written.
  Status run() {
    SYLVITE_TRY(check_context(kOp, context_));
    SYLVITE_TRY(check_preprocess_options(kOp, options_));
    if (regions_ != nullptr) SYLVITE_TRY(open_frame(0));
    SYLVITE_TRY(check_output());
    for (size_t i = 0; i < count_; ++i) SYLVITE_TRY(describe(i).status());
    for (size_t i = 0; i < count_; ++i) {
      const Described next = describe(i).value();
      if (held_ > 0 && (next.by_tiles != by_tiles_ || next.goes_alone)) SYLVITE_TRY(launch_held(i));
      items_[held_++] = next.item;
      by_tiles_ = next.by_tiles;
      if (held_ == kMostItems || next.goes_alone || i + 1 == count_)
        SYLVITE_TRY(launch_held(i + 1));
    }
    return {};
  }

 private:
  struct Described {
    PreprocessItem item;
    bool by_tiles;
    bool goes_alone;  // A CPU's threads then share its tiles, and not the items.
  };

  Status check_output() const {
    const TensorShape& shape = dst_.shape();
    SYLVITE_TRY(check_tensor_layout(kOp, "dst", dst_));
    SYLVITE_TRY(check_view({kOp, "dst", dst_.storage()}));
    SYLVITE_TRY(check_output_type(ops::preprocess, kOp, Type::u8, dst_.type()));
    if (dst_.order() == TensorOrder::nc4hw4)
      return failure(StatusCode::unsupported,
                     "%s: dst is nc4hw4; it must be channels_first or channels_last", kOp);
    return check_shape(kOp, "dst", shape,
                       {count_, channels_in(options_.order), shape.height(), shape.width()});
  }

  Status open_frame(size_t index) {
    const Name name = name_of("src", index, frames_.size() > 1);
    const Result<Frame> found = frame_of(kOp, name.data(), frames_[index], options_.format);
    SYLVITE_TRY(found.status());
    frame_ = found.value();
    return frame_.check_apart_from({kOp, "dst", dst_.storage()}, name.data(), false);
  }

  Result<Described> describe(size_t index) {
    if (regions_ == nullptr) SYLVITE_TRY(open_frame(index));
    const ImageView& whole = frame_.first();
    const Rect area =
        regions_ != nullptr ? (*regions_)[index] : Rect{0, 0, whole.width(), whole.height()};
    const Name name =
        name_of(regions_ != nullptr ? "regions" : "src", index, regions_ != nullptr || count_ > 1);
    const ImageView region = whole.region(area),
                    item(nullptr, Type::u8, {dst_.shape().width(), dst_.shape().height()});
    if (region.is_stray_region()) {
      return failure(StatusCode::invalid_argument,
                     "%s: %s is %" PRId64 "x%" PRId64 " at (%" PRId64 ", %" PRId64
                     "), which is not within the %" PRId64 "x%" PRId64 " frame",
                     kOp, name.data(), int64_t{area.width}, int64_t{area.height}, int64_t{area.x},
                     int64_t{area.y}, whole.width(), whole.height());
    }
    const Result<Rect> placed =
        placement_of({kOp, name.data(), region}, {kOp, "an item of dst", item}, options_);
    SYLVITE_TRY(placed.status());
    return described(area, placed.value());
  }

  Described described(const Rect& area, const Rect& placed) const {
    constexpr int64_t kPixelsToShare = 1 << 18;
    const FormatLayout& layout = layout_of(options_.format);
    const ResizeFilter filter = filter_for(options_.interpolation, options_.antialias);
    const std::array axes = {resize_axis(area.width, placed.width, filter),
                             resize_axis(area.height, placed.height, filter)};
    PreprocessItem item = {};
    item.corner = {static_cast<int>(placed.x), static_cast<int>(placed.y)};
    item.phase = {static_cast<uint8_t>(layout.is_yuv ? area.x % 2 : 0),
                  static_cast<uint8_t>(layout.planes > 1 ? area.y % 2 : 0)};
    for (size_t i = 0; i < axes.size(); ++i) {
      item.from[i] = axes[i].from;
      item.to[i] = axes[i].to;
      item.taps[i] = axes[i].taps;
      item.filter[i] = static_cast<uint8_t>(axes[i].filter);
      item.bits[i] = static_cast<uint8_t>(axes[i].bits);
    }
    for (int i = 0; i < layout.planes; ++i) {
      const ImageView& plane = frame_.planes[i];
      const int halvings = i > 0 ? 1 : 0;
      item.pitches[i] = static_cast<int>(plane.row_bytes());
      item.planes[i] = address_of(plane) +
                       ((area.y - item.phase[1]) >> halvings) * plane.row_bytes() +
                       ((area.x - item.phase[0]) >> halvings) * plane.channels();
    }
    const Device device = dst_.device();
    const int64_t pixels = area.width * area.height + dst_.shape().width() * dst_.shape().height();
    return {item,
            takes_tiles(kernel(true).kernel, device, axes[0], axes[1],
                        layout.is_yuv ? 2 : layout.channels),
            !device.is_cuda() && pixels >= kPixelsToShare};
  }

  KernelFor<PreprocessArguments> kernel(bool by_tiles) const {
    return kernels::preprocess(Type::u8, dst_.type(), Tiles{by_tiles});
  }

  // `end` is the item after them.
  Status launch_held(size_t end) {
    const DefaultFloatMode float_mode;
    std::array<float, 3> gain = {}, bias = {}, pad_value = {};
    const int channels = channels_in(options_.order), count = std::exchange(held_, 0);
    for (int i = 0; i < channels; ++i) {
      gain[i] = static_cast<float>(options_.scale[i] / options_.std[i]);
      bias[i] = static_cast<float>(0 - options_.mean[i] / options_.std[i]);
      pad_value[i] = static_cast<float>(options_.pad_value[i]);
    }
    const FormatLayout& layout = layout_of(options_.format);
    const MutableImageView all = dst_.storage();
    const int64_t rows = all.height() / dst_.shape().batch();
    return launch(kernel(by_tiles_), {kOp, context_, dst_.device()},
                  {.items = buffer_of(image(items_.data(), Type::u8, {sizeof items_, 1})),
                   .count = count,
                   .planes = layout.planes,
                   .source_channels = options_.format == PixelFormat::gray ? 1 : 3,
                   .luma_step = layout.channels,
                   .chroma_step = layout.chroma_step,
                   .offsets = layout.offsets,
                   .is_yuv = layout.is_yuv,
                   .is_bt709 = options_.matrix == YuvMatrix::bt709,
                   .is_full_range = options_.full_range,
                   .makes_blue_first = options_.order == PreprocessOrder::bgr,
                   .gain = gain,
                   .bias = bias,
                   .pad_value = pad_value,
                   .channels = channels,
                   .is_planar = dst_.order() == TensorOrder::channels_first || channels == 1,
                   .width = static_cast<int>(dst_.shape().width()),
                   .height = static_cast<int>(dst_.shape().height()),
                   .dst = buffer_of(all.region({0, (static_cast<int64_t>(end) - count) * rows,
                                                all.width(), count * rows}))});
  }

  Span<Planes> frames_;
  const Span<Rect>* regions_;
  const MutableTensorView& dst_;
  const PreprocessOptions& options_;
  const Context& context_;
  size_t count_;
  Frame frame_;
  std::array<PreprocessItem, kMostItems> items_ = {};
  int held_ = 0;
  bool by_tiles_ = false;
};

}  // namespace

Status preprocess(const Planes& src, const MutableTensorView& dst, const PreprocessOptions& options,
                  const Context& context) {
  return Batch({&src, 1}, nullptr, dst, options, context).run();
}

Status preprocess(Span<Planes> src, const MutableTensorView& dst, const PreprocessOptions& options,
                  const Context& context) {
  return Batch(src, nullptr, dst, options, context).run();
}

Status preprocess(const Planes& src, Span<Rect> regions, const MutableTensorView& dst,
                  const PreprocessOptions& options, const Context& context) {
  return Batch({&src, 1}, &regions, dst, options, context).run();
}

Result<Rect> preprocess_placement(Integer src_width, Integer src_height, Integer width,
                                  Integer height, const PreprocessOptions& options) {
  const ImageView frame(nullptr, Type::u8, {src_width, src_height}),
      output(nullptr, Type::u8, {width, height});
  const Argument src{"preprocess_placement", "the frame", frame},
      item{src.op, "the output", output};
  SYLVITE_TRY(check_preprocess_options(src.op, options));
  SYLVITE_TRY(check_layout(src));
  SYLVITE_TRY(check_layout(item));
  return placement_of(src, item, options);
}

}  // namespace sylvite
