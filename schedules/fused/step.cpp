#include "schedules/fused/step.h"

#include "schedules/fused/shared_work.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Beyond this many cells, a window's rows are a loop, or it would take too long to compile.
constexpr int kMostSpelledOut = 49;

class FindReads : public IRGraphVisitor {
 public:
  bool found = false;

 protected:
  using IRGraphVisitor::visit;
  void visit(const Call* call) override {
    found = found || call->call_type == Call::Image;
    IRGraphVisitor::visit(call);
  }
};

// Whether it is made of literals alone.
bool is_literal(const Expr& number) {
  struct FindUnknowns : FindReads {
    using FindReads::visit;
    void visit(const Variable* variable) override {
      found = found || bound.count(variable->name) == 0;
    }
    void visit(const Load*) override { found = true; }
    void visit(const Let* let) override {
      bound.insert(let->name);
      IRGraphVisitor::visit(let);
    }
    std::set<std::string> bound;
  } unknowns;
  number.accept(&unknowns);
  return !unknowns.found;
}

Exprs numbers_of(const Image& stage) {
  if (const auto* formula = stage.as<Pointwise>()) return formula->coefficients;
  if (const auto* gather = stage.as<Gather>()) {
    Exprs numbers = gather->border;
    numbers.insert(numbers.end(), gather->coefficients.begin(), gather->coefficients.end());
    return numbers;
  }
  return stage.as<Uniform>() != nullptr ? stage.as<Uniform>()->numbers : Exprs();
}

bool are_all_equal(const Exprs& numbers) {
  return std::all_of(numbers.begin(), numbers.end(),
                     [&](const Expr& number) { return graph_equal(number, numbers.front()); });
}

Expr number_at(const Expr& element, const Image& stage, const Exprs& numbers) {
  const Expr& channels = stage.extent().channels;
  return mux(element - pixel_of(element, channels) * channels, numbers);
}

Expr plus(const Expr& total, const Expr& term) {
  if (!total.defined()) return term;
  return term.type().is_float() ? strict(total, Call::strict_add, term) : total + term;
}

int constant_in(const Expr& number) {
  return static_cast<int>(as_const_int(number).value_or(0));
}

}  // namespace

void Constants::work_out(Code& code, const Fusion& fusion, bool from_memory) {
  for (const Image& stage : fusion.stages()) {
    if (!fusion.buffer_of(stage).empty()) continue;
    for (const Expr& number : numbers_of(stage)) {
      FindReads reads;
      number.accept(&reads);
      if (reads.found == from_memory && names_.count(number) == 0)
        names_[number] = code.let(number);
    }
  }
}

void Constants::repeat_literals(Code& code) {
  for (auto& [number, name] : names_) {
    if (is_literal(number)) name = code.let(number);
  }
}

void Constants::lay_out_cycles(Code& code, const Fusion& fusion, int lanes) {
  Expr has_three = const_false();
  for (const Image& stage : fusion.stages()) {
    if (!cycles(stage)) continue;
    Exprs numbers;
    for (const Expr& number : numbers_of(stage)) numbers.push_back(names_.at(number));
    const int repeats = lanes / kChannelCycle + 2;
    const Array all = code.allocate(stage.type(), repeats * kChannelCycle, MemoryType::Stack);
    const auto by_channel = [&] {
      code.loop("element", kChannelCycle, [&](const Expr& element) {
        const Expr number = code.let(number_at(element, stage, numbers));
        for (int i = 0; i < repeats; ++i) code.add(all.store(i * kChannelCycle + element, number));
      });
    };
    // A small call would spend a third of its time on single stores.
    Expr are_equal = const_true();
    for (const Expr& number : numbers)
      are_equal = are_equal && bits_of(number) == bits_of(numbers[0]);
    const auto by_vectors = [&] {
      code.add(all.store(0, each_repeated(numbers[0], lanes)));
      code.add(all.store(lanes, each_repeated(numbers[0], 4)));  // A load may start at any channel.
    };
    code.when(are_equal, by_vectors, by_channel);
    cycles_[stage] = all;
    are_alike_ = are_alike_.defined() ? are_alike_ && are_equal : are_equal;
    has_three =
        has_three || (stage.extent().channels == 3 && (bits_of(numbers[0]) != bits_of(numbers[1]) ||
                                                       bits_of(numbers[0]) != bits_of(numbers[2])));
  }
  third_ = code.let(cast<uint32_t>(has_three) * 0x55555556);
  if (are_alike_.defined()) are_alike_ = code.let(are_alike_);
}

