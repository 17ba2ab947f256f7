// IPP's arithmetic, comparisons, conversions and changes of channels. It has no select, range,
// two-level threshold or magnitude, and its weighted sum has no offset.
#include "peers/ipp.h"

#define SYLVITE_IPP_SCALED(name) \
  name##_8u_C1RSfs, name##_16u_C1RSfs, name##_32f_C1R, name##_16s_C1RSfs

namespace sylvite::perf {
namespace {

struct Band {
  AnyPointer a, b, dst;
  int a_step, b_step, dst_step;
  IppiSize pixels, elements;
};

using Run = std::function<IppStatus(const Band&)>;

// The second operand is an image.
Run of_images(const test::PointwiseJob& job) {
  Run found;
  // IPP subtracts its first image from its second, and divides the second by the first.
  const auto use = [&](auto f) {
    found = [f](const Band& at) {
      return ending_with(0, f, at.b, at.b_step, at.a, at.a_step, at.dst, at.dst_step, at.elements);
    };
  };
  const auto compare = [&](auto f) {
    found = [f](const Band& at) {
      return f(at.a, at.a_step, at.b, at.b_step, at.dst, at.dst_step, at.elements, ippCmpGreater);
    };
  };
  const Type type = job.type;
  if (job.is("add")) with_type(type, use, SYLVITE_IPP_SCALED(ippiAdd));
  if (job.is("subtract")) with_type(type, use, SYLVITE_IPP_SCALED(ippiSub));
  if (job.is("abs_diff")) with_type(type, use, SYLVITE_IPP_BUT_S16(ippiAbsDiff, C1R));
  if (job.is("minimum")) with_type(type, use, SYLVITE_IPP_BUT_S16(ippiMinEvery, C1R));
  if (job.is("maximum")) with_type(type, use, SYLVITE_IPP_BUT_S16(ippiMaxEvery, C1R));
  if (job.is("multiply"))
    with_type(type, use, ippiMulScale_8u_C1R, ippiMulScale_16u_C1R, ippiMul_32f_C1R);
  if (job.is("divide")) with_type(type, use, nullptr, nullptr, ippiDiv_32f_C1R);
  if (job.is("compare")) with_type(type, compare, SYLVITE_IPP_ALL(ippiCompare, C1R));
  return found;
}

// It is one number for every channel.
Run of_number(const test::PointwiseJob& job) {
  Run found;
  const AnyNumber number{job.options.operands[1].numbers()[0]};
  const auto use = [&](auto f) {
    found = [=](const Band& at) {
      return ending_with(0, f, at.a, at.a_step, number, at.dst, at.dst_step, at.elements);
    };
  };
  const auto distance = [&](auto f) {
    found = [=](const Band& at) {
      return f(at.a, at.a_step, at.dst, at.dst_step, at.elements, number);
    };
  };
  const auto compare = [&](auto f) {
    found = [=](const Band& at) {
      return f(at.a, at.a_step, number, at.dst, at.dst_step, at.elements, ippCmpGreater);
    };
  };
  const Type type = job.type;
  if (job.is("add")) with_type(type, use, SYLVITE_IPP_SCALED(ippiAddC));
  if (job.is("subtract")) with_type(type, use, SYLVITE_IPP_SCALED(ippiSubC));
  if (job.is("abs_diff")) with_type(type, distance, SYLVITE_IPP_BUT_S16(ippiAbsDiffC, C1R));
  if (job.is("multiply")) with_type(type, use, nullptr, nullptr, ippiMulC_32f_C1R);
  if (job.is("divide")) with_type(type, use, nullptr, nullptr, ippiDivC_32f_C1R);
  if (job.is("compare")) with_type(type, compare, SYLVITE_IPP_ALL(ippiCompareC, C1R));
#define SYLVITE_BITS(name)                                                                    \
  with_type(type, use, name##_8u_C1R, name##_16u_C1R, nullptr, name##_16u_C1R, name##_8u_C1R, \
            name##_32s_C1R)
  if (job.is("bitwise_and")) SYLVITE_BITS(ippiAndC);
  if (job.is("bitwise_or")) SYLVITE_BITS(ippiOrC);
  if (job.is("bitwise_xor")) SYLVITE_BITS(ippiXorC);
  return found;
}

// Whole images' bits are the same in any type.
Run of_bytes(const test::PointwiseJob& job) {
  const auto bytes = [size = static_cast<int>(size_of(job.type))](const Band& at) {
    return IppiSize{at.elements.width * size, at.elements.height};
  };
  if (job.is("bitwise_not")) {
    return [=](const Band& at) {
      return ippiNot_8u_C1R(at.a, at.a_step, at.dst, at.dst_step, bytes(at));
    };
  }
  const auto f = job.is("bitwise_and")  ? ippiAnd_8u_C1R
                 : job.is("bitwise_or") ? ippiOr_8u_C1R
                                        : ippiXor_8u_C1R;
  return [=](const Band& at) {
    return f(at.a, at.a_step, at.b, at.b_step, at.dst, at.dst_step, bytes(at));
  };
}

Run conversion(const test::PointwiseJob& job) {
  Run found;
  const auto use = [&](auto f) {
    found = [f, scale = job.options.numbers[0][0],
             offset = job.options.numbers[1][0]](const Band& at) {
      return f(at.a, at.a_step, scale, offset, at.dst, at.dst_step, at.elements, ippAlgHintFast);
    };
  };
  // An empty argument stands where the result has the source's type.
#define SYLVITE_FROM(source, from, u8, u16, f32, s16, s8, s32, f64)                     \
  if (job.type == Type::source)                                                         \
  with_type(job.result, use, ippiScaleC_##from##u8##_C1R, ippiScaleC_##from##u16##_C1R, \
            ippiScaleC_##from##f32##_C1R, ippiScaleC_##from##s16##_C1R,                 \
            ippiScaleC_##from##s8##_C1R, ippiScaleC_##from##s32##_C1R,                  \
            ippiScaleC_##from##f64##_C1R)
  SYLVITE_FROM(u8, 8u, , 16u, 32f, 16s, 8s, 32s, 64f);
  SYLVITE_FROM(u16, 16u, 8u, , 32f, 16s, 8s, 32s, 64f);
  SYLVITE_FROM(f32, 32f, 8u, 16u, , 16s, 8s, 32s, 64f);
  SYLVITE_FROM(s16, 16s, 8u, 16u, 32f, , 8s, 32s, 64f);
  SYLVITE_FROM(s8, 8s, 8u, 16u, 32f, 16s, , 32s, 64f);
  SYLVITE_FROM(s32, 32s, 8u, 16u, 32f, 16s, 8s, , 64f);
  SYLVITE_FROM(f64, 64f, 8u, 16u, 32f, 16s, 8s, 32s, );
  return found;
}

// IPP is given the 15-bit weights that we share with OpenCV. With its own, a u16 can differ by 2.
Run gray_of_u16(int channels) {
  static constexpr std::array kWeights = {9798 / 32768.F, 19235 / 32768.F, 3735 / 32768.F};
  const auto f = channels == 3 ? ippiColorToGray_16u_C3C1R : ippiColorToGray_16u_AC4C1R;
  return [f](const Band& at) {
    return f(at.a, at.a_step, at.dst, at.dst_step, at.pixels, kWeights.data());
  };
}

Run of_pixels(const test::PointwiseJob& job) {
  if (job.is("to_gray") && job.type == Type::u16) return gray_of_u16(job.channels);
  Run found;
  const ChannelList& from = job.options.channels;
  const auto use = [&](auto f) {
    found = [f, order = std::array{from[0], from[1], from[2]}](const Band& at) {
      return ending_with(order.data(), f, at.a, at.a_step, at.dst, at.dst_step, at.pixels);
    };
  };
  const Type type = job.type;
  if (job.is("to_gray")) {
    job.channels == 3 ? with_type(type, use, SYLVITE_IPP_ALL(ippiRGBToGray, C3C1R))
                      : with_type(type, use, SYLVITE_IPP_ALL(ippiRGBToGray, AC4C1R));
  } else if (job.channels == 1) {
    with_type(type, use, SYLVITE_IPP_BUT_S16(ippiGrayToRGB, C1C3R));
  } else if (job.channels > 2) {
    job.channels == 3 ? with_type(type, use, SYLVITE_IPP_ALL(ippiSwapChannels, C3R))
                      : with_type(type, use, SYLVITE_IPP_ALL(ippiSwapChannels, C4C3R));
  }
  return found;
}

Run by_table(const PointwiseCall& call) {
  Run found;
  const auto use = [&](auto f) {
    found = [f, table = AnyPointer{call.images[1].data()},
             bits = 8 * static_cast<int>(size_of(call.job.type))](const Band& at) {
      return f(at.a, at.a_step, at.dst, at.dst_step, at.elements, table, bits);
    };
  };
  with_type(call.job.type, use, ippiLUTPalette_8u_C1R, ippiLUTPalette_16u_C1R);
  return found;
}

// With the options that perf/pointwise_cases.cpp gives each op.
Run run_for(const PointwiseCall& call) {
  const test::PointwiseJob& job = call.job;
  if (job.takes_numbers) return of_number(job);
  if (std::string_view(job.op->name).substr(0, 7) == "bitwise") return of_bytes(job);
  if (job.is("convert")) return conversion(job);
  if (job.is("lookup")) return by_table(call);
  if (job.is("to_gray") || job.is("mix_channels")) return of_pixels(job);
  return of_images(job);
}

void add_pointwise(Workload& workload, const PointwiseCall& call) {
  const Run run = run_for(call);
  if (!run) return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto in_all_bands = [=] {
    in_bands(theirs.height(), [&](int, int top, int rows) {
      const Rows a(call.images[0], top), b(call.images[1], call.job.is("lookup") ? 0 : top),
          dst(theirs, top);
      const auto width = static_cast<int>(theirs.width());
      require_ok(run({{a.data},
                      {b.data},
                      {dst.data},
                      a.step,
                      b.step,
                      dst.step,
                      {width, rows},
                      {width * call.job.channels, rows}}));
    });
  };
  workload.peers.push_back(
      {"ipp", in_all_bands, [=] { require_same_elements(call.ours, theirs); }});
}

const PeerFor<PointwiseCall> kPointwise(add_pointwise);

}  // namespace
}  // namespace sylvite::perf
