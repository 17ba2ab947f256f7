#include "reference/pointwise.h"

#include <cfloat>

#include "descriptors.h"
#include "reference/stored.h"

namespace sylvite::test::reference {

// One element of a result, and all that it may depend on.
class Element {
 public:
  const PointwiseJob& job;
  const std::array<Pixels, 3>& images;
  int64_t pixel;
  int channel;

  double source(int of) const { return images[0][pixel * job.channels + of]; }
  double a() const { return source(channel); }
  double b() const {
    return job.takes_numbers ? job.options.operands[1].numbers()[channel]
                             : images[1][pixel * job.channels + channel];
  }
  // As the five exact ops take it.
  double rounded_b() const {
    return is_float(job.type) ? stored_as(job.type, b()) : std::nearbyint(b());
  }
  double number(int option) const { return job.options.numbers[option][channel]; }
  template <class Enum>
  Enum choice() const {
    return static_cast<Enum>(job.options.choice);
  }

  Expected exactly(double value) const { return {stored_as(job.result, value)}; }
  // `terms` is the sum of its terms' magnitudes.
  Expected roughly(double value, double terms) const {
    const double nearest = stored_as(job.result, value);
    if (!is_float(job.result)) return {nearest, std::isfinite(value) ? 1.0 : 0.0};
    return stored_within(job.result, value, 1e-6 * terms + FLT_TRUE_MIN);
  }
  Expected roughly(double value) const { return roughly(value, std::fabs(value)); }
};

namespace {

Expected extreme(const Element& e, bool least) {
  const double a = e.a(), b = e.rounded_b();
  return e.exactly(std::isnan(a) || std::isnan(b) ? NAN : least ? std::min(a, b) : std::max(a, b));
}

Expected product(const Element& e) {
  const bool is_plain =
      !e.job.takes_numbers && e.job.options.numbers[0].size() == 1 && e.number(0) == 1;
  return is_plain ? e.exactly(e.a() * e.b()) : e.roughly(e.a() * (e.b() * e.number(0)));
}

Expected quotient(const Element& e) {
  return !is_float(e.job.type) && e.b() == 0 ? e.exactly(0)
                                             : e.roughly(e.a() * e.number(0) / e.b());
}

Expected weighted_sum(const Element& e) {
  const double first = e.a() * e.number(0), second = e.b() * e.number(1);
  return e.roughly(first + second + e.number(2),
                   std::fabs(first) + std::fabs(second) + std::fabs(e.number(2)));
}

template <class Combine>
Expected bits(const Element& e) {
  const int64_t all =
      Combine()(static_cast<int64_t>(e.a()),
                e.job.op->inputs[1].name != nullptr ? static_cast<int64_t>(e.b()) : -1);
  const int64_t count = int64_t{1} << 8 * size_of(e.job.type);
  const auto low = static_cast<double>(all & (count - 1));
  return {low > highest(e.job.type) ? low - static_cast<double>(count) : low};
}

Expected comparison(const Element& e) {
  const double a = e.a(), b = e.b();
  const std::array holds = {a == b, a != b, a<b, a <= b, a> b, a >= b};
  return {holds.at(e.job.options.choice) ? 255.0 : 0.0};
}

Expected range_test(const Element& e) {
  for (int channel = 0; channel < e.job.channels; ++channel) {
    const double value = e.source(channel);
    const bool is_within =
        value >= e.job.options.numbers[0][channel] && value <= e.job.options.numbers[1][channel];
    if (!is_within) return {0};
  }
  return {255};
}

Expected thresholded(const Element& e) {
  const double level = e.number(0), value = e.number(1);
  const bool is_above = e.a() > level;
  switch (e.choice<ThresholdKind>()) {
    case ThresholdKind::binary: return e.exactly(is_above ? value : 0);
    case ThresholdKind::binary_inverted: return e.exactly(is_above ? 0 : value);
    case ThresholdKind::truncate:
      return e.exactly(!is_above ? e.a() : is_float(e.job.type) ? level : std::floor(level));
    case ThresholdKind::to_zero: return e.exactly(is_above ? e.a() : 0);
    default: return e.exactly(is_above ? 0 : e.a());
  }
}

Expected converted(const Element& e) {
  bool is_plain = true;
  for (int channel = 0; channel < e.job.channels; ++channel)
    is_plain = is_plain && e.job.options.numbers[0][channel] == 1 &&
               e.job.options.numbers[1][channel] == 0;
  const double scaled = e.a() * e.number(0);
  return is_plain ? e.exactly(e.a())
                  : e.roughly(scaled + e.number(1), std::fabs(scaled) + std::fabs(e.number(1)));
}

Expected length(const Element& e) {
  const double x = std::fabs(e.a()), y = std::fabs(e.b());
  if (e.choice<Norm>() == Norm::l2) return e.roughly(std::sqrt(x * x + y * y));
  return e.exactly(e.choice<Norm>() == Norm::l1 || std::isnan(x + y) ? x + y : std::max(x, y));
}

Expected mixed(const Element& e) {
  const int wanted = e.job.options.channels[e.channel];
  return e.exactly(wanted < 0 ? e.number(0) : e.source(wanted));
}

Expected gray(const Element& e) {
  const bool is_red_first = e.choice<ChannelOrder>() == ChannelOrder::rgb ||
                            e.choice<ChannelOrder>() == ChannelOrder::rgba;
  const double red = e.source(is_red_first ? 0 : 2), green = e.source(1),
               blue = e.source(is_red_first ? 2 : 0);
  if (!is_float(e.job.type))
    return {std::floor((9798 * red + 19235 * green + 3735 * blue + 16384) / 32768)};
  return e.roughly(0.299 * red + 0.587 * green + 0.114 * blue,
                   0.299 * std::fabs(red) + 0.587 * std::fabs(green) + 0.114 * std::fabs(blue));
}

}  // namespace

const std::vector<PointwiseOp>& pointwise_references() {
  namespace ops = detail::ops;
  static const std::vector<PointwiseOp> kOps = {
      {&ops::abs_diff, [](const Element& e) { return e.exactly(std::fabs(e.a() - e.rounded_b())); },
       11689011860187174380U},
      {&ops::add, [](const Element& e) { return e.exactly(e.a() + e.rounded_b()); },
       3939942344717494525U},
      {&ops::subtract, [](const Element& e) { return e.exactly(e.a() - e.rounded_b()); },
       5435852326593093993U},
      {&ops::minimum, [](const Element& e) { return extreme(e, true); }, 5017280241275504977U},
      {&ops::maximum, [](const Element& e) { return extreme(e, false); }, 17182348491957911206U},
      {&ops::multiply, product, 4192647360667301945U},
      {&ops::divide, quotient, 6145174467261839928U},
      {&ops::add_weighted, weighted_sum, 13273240409412671988U},
      {&ops::bitwise_and, bits<std::bit_and<>>, 12422707239831715008U},
      {&ops::bitwise_or, bits<std::bit_or<>>, 13593573108109383122U},
      {&ops::bitwise_xor, bits<std::bit_xor<>>, 7055837266968921838U},
      {&ops::bitwise_not, bits<std::bit_xor<>>, 1694498081640628977U},
      {&ops::compare, comparison, 5480510409936602234U},
      {&ops::in_range, range_test, 961507033338806407U},
      {&ops::select,
       [](const Element& e) { return e.exactly(e.images[2][e.pixel] != 0 ? e.a() : e.b()); },
       2010373306910409354U},
      {&ops::threshold, thresholded, 1907530780211051507U},
      {&ops::convert, converted, 4804786887292338901U},
      {&ops::lookup,
       [](const Element& e) { return e.exactly(e.images[1][static_cast<int64_t>(e.a())]); },
       12233962107832795747U},
      {&ops::magnitude, length, 8601504196233501896U},
      {&ops::mix_channels, mixed, 14208436606084361060U},
      {&ops::to_gray, gray, 9165375508895279173U}};
  return kOps;
}

std::vector<Expected> pointwise(const PointwiseJob& job, const std::array<Pixels, 3>& images) {
  const auto& all = pointwise_references();
  const auto op = std::find_if(all.begin(), all.end(),
                               [&](const PointwiseOp& one) { return one.descriptor == job.op; });
  if (op == all.end()) throw std::runtime_error(job.op->name + std::string(" has no reference"));
  const auto [width, height, channels] = job.result_shape(images[0].shape());
  std::vector<Expected> expected(width * height * channels);
  for (size_t i = 0; i < expected.size(); ++i)
    expected[i] = op->value(
        {job, images, static_cast<int64_t>(i / channels), static_cast<int>(i % channels)});
  return expected;
}

}  // namespace sylvite::test::reference