Constants Constants::when_alike() const {
  Constants alike = *this;
  alike.are_known_alike_ = true;
  return alike;
}

Expr Constants::cycle_at(const Image& stage, const Expr& element, int lanes) const {
  if (cycles_.count(stage) == 0) return {};
  if (are_known_alike_) return each_repeated(names_.at(numbers_of(stage)[0]), lanes);
  // The element modulo 3, which is exact below 2^31.
  const Expr channel = cast<uint64_t>(cast<uint32_t>(element) * third_) * 3 >> 32;
  return cycles_.at(stage).load(cast<int64_t>(channel), lanes);
}

bool cycles(const Image& stage) {
  return stage.as<Uniform>() != nullptr && !is_const(stage.extent().channels) &&
         !are_all_equal(numbers_of(stage));
}

bool cycles_through_channels(const Fusion& fusion) {
  const std::vector<Image> stages = fusion.stages();
  return std::any_of(stages.begin(), stages.end(), cycles);
}

bool is_lookup(const Image& stage) {
  const auto* kind = stage.as<Pointwise>();
  if (kind == nullptr || stage.inputs().size() != 1 || !kind->coefficients.empty()) return false;
  const Expr value = kind->formula({make_zero(stage.inputs()[0].type())});
  return value.as<Call>() != nullptr && value.as<Call>()->call_type == Call::Image;
}

Expr Step::elements(const Image& stage) {
  const Value& value = value_of(stage);
  const int channels = stage.fixed_channels();
  if (value.is_planar) return interleaved(value.planes);
  return rearranged(value.interleaved.elements, pixels_ * channels,
                    [&](int i) { return i / channels * value.interleaved.stride + i % channels; });
}

Expr Step::plane(const Image& stage, int channel) {
  const Value& value = value_of(stage);
  if (!value.planes.empty()) return value.planes[channel];
  return value.interleaved.stride == 1 ? value.interleaved.elements
                                       : plane_of(value.interleaved, channel);
}

Expr Step::plane_of(const Pixels& pixels, int channel) {
  return rearranged(pixels.elements, pixels_, [&](int i) { return i * pixels.stride + channel; });
}

// Left without a name, so that NEON's interleaving stores can be matched.
Expr Step::interleaved(const Exprs& planes) {
  return Shuffle::make_interleave(planes);
}

Expr Step::looked_up(const Expr& indexes, const std::function<Expr(const Expr&)>& entry) {
  return in_each_lane(indexes.type().lanes(), {indexes},
                      [&](const Exprs& index) { return Exprs{entry(index[0])}; })[0];
}

Step::Value& Step::value_of(const Image& stage) {
  if (const auto known = values_.find(stage); known != values_.end()) return known->second;
  const Expr ready = recalled(stage);
  return values_[stage] =
             ready.defined() ? Value{{code_.let(ready), stage.fixed_channels()}} : computed(stage);
}

