// IPP's statistics and integral. Each thread measures a band of rows, and the bands are merged.
#include <cstring>
#include <memory>
#include <numeric>

#include "peers/ipp.h"

namespace sylvite::perf {
namespace {

using test::Statistic;
using Values = std::array<double, 8>;

struct Band {
  AnyPointer src, other, mask;
  int src_step, other_step, mask_step;
  IppiSize pixels, elements;
  int top;
  double selected;  // Pixels.
};

// What a band adds to a statistic. Each sets only the members that it needs.
struct Share {
  std::array<double, 4> sums = {}, squares = {};
  double least = HUGE_VAL, most = -HUGE_VAL;
  IppiPoint least_at = {}, most_at = {};

  // `later` lies below this.
  void add(const Share& later) {
    for (size_t i = 0; i < sums.size(); ++i) {
      sums[i] += later.sums[i];
      squares[i] += later.squares[i];
    }
    if (later.least < least) std::tie(least, least_at) = std::pair(later.least, later.least_at);
    if (later.most > most) std::tie(most, most_at) = std::pair(later.most, later.most_at);
  }
};

using Measure = std::function<IppStatus(const Band&, Share&)>;

// With the other hint, it adds f32 in f32.
template <class Function, class... Arguments>
IppStatus accurately(Function function, Arguments... arguments) {
  return ending_with(ippAlgHintAccurate, function, arguments...);
}

// IPP has no squared norm, and a norm of a difference has one more image.
Measure norm_of(Statistic statistic, const test::StatisticInputs& in) {
  const bool is_l1 = statistic == Statistic::norm_l1 || statistic == Statistic::norm_diff_l1 ||
                     statistic == Statistic::abs_sum;
  const bool is_inf = statistic == Statistic::norm_inf || statistic == Statistic::norm_diff_inf;
  Measure found;
  const auto keep = [&](auto norm_into) {
    found = [=](const Band& band, Share& share) {
      double norm = 0;
      const IppStatus status = norm_into(band, &norm);
      (is_inf  ? share.most
       : is_l1 ? share.sums[0]
               : share.squares[0]) = is_inf || is_l1 ? norm : norm * norm;
      return status;
    };
  };
  const auto plain = [&](auto f) {
    keep([f](const Band& b, double* to) {
      return accurately(f, b.src, b.src_step, b.elements, to);
    });
  };
  const auto masked = [&](auto f) {
    keep([f](const Band& b, double* to) {
      return f(b.src, b.src_step, b.mask, b.mask_step, b.pixels, to);
    });
  };
  const auto of_two = [&](auto f) {
    keep([f](const Band& b, double* to) {
      return accurately(f, b.src, b.src_step, b.other, b.other_step, b.elements, to);
    });
  };
  const auto of_two_masked = [&](auto f) {
    keep([f](const Band& b, double* to) {
      return f(b.src, b.src_step, b.other, b.other_step, b.mask, b.mask_step, b.pixels, to);
    });
  };
  const Type type = in.src.type();
#define SYLVITE_NORM(kind)                                                                        \
  (takes_other(statistic)                                                                         \
       ? (in.mask ? with_type(type, of_two_masked, SYLVITE_IPP_BUT_S16(ippiNormDiff##kind, C1MR)) \
                  : with_type(type, of_two, SYLVITE_IPP_ALL(ippiNormDiff##kind, C1R)))            \
   : in.mask ? with_type(type, masked, SYLVITE_IPP_BUT_S16(ippiNorm##kind, C1MR))                 \
             : with_type(type, plain, SYLVITE_IPP_ALL(ippiNorm##kind, C1R)))
  is_inf ? SYLVITE_NORM(_Inf) : is_l1 ? SYLVITE_NORM(_L1) : SYLVITE_NORM(_L2);
  return found;
}

Measure sums_of(Statistic statistic, const ImageView& src) {
  Measure found;
  const auto use = [&](auto f) {
    found = [=](const Band& b, Share& share) {
      const IppStatus status = accurately(f, b.src, b.src_step, b.pixels, share.sums.data());
      for (size_t i = 0; i < share.sums.size(); ++i)
        share.squares[i] = share.sums[i] * share.sums[i];
      return status;
    };
  };
#define SYLVITE_SUMS(rest)                                                                  \
  (statistic == Statistic::sum ? with_type(src.type(), use, SYLVITE_IPP_ALL(ippiSum, rest)) \
   : statistic == Statistic::abs_sum                                                        \
       ? with_type(src.type(), use, SYLVITE_IPP_ALL(ippiNorm_L1, rest))                     \
       : with_type(src.type(), use, SYLVITE_IPP_ALL(ippiNorm_L2, rest)))
  if (src.channels() == 1) SYLVITE_SUMS(C1R);
  if (src.channels() == 3) SYLVITE_SUMS(C3R);
  if (src.channels() == 4) SYLVITE_SUMS(C4R);
  return found;
}

// It has no sum under a mask. A mean is the same work, and users multiply by the count.
Measure masked_sum_of(Type type) {
  Measure found;
  const auto use = [&](auto f) {
    found = [f](const Band& b, Share& share) {
      const IppStatus status =
          f(b.src, b.src_step, b.mask, b.mask_step, b.pixels, share.sums.data());
      share.sums[0] *= b.selected;
      return status;
    };
  };
  with_type(type, use, SYLVITE_IPP_BUT_S16(ippiMean, C1MR));
  return found;
}

// Hands `use` one function of a pair, as a call that takes a band and then the results' places.
template <class Use>
auto with_band(const Use& use) {
  return [&](auto f) {
    use([f](const Band& b, auto... to) {
      if constexpr (std::is_invocable_v<decltype(f), AnyPointer, int, IppiSize, decltype(to)...>) {
        return f(b.src, b.src_step, b.pixels, to...);
      } else {
        return f(b.src, b.src_step, b.mask, b.mask_step, b.pixels, to...);
      }
    });
  };
}

Measure moments_of(const test::StatisticInputs& in) {
  Measure found;
  const auto use = [&](auto call) {
    found = [call](const Band& band, Share& share) {
      double mean = 0, deviation = 0;
      const IppStatus status = call(band, &mean, &deviation);
      share.sums[0] = mean * band.selected;
      share.squares[0] = (deviation * deviation + mean * mean) * band.selected;
      return status;
    };
  };
  in.mask ? with_type(in.src.type(), with_band(use), SYLVITE_IPP_BUT_S16(ippiMean_StdDev, C1MR))
          : with_type(in.src.type(), with_band(use), SYLVITE_IPP_BUT_S16(ippiMean_StdDev, C1R));
  return found;
}

Measure places_of(const test::StatisticInputs& in) {
  Measure found;
  const auto use = [&](auto call) {
    found = [call](const Band& band, Share& share) {
      if (band.selected == 0) return ippStsNoErr;
      float least = 0, most = 0;
      const IppStatus status = call(band, &least, &most, &share.least_at, &share.most_at);
      std::tie(share.least, share.most) = std::pair(least, most);
      share.least_at.y += band.top;
      share.most_at.y += band.top;
      return status;
    };
  };
  in.mask ? with_type(in.src.type(), with_band(use), SYLVITE_IPP_BUT_S16(ippiMinMaxIndx, C1MR))
          : with_type(in.src.type(), with_band(use), SYLVITE_IPP_BUT_S16(ippiMinMaxIndx, C1R));
  return found;
}

template <class T>
Measure extremes_by(IppStatus (*function)(const T*, int, IppiSize, T*, T*)) {
  return [function](const Band& band, Share& share) {
    T least = 0, most = 0;
    const IppStatus status = function(band.src, band.src_step, band.elements, &least, &most);
    std::tie(share.least, share.most) = std::pair(least, most);
    return status;
  };
}

Measure count_of(Type type) {
  Measure found;
  const auto use = [&](auto f) {
    found = [f](const Band& band, Share& share) {
      int zeros = 0;
      const IppStatus status = f(band.src, band.src_step, band.pixels, &zeros, 0, 0);
      share.sums[0] = band.selected - zeros;
      return status;
    };
  };
  with_type(type, use, ippiCountInRange_8u_C1R, nullptr, ippiCountInRange_32f_C1R);
  return found;
}

// Empty where IPP has no such call. Under a mask, it has them for one channel at a time.
Measure measure_for(Statistic statistic, const test::StatisticInputs& in) {
  const Type type = in.src.type();
  if (in.src.channels() > 1 && (in.mask || statistic == Statistic::mean_std_dev)) return {};
  Measure found;
  switch (statistic) {
    case Statistic::sum: return in.mask ? masked_sum_of(type) : sums_of(statistic, in.src);
    case Statistic::abs_sum:
    case Statistic::sqr_sum: return in.mask ? norm_of(statistic, in) : sums_of(statistic, in.src);
    case Statistic::min_max:
      if (in.mask) return places_of(in);
      with_type(type, [&](auto f) { found = extremes_by(f); }, SYLVITE_IPP_ALL(ippiMinMax, C1R));
      return found;
    case Statistic::min_max_loc: return places_of(in);
    case Statistic::count_non_zero: return in.mask ? found : count_of(type);
    case Statistic::mean_std_dev: return moments_of(in);
    default: return norm_of(statistic, in);
  }
}

Values values_of(Statistic statistic, const Share& all, double selected) {
  const auto at = [](int place) { return static_cast<double>(place); };
  const double mean = all.sums[0] / selected;
  switch (statistic) {
    case Statistic::sqr_sum:
      return {all.squares[0], all.squares[1], all.squares[2], all.squares[3]};
    case Statistic::norm_inf:
    case Statistic::norm_diff_inf: return {all.most};
    case Statistic::norm_l2:
    case Statistic::norm_diff_l2: return {std::sqrt(all.squares[0])};
    case Statistic::min_max:
    case Statistic::min_max_loc:
      return {all.least,          all.most,          at(all.least_at.x),
              at(all.least_at.y), at(all.most_at.x), at(all.most_at.y)};
    case Statistic::mean_std_dev: return {mean, std::sqrt(all.squares[0] / selected - mean * mean)};
    default: return {all.sums[0], all.sums[1], all.sums[2], all.sums[3]};
  }
}

// How many pixels are selected above each row, and in all.
std::vector<double> selected_above(const test::StatisticInputs& in) {
  std::vector<double> counts = {0};
  const int64_t width = in.src.width();
  for (int y = 0; y < in.src.height(); ++y) {
    const uint8_t* row = in.mask ? Rows(*in.mask, y).data : nullptr;
    const int64_t left_out = in.mask ? std::count(row, row + width, 0) : 0;
    counts.push_back(counts.back() + static_cast<double>(width - left_out));
  }
  return counts;
}

void add_statistic(Workload& workload, const StatisticCall& call) {
  const test::StatisticInputs& in = call.inputs;
  const Measure measure = measure_for(call.statistic, in);
  if (!measure) return;
  const auto theirs = std::make_shared<Values>();
  const auto shares = std::make_shared<std::vector<Share>>(kMostBands);
  const auto run = [=, above = selected_above(in)] {
    const auto width = static_cast<int>(in.src.width());
    const int bands = in_bands(in.src.height(), [&](int number, int top, int rows) {
      const Rows src(in.src, top), other(in.other, top), mask(in.mask.value_or(ImageView()), top);
      const IppiSize elements = {width * static_cast<int>(in.src.channels()), rows};
      require_ok(measure({{src.data},
                          {other.data},
                          {mask.data},
                          src.step,
                          other.step,
                          mask.step,
                          {width, rows},
                          elements,
                          top,
                          above[top + rows] - above[top]},
                         shares->at(number) = {}));
    });
    for (int number = 1; number < bands; ++number) shares->front().add(shares->at(number));
    *theirs = values_of(call.statistic, shares->front(), above.back());
  };
  const double slack = in.src.type() == Type::f32 && call.statistic == Statistic::sum ? 100 : 1e-4;
  const auto check = [=] {
    const test::Pixels values = download(call.ours);
    for (int i = 0; i < values.size(); ++i) require_close(values[i], theirs->at(i), 1e-4, slack);
  };
  workload.peers.push_back({"ipp", run, check});
}

// It has one thread, and its s32 wraps as our u32 does.
void add_integral(Workload& workload, const IntegralCall& call) {
  if (call.ours.type() == Type::f64) return;
  const MutableImageView theirs = workload.allocate_like(call.ours);
  const auto run = [=, from = Rows(call.src, 0), to = Rows(theirs, 0)] {
    require_ok(ippiIntegral_8u32s_C1R(from.data, from.step, to.as<Ipp32s>(), to.step,
                                      size_of_image(call.src), 0));
  };
  workload.peers.push_back({"ipp", run, [=] { require_close(call.ours, theirs, 0); }});
}

const PeerFor<StatisticCall> kStatistics(add_statistic);
const PeerFor<IntegralCall> kIntegral(add_integral);

}  // namespace
}  // namespace sylvite::perf
