// IPP's filters by any taps.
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
  const IppiBorderType outside = call.options.border == Border::reflect101  ? ippBorderMirror
                                 : call.options.border == Border::replicate ? ippBorderRepl
                                                                            : ippBorderConst;
  const auto run = [=, src = call.src] {
    in_bands(src.height(), [&](int band, int top, int rows) {
      const int border = outside | (top > 0 ? ippBorderInMemTop : 0) |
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

// f32 taps are divided by the scale beforehand.
std::vector<float> scaled(const test::Pixels& taps, int64_t scale) {
  std::vector<float> floats(taps.size());
  for (int64_t i = 0; i < taps.size(); ++i)
    floats[i] = static_cast<float>(taps[i] / static_cast<double>(scale));
  return floats;
}

// Its integer taps' sums of 16-bit pixels may overflow, so those take f32 taps.
void add_full(Workload& workload, const ConvolveCall& call) {
  const IppiSize taps = size_of_image(call.taps.view());
  const auto channels = static_cast<int>(call.src.channels());
  const Type type = call.src.type();
  const IppDataType element = type == Type::u8    ? ipp8u
                              : type == Type::u16 ? ipp16u
                              : type == Type::s16 ? ipp16s
                                                  : ipp32f;
  int spec_bytes = 0;
  int buffer_bytes = 0;
  require_ok(ippiFilterBorderGetSize(taps, size_of_image(call.src), element,
                                     type == Type::u8 ? ipp16s : ipp32f, channels, &spec_bytes,
                                     &buffer_bytes));
  auto* spec =
      static_cast<IppiFilterBorderSpec*>(workload.allocate(Type::u8, {spec_bytes, 1}).data());
  require_ok(type == Type::u8
                 ? ippiFilterBorderInit_16s(taps_of(call.taps), taps,
                                            static_cast<int>(call.options.scale), element, channels,
                                            ippRndNear, spec)
                 : ippiFilterBorderInit_32f(scaled(call.taps, call.options.scale).data(), taps,
                                            element, channels, ippRndNear, spec));
  const auto use = [&](auto filter) {
    add_in_bands(workload, call, buffer_bytes, [=](const Band& band) {
      return filter(AnyPointer{band.src}, band.src_step, AnyPointer{band.dst}, band.dst_step,
                    band.size, band.border, AnyZero(), spec, band.buffer);
    });
  };
  if (channels == 1) with_type(type, use, SYLVITE_IPP_ALL(ippiFilterBorder, C1R));
  if (channels == 3) with_type(type, use, SYLVITE_IPP_ALL(ippiFilterBorder, C3R));
  if (channels == 4) with_type(type, use, SYLVITE_IPP_ALL(ippiFilterBorder, C4R));
}

void add_separable_floats(Workload& workload, const ConvolveCall& call) {
  const IppiSize taps = size_of_image(call.taps.view());
  const auto channels = static_cast<int>(call.src.channels());
  int spec_bytes = 0;
  int buffer_bytes = 0;
  require_ok(ippiFilterSeparableGetSpecSize(taps, ipp32f, channels, &spec_bytes));
  require_ok(ippiFilterSeparableGetBufferSize(size_of_image(call.src), taps, ipp32f, ipp32f,
                                              channels, &buffer_bytes));
  auto* spec =
      static_cast<IppiFilterSeparableSpec*>(workload.allocate(Type::u8, {spec_bytes, 1}).data());
  require_ok(ippiFilterSeparableInit_32f(scaled(call.across, 1).data(),
                                         scaled(call.down, call.options.scale).data(), taps, ipp32f,
                                         channels, spec));
  const auto use = [&](auto filter) {
    add_in_bands(workload, call, buffer_bytes, [=](const Band& band) {
      return filter(AnyPointer{band.src}, band.src_step, AnyPointer{band.dst}, band.dst_step,
                    band.size, band.border, AnyZero(), spec, band.buffer);
    });
  };
  channels == 1 ? use(ippiFilterSeparable_32f_C1R) : use(ippiFilterSeparable_32f_C3R);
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

// Separable taps are tried both ways. IPP has no full filter from u8 to s16. It is left out where a
// thread's band may be lower than the window.
void add_convolve(Workload& workload, const ConvolveCall& call) {
  const test::Shape taps = call.taps.shape();
  if (call.src.channels() == 2 || call.options.border == Border::undefined ||
      taps.width * taps.height % 2 == 0 ||
      std::max(taps.width, taps.height) >= std::min(call.src.width(), call.src.height() / 2))
    return;
  if (call.taps.size() == 1) return;  // With one tap, IPP's output is not the source.
  if (call.ours.type() == call.src.type()) add_full(workload, call);
  if (call.across.size() == 0 || call.src.channels() == 4 || call.filter == Filter::sobel) return;
  if (call.src.type() == Type::f32) add_separable_floats(workload, call);
  // Its separable filter holds only 16-bit sums, and has one divisor for both passes.
  const double root = std::sqrt(int64_t{call.options.scale});
  if (call.src.type() == Type::u8 && taps.width <= 5 && root == std::floor(root) && root <= 16)
    add_separable(workload, call);
}

const PeerFor<ConvolveCall> kConvolve(add_convolve);
const PeerLibrary kIpp(
    [] {
      return std::string("IPP ") + ippiGetLibVersion()->Version + " " + ippiGetLibVersion()->Name;
    },
    [](const Context&) {
      // Its features from AVX512F up are all later than AVX2.
      Ipp64u features = 0;
      if (peer_settings().lack_avx512 && ippGetCpuFeatures(&features, nullptr) == ippStsNoErr)
        require_ok(ippSetCpuFeatures(features & (ippCPUID_AVX512F - 1)));
    });

}  // namespace
}  // namespace sylvite::perf