Step::Value Step::computed(const Image& stage) {
  const auto as_it_lies = [&](const Expr& all) {
    return Value{{code_.let(all), stage.fixed_channels()}};
  };
  if (stage.as<Uniform>() != nullptr) return of_uniform(stage);
  if (stage.as<Pointwise>() != nullptr) return of_pointwise(stage);
  if (stage.as<Pixelwise>() != nullptr) return of_pixelwise(stage);
  if (stage.as<Stencil>() != nullptr) return as_it_lies(of_windows(stage));
  if (const auto* moved = stage.as<Shift>())
    return as_it_lies(neighbours(stage, moved->x, moved->y));
  if (const auto* along = stage.as<Coordinate>())
    return {{}, {along->is_row ? y_ : counting_from(x_, pixels_)}, true};
  if (stage.as<Gather>() == nullptr) return {{}, scaled(stage), true};
  Exprs guides;
  for (const Image& guide : fusion_.operands_of(stage)) guides.push_back(plane(guide, 0));
  return {gathered(stage, guides)};
}

// Its planes are scalars.
Step::Value Step::of_uniform(const Image& stage) {
  Exprs numbers;
  for (const Expr& number : numbers_of(stage)) numbers.push_back(constants_(number));
  const Expr& channels = stage.extent().channels;
  const int count = stage.fixed_channels();
  if (is_const(channels)) numbers.resize(count);
  if (are_all_equal(numbers)) return {{each_repeated(numbers[0], pixels_ * count), count}, numbers};
  if (const Expr laid_out = constants_.cycle_at(stage, x_, pixels_); laid_out.defined())
    return {{laid_out, count}, numbers};
  Exprs cycle = numbers;
  if (!is_const(channels)) {
    cycle.clear();
    for (int i = 0; i < std::min(pixels_, kChannelCycle); ++i)
      cycle.push_back(number_at(pixels_ == 1 ? x_ : i, stage, numbers));
  }
  const Expr all = rearranged(code_.let(Shuffle::make_concat(cycle)), pixels_ * count,
                              [&](int i) { return i % static_cast<int>(cycle.size()); });
  return {{code_.let(all), count}, numbers};
}

// Channels stay as the inputs have them, so that none is moved twice.
Step::Value Step::of_pointwise(const Image& stage) {
  const Pointwise& kind = *stage.as<Pointwise>();
  const auto apply = [&](int lanes, const std::function<Expr(const Image&)>& operand_of) {
    Exprs operands;
    for (const Image& input : stage.inputs()) operands.push_back(operand_of(input));
    for (const Expr& coefficient : kind.coefficients) operands.push_back(constants_(coefficient));
    if (is_lookup(stage))
      return code_.let(
          looked_up(operands[0], [&](const Expr& index) { return kind.formula({index}); }));
    const auto formula = [&](const Exprs& values) { return Exprs{kind.formula(values)}; };
    return code_.let(in_each_lane(lanes, operands, formula)[0]);
  };
  const int channels = stage.fixed_channels();
  const bool is_planar =
      std::all_of(stage.inputs().begin(), stage.inputs().end(), [&](const Image& input) {
        return input.as<Uniform>() != nullptr || value_of(input).is_planar;
      });
  if (!is_planar)
    return {{apply(pixels_ * channels, [&](const Image& in) { return elements(in); }), channels}};
  Value value{{}, {}, true};
  for (int channel = 0; channel < channels; ++channel)
    value.planes.push_back(apply(pixels_, [&](const Image& in) { return plane(in, channel); }));
  return value;
}

