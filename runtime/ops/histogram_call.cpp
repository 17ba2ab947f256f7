#include "ops/histogram_call.h"

#include "core/float_mode.h"
#include "core/launch.h"
#include "kernel_tables.h"
#include "ops/joined_rows.h"

namespace sylvite::detail {
namespace {

KernelBuffer<2> memory_at(const void* address, Device device) {
  return {address, device, {{{0, 1, 1}, {0, 1, 1}}}};
}

}  // namespace

Status launch_histogram(const Call& call, const ImageView& src,
                        const std::optional<ImageView>& mask, const Bins& bins, void* counts) {
  const DefaultFloatMode float_mode;
  const double width = (bins.high - bins.low) / bins.count;
  int exponent = 0;
  const bool is_power =
      std::frexp(width, &exponent) == 0.5 && width * bins.count == bins.high - bins.low;
  const bool shifts = is_power && width >= 1 && bins.low == std::trunc(bins.low) &&
                      bins.low > -0x1p30 && bins.high < 0x1p30;
  const bool joins = JoinedRows({&src, mask ? &*mask : &src}).joins();
  return launch(kernels::histogram(src.type()), call,
                {.address = uint64_t{address_of(src)},
                 .pitch = static_cast<int>(src.row_bytes()),
                 .mask_address = uint64_t{mask ? address_of(*mask) : 0},
                 .mask_pitch = static_cast<int>(mask ? mask->row_bytes() : 0),
                 .width = static_cast<int>(src.width() * (joins ? src.height() : 1)),
                 .height = static_cast<int>(joins ? 1 : src.height()),
                 .channels = static_cast<int>(src.channels()),
                 .bins = bins.count,
                 .low = bins.low,
                 .high = bins.high,
                 .scale = std::min(bins.count / (bins.high - bins.low) * (1 + 0x1p-50), 1e150),
                 .shift = shifts ? exponent - 1 : -1,
                 .dst = memory_at(counts, call.device)});
}

Status find_levels(Workspace& workspace, const ImageView& src, bool is_otsu, void*& out,
                   size_t more_bytes) {
  const int values = src.type() == Type::u8 ? 256 : 65536;
  const size_t bytes = values * sizeof(uint32_t);
  std::array<uint32_t, 256> on_stack;
  const bool fits_stack = !src.device().is_cuda() && bytes == sizeof on_stack;
  SYLVITE_TRY(workspace.open(fits_stack ? 0 : bytes, more_bytes));
  void* counts = fits_stack ? on_stack.data() : workspace.take(bytes);
  if (out == nullptr) out = workspace.take(more_bytes);
  SYLVITE_TRY(launch_histogram(workspace.call(), src, {}, {values, 0, static_cast<double>(values)},
                               counts));
  return launch(kernels::levels(src.type(), Otsu{is_otsu}), workspace.call(),
                {.counts = memory_at(counts, src.device()),
                 .bins = values,
                 .dst = memory_at(out, src.device())});
}

}  // namespace sylvite::detail
