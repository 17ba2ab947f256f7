// IPP's integer filters.
#include "peers/ipp.h"

#include <memory>

namespace sylvite::perf {
namespace {

struct Band {
  const Ipp8u* src;
  int src_step;
  void* dst;
  int dst_step;
  IppiSize size;
  IppiBorderType border;
  Ipp8u* buffer;
};

void add_in_bands(Workload& workload, const ConvolveCall& call, int buffer_bytes,
                  const std::function<IppStatus(const Band&)>& filter) {
  const MutableImageView theirs = workload.allocate_like(call.ours);
  const auto buffers = std::make_shared<std::vector<std::vector<Ipp8u>>>(kMostBands);
  const auto run = [=, src = call.src] {
    in_bands(src.height(), [&](int band, int top, int rows) {
      const int border = ippBorderMirror | (top > 0 ? ippBorderInMemTop : 0) |
                         (top + rows < src.height() ? ippBorderInMemBottom : 0);
      const Rows from(src, top), to(theirs, top);
      buffers->at(band).resize(buffer_bytes);
      require_ok(filter({from.data,
                         from.step,
                         to.data,
                         to.step,
                         {static_cast<int>(src.width()), rows},
                         static_cast<IppiBorderType>(border),
                         buffers->at(band).data()}));
    });
  };
  workload.peers.push_back({"ipp", run, [=] { require_close(call.ours, theirs, 2); }});
}

const Ipp16s* taps_of(const test::Pixels& taps) {
  return static_cast<const Ipp16s*>(taps.view().data());
}

void add_full(Workload& workload, const ConvolveCall& call) {
  const IppiSize taps = size_of_image(call.taps.view());
  const auto channels = static_cast<int>(call.src.channels());
  int spec_bytes = 0;
  int buffer_bytes = 0;
  require_ok(ippiFilterBorderGetSize(taps, size_of_image(call.src), ipp8u, ipp16s, channels,
                                     &spec_bytes, &buffer_bytes));
  auto* spec =
      static_cast<IppiFilterBorderSpec*>(workload.allocate(Type::u8, {spec_bytes, 1}).data());
  require_ok(ippiFilterBorderInit_16s(taps_of(call.taps), taps,
                                      static_cast<int>(call.options.scale), ipp8u, channels,
                                      ippRndNear, spec));
  add_in_bands(workload, call, buffer_bytes, [=](const Band& band) {
    const std::array<Ipp8u, 3> value = {};
    return (channels == 1 ? ippiFilterBorder_8u_C1R : ippiFilterBorder_8u_C3R)(
        band.src, band.src_step, static_cast<Ipp8u*>(band.dst), band.dst_step, band.size,
        band.border, value.data(), spec, band.buffer);
  });
}

void add_separable(Workload& workload, const ConvolveCall& call) {
  const IppiSize taps = size_of_image(call.taps.view());
  const auto channels = static_cast<int>(call.src.channels());
  int spec_bytes = 0;
  int buffer_bytes = 0;
  require_ok(ippiFilterSeparableGetSpecSize(taps, ipp16s, channels, &spec_bytes));
  require_ok(ippiFilterSeparableGetBufferSize(size_of_image(call.src), taps, ipp8u, ipp16s,
                                              channels, &buffer_bytes));
  auto* spec =
      static_cast<IppiFilterSeparableSpec*>(workload.allocate(Type::u8, {spec_bytes, 1}).data());
  // IPP divides, and rounds, after each pass.
  const auto divisor = static_cast<int>(std::lround(std::sqrt(int64_t{call.options.scale})));
  require_ok(ippiFilterSeparableInit_16s(taps_of(call.across), taps_of(call.down), taps, divisor, 0,
                                         ipp8u, channels, spec));
  add_in_bands(workload, call, buffer_bytes,
               [=, widens = call.ours.type() == Type::s16](const Band& band) {
                 std::array<Ipp8u, 3> value = {};
                 const auto with = [&](auto filter, auto* dst, auto border_value) {
                   return filter(band.src, band.src_step, dst, band.dst_step, band.size,
                                 band.border, border_value, spec, band.buffer);
                 };
                 auto* bytes = static_cast<Ipp8u*>(band.dst);
                 auto* words = static_cast<Ipp16s*>(band.dst);
                 if (channels == 1) {
                   return widens ? with(ippiFilterSeparable_8u16s_C1R, words, value[0])
                                 : with(ippiFilterSeparable_8u_C1R, bytes, value[0]);
                 }
                 return widens ? with(ippiFilterSeparable_8u16s_C3R, words, value.data())
                               : with(ippiFilterSeparable_8u_C3R, bytes, value.data());
               });
}

// Separable taps are tried both ways. IPP has no full filter from u8 to s16.
void add_convolve(Workload& workload, const ConvolveCall& call) {
  const test::Shape taps = call.taps.shape();
  if (call.src.type() != Type::u8 || call.src.channels() % 2 == 0 ||
      call.options.border != Border::reflect101 || taps.width * taps.height % 2 == 0)
    return;
  if (call.taps.size() == 1) return;  // With one tap, IPP's output is not the source.
  if (call.ours.type() == Type::u8) add_full(workload, call);
  // Its separable filter holds only 16-bit sums, and has one divisor for both passes.
  const double root = std::sqrt(int64_t{call.options.scale});
  if (call.across.size() > 0 && taps.width <= 5 && root == std::floor(root) && root <= 16 &&
      call.filter != Filter::sobel)
    add_separable(workload, call);
}

const PeerFor<ConvolveCall> kConvolve(add_convolve);
const PeerLibrary kIpp(
    [] {
      return std::string("IPP ") + ippiGetLibVersion()->Version + " " + ippiGetLibVersion()->Name;
    },
    [](const Context&) {});

}  // namespace
}  // namespace sylvite::perf