Step::Value Step::of_pixelwise(const Image& stage) {
  if (!stage.as<Pixelwise>()->picks.empty() && !value_of(stage.inputs()[0]).is_planar) {
    if (const Expr all = picked(stage); all.defined())
      return {{code_.let(all), stage.fixed_channels()}};
  }
  const auto formula = [&](const Exprs& values) {
    std::vector<Pixelwise::Pixel> pixels;
    auto next = values.begin();
    for (const Image& input : stage.inputs()) {
      pixels.emplace_back(next, next + input.fixed_channels());
      next += input.fixed_channels();
    }
    return stage.as<Pixelwise>()->formula(pixels);
  };
  const auto applied = [&](int lanes, const std::function<Exprs(const Image&)>& planes_of) {
    Exprs operands;
    for (const Image& input : stage.inputs()) {
      for (const Expr& one : planes_of(input)) operands.push_back(one);
    }
    return in_each_lane(lanes, operands, formula);
  };
  Value value{{}, {}, true};
  // Even and odd pixels are worked out apart, and so share the work on their samples.
  const Image& last = stage.inputs().back();
  if (last.as<Subsampled>() != nullptr && !alternate_samples(last, 0).empty()) {
    const auto half = [&](int odd) {
      return applied(pixels_ / 2, [&](const Image& input) { return alternate_planes(input, odd); });
    };
    const Exprs even = half(0), odd = half(1);
    for (size_t i = 0; i < even.size(); ++i)
      value.planes.push_back(code_.let(Shuffle::make_interleave({even[i], odd[i]})));
    return value;
  }
  const auto all_planes = [&](const Image& input) {
    Exprs planes;
    for (int channel = 0; channel < input.fixed_channels(); ++channel)
      planes.push_back(plane(input, channel));
    return planes;
  };
  for (const Expr& one : applied(pixels_, all_planes)) value.planes.push_back(code_.let(one));
  return value;
}

// Of u8, as every stage beside a subsampled one is.
Exprs Step::alternate_planes(const Image& stage, int odd) {
  Exprs planes = stage.as<Subsampled>() != nullptr ? alternate_samples(stage, odd) : Exprs();
  for (auto channel = static_cast<int>(planes.size()); channel < stage.fixed_channels();
       ++channel) {
    const Expr pairs = code_.let(as_elements(16, plane(stage, channel)));
    planes.push_back(cast(UInt(8, pixels_ / 2), pairs >> 8 * odd));
  }
  return planes;
}

Expr Step::of_windows(const Image& stage) {
  return stage.as<Stencil>()->formula ? formula_of_window(stage) : sum_of_window(stage);
}

Expr Step::formula_of_window(const Image& stage) {
  const Stencil& kind = *stage.as<Stencil>();
  const int width = constant_in(kind.window.width), height = constant_in(kind.window.height);
  Exprs cells(static_cast<size_t>(width) * height);
  for (int i = 0; i < width * height; ++i)
    cells[i] = neighbours(stage, i % width - width / 2, i / width - height / 2);
  return together_in_each_lane(code_, pixels_ * stage.fixed_channels(), cells,
                               [&](const Exprs& values) { return Exprs{kind.formula(values)}; })[0];
}

// Each row has a sum of its own, so that no f32 term passes through more than two sides of
// additions.
Expr Step::sum_of_window(const Image& stage) {
  const Stencil& kind = *stage.as<Stencil>();
  const int width = constant_in(kind.window.width), height = constant_in(kind.window.height);
  const int lanes = pixels_ * stage.fixed_channels();
  const auto sum_of_row = [&](const Expr& row) {
    Exprs cells;
    for (int column = 0; column < width; ++column)
      cells.push_back(neighbours(stage, column - width / 2, row - height / 2));
    return in_each_lane(lanes, cells, [&](const Exprs& values) {
      Expr total;
      for (int column = 0; column < width; ++column)
        total = plus(total, kind.term(values[column], column, row));
      return Exprs{total};
    })[0];
  };
  Expr total;
  if (width * height <= kMostSpelledOut) {
    for (int row = 0; row < height; ++row) total = plus(total, sum_of_row(row));
    return total;
  }
  const Array sums = code_.allocate(stage.type(), lanes);
  code_.add(sums.store(0, make_zero(stage.type().with_lanes(lanes))));
  code_.loop("window_row", height, [&](const Expr& row) {
    code_.add(sums.store(0, plus(sums.load(0, lanes), sum_of_row(row))));
  });
  return sums.load(0, lanes);
}

}  // namespace sylvite::gen
