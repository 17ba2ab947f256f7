// Views, images, tensors, statuses and contexts.
#include <sylvite/context.h>
#include <sylvite/image.h>
#include <sylvite/statistics.h>
#include <sylvite/status.h>
#include <sylvite/tensor.h>
#include <sylvite/view.h>

#include <string>
#include <vector>

#include "check.h"

namespace sv = sylvite;

namespace {

void types() {
  std::string names;
  int bytes = 0;
  for (const sv::Type type :
       {sv::Type::u8, sv::Type::s8, sv::Type::u16, sv::Type::s16, sv::Type::u32, sv::Type::s32,
        sv::Type::f16, sv::Type::f32, sv::Type::f64}) {
    names += sv::name(type);
    bytes = 10 * bytes + sv::size_of(type);
  }
  CHECK(names == "u8s8u16s16u32s32f16f32f64" && bytes == 112244248);
  static_assert(sv::type_of<uint8_t>() == sv::Type::u8 && sv::type_of<int8_t>() == sv::Type::s8);
  static_assert(sv::type_of<uint16_t>() == sv::Type::u16 &&
                sv::type_of<int16_t>() == sv::Type::s16);
  static_assert(sv::type_of<uint32_t>() == sv::Type::u32 &&
                sv::type_of<int32_t>() == sv::Type::s32);
  static_assert(sv::type_of<const float>() == sv::Type::f32 &&
                sv::type_of<double>() == sv::Type::f64);
  static_assert(sv::Integer(size_t{7}) == int64_t{7});

  constexpr sv::Device kSecond{sv::Device::Kind::cuda, 1};
  static_assert(kSecond == sv::Device::cuda(1) && kSecond != sv::Device::cuda() &&
                kSecond.is_cuda());
  static_assert(kSecond.index == 1 && sv::Device::cpu().kind == sv::Device::Kind::cpu);
}

void images() {
  std::vector<uint16_t> pixels(24, 5);
  const sv::MutableImageView all = sv::image(pixels.data(), {3, 2, 2, 24, sv::Device::cpu()});
  const sv::ImageLayout layout = all.layout();
  CHECK(layout.width == 3 && layout.height == 2 && layout.channels == 2);
  CHECK(layout.row_bytes == 24 && layout.device == all.device() && all.type() == sv::Type::u16);

  const sv::Rect rect{1, 1, 2, 1};
  CHECK(rect.x == 1 && rect.y == 1 && rect.width == 2 && rect.height == 1);
  const sv::MutableImageView part = all.region(rect);
  void* writable = part.data();
  CHECK(writable == &pixels[14] && part.width() == 2 && part.height() == 1);
  CHECK(part.channels() == 2 && part.row_bytes() == 24 && !part.empty());

  const void* constant = pixels.data();
  const sv::ImageView read = sv::image(constant, sv::Type::u16, {4, 1});
  CHECK(read.row_bytes() == 8 && read.region({3, 0, 2, 1}).is_stray_region());
  CHECK(sv::ImageView(constant, sv::Type::u8, {1, 1}).data() == constant);
  CHECK(sv::MutableImageView(writable, sv::Type::u8, {1, 1}).data() == writable);
  CHECK(sv::image(writable, sv::Type::f16, {1, 1}).data() == writable);
  CHECK(sv::ImageView().empty() && sv::MutableImageView().empty());

  sv::Image owner;
  owner = sv::Image::allocate(sv::Type::u16, {3, 2, 2}).value();
  CHECK(sv::copy(all, owner.view()) && sv::copy(all, owner.view(), sv::Context()));
  const sv::Image moved(std::move(owner));
  CHECK(sv::sum(moved.view()).value()[1] == 30);
}

void tensors() {
  constexpr sv::TensorShape kFlat(1, 3, 1, 2), kDeep(1, 2, 3, 4, 5);
  static_assert(kDeep.batch() == 1 && kDeep.channels() == 2 && kDeep.depth() == 3);
  static_assert(kDeep.height() == 4 && kDeep.width() == 5 && kDeep.spatial_axes() == 3);
  static_assert(kFlat != kDeep && kFlat == sv::TensorShape(1, 3, 1, 2) &&
                sv::TensorShape().batch() == 0);

  const std::vector<uint8_t> planes = {1, 2, 3, 4, 5, 6};
  std::vector<uint8_t> blocks(8, 9), pixels(6);
  const sv::TensorView first =
      sv::tensor(planes.data(), {kFlat, sv::TensorOrder::channels_first, 0, sv::Device::cpu()});
  const sv::MutableTensorView blocked = sv::tensor(blocks.data(), {kFlat, sv::TensorOrder::nc4hw4});
  const sv::MutableTensorView last(pixels.data(), sv::Type::u8,
                                   {kFlat, sv::TensorOrder::channels_last});
  CHECK(sv::reorder(first, blocked) && blocks == std::vector<uint8_t>{1, 3, 5, 0, 2, 4, 6, 0});
  CHECK(sv::reorder(blocked, last, sv::Context()) &&
        pixels == std::vector<uint8_t>{1, 3, 5, 2, 4, 6});

  const sv::TensorLayout layout = first.layout();
  CHECK(layout.shape == first.shape() && layout.order == first.order() && layout.row_bytes == 2);
  CHECK(layout.device == first.device() && first.type() == sv::Type::u8);
  CHECK(sv::storage_layout(layout).height == 3 && first.storage().data() == first.data());
  void* writable = last.storage().data();
  CHECK(sv::tensor(writable, sv::Type::u8, layout).data() == last.data());
  CHECK(sv::tensor(first.data(), sv::Type::u8, layout).data() == planes.data());
  CHECK(sv::TensorView(writable, sv::Type::u8, layout).data() == writable);
  CHECK(sv::TensorView().data() == nullptr && sv::MutableTensorView().data() == nullptr);
}

void statuses() {
  CHECK(sv::Status().ok() && sv::Status().code() == sv::StatusCode::ok);
  for (const sv::StatusCode code :
       {sv::StatusCode::invalid_argument, sv::StatusCode::unsupported, sv::StatusCode::not_built,
        sv::StatusCode::out_of_memory, sv::StatusCode::device_failure}) {
    const sv::Result<int> failed = sv::Status(code, "why");
    CHECK(!failed && !failed.ok() && !failed.status() && failed.status().code() == code);
    CHECK(failed.status().message() == std::string("why"));
  }
  sv::Result<int> number = 3;
  ++number.value();
  CHECK(number && std::as_const(number).value() == 4 && sv::Result<int>(5).value() == 5);
  const uint8_t* nowhere = nullptr;
  CHECK(sv::sum(sv::image(nowhere, {1, 1})).status().code() == sv::StatusCode::invalid_argument);
}

void contexts() {
  std::string names;
  for (const sv::Isa isa :
       {sv::Isa::avx2, sv::Isa::avx512, sv::Isa::avx512_vnni, sv::Isa::neon_dot})
    names += sv::name(isa);
  CHECK(names == "avx2avx512avx512_vnnineon_dot" && sv::is_supported(sv::Isa::baseline));
  CHECK(sv::cuda_scratch_bytes() > 0 && sv::Context().max_isa == sv::Isa::best);

  int tasks = 0;
  sv::KernelInfo seen{"", sv::Device::cuda(), sv::Isa::best};
  const sv::ParallelFor in_turn{
      [](void* user, int count, sv::ParallelFor::Task task, void* closure) {
        for (int i = 0; i < count; ++i) task(closure, i);
        *static_cast<int*>(user) += count;
      },
      &tasks};
  const sv::Observer watch{[](void* user, const sv::KernelInfo& kernel) {
                             *static_cast<sv::KernelInfo*>(user) = kernel;
                           },
                           &seen};
  sv::Context context{2, in_turn, sv::Isa::baseline, nullptr, nullptr, 0, watch, false};
  CHECK(context.threads == 2 && context.parallel_for.run == in_turn.run);
  CHECK(context.parallel_for.user == &tasks && context.observer.user == &seen);
  CHECK(context.observer.notify == watch.notify && context.stream == nullptr);
  CHECK(context.scratch == nullptr && context.scratch_bytes == 0);

  const std::vector<uint8_t> ones(4000000, 1);
  CHECK(sv::sum(sv::image(ones.data(), {2000, 2000}), {}, context).value()[0] == 4e6 && tasks > 0);
  CHECK(*seen.name != 0 && !seen.device.is_cuda() && seen.isa == sv::Isa::baseline);

  double untouched = -1;
  context.warm_up = true;
  CHECK(sv::sum_into(sv::image(ones.data(), {1, 1}), sv::image(&untouched, {1, 1}), {}, context));
  CHECK(untouched == -1);
}

}  // namespace

int main() {
  types();
  images();
  tensors();
  statuses();
  contexts();
  return failures;
}
