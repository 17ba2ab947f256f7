#include "generators/ops/pointwise.h"

#include "fused_schedule.h"
#include "inputs/pointwise.h"
#include "paths/pixel.h"
#include "shells/shell.h"
#include "shells/types.h"

namespace sylvite::gen {
namespace {

class PointwiseShell : public Shell<PointwiseShell, PointwiseInputs> {
 public:
  Parameter<std::string> op{"op", ""};
  Parameter<bool> number{"number", false};  // Whether `operand` stands for the image `b`.
  Choice<detail::Pixel> pixel{"pixel"};
  Parameter<int> mixed{"mixed", 0};  // The channels that mix_channels makes.
  Choice<ChannelOrder> order{"order"};
  Choice<sylvite::Type> result{"result"};  // Of the ops that let the caller choose.
  FusedSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  void configure() {
    in.a.set_type(type);
    in.b.set_type(op.value() == "lookup" ? halide_type(result) : type);
    in.dst.set_type(UInt(8));  // The nest stores the type that the op gives.
  }

  Func define(const Lowering& lowering) {
    const int with_alpha = order == ChannelOrder::rgba || order == ChannelOrder::bgra ? 4 : 3;
    const int fixed = op.value() == "to_gray" ? with_alpha : channels_of(pixel.value());
    const Image a = image_in(in.a, fixed > 0 ? Expr(fixed) : Expr(in.channels));
    Func output = stand_in_output();
    const Image image = chosen(a);
    Fusion fusion{{{image, output.name()}}};
    fusion.width = fixed > 0 ? a.extent().width : a.extent().row_length;
    fusion.height = a.extent().height;
    fusion.may_be_in_place =
        image.type().bits() == a.type().bits() && image.fixed_channels() == a.fixed_channels();
    Code code;
    schedule_for_device.write(code, fusion, lowering.target());
    schedule_for_device.finish(code, {fusion}, {"a", "b", "mask", output.name()}, lowering);
    return output;
  }

 private:
  Reals numbers(int option) const {
    return {in.numbers.begin() + ptrdiff_t{4} * option,
            in.numbers.begin() + ptrdiff_t{4} * (option + 1)};
  }

  Image chosen(const Image& a) {
    const Second b = number ? Second{{}, {in.operand.begin(), in.operand.end()}}
                            : Second{loaded(in.b, a.extent(), arithmetic())};
    const Expr choice = in.choices[0];
    const std::map<std::string, std::function<Image()>> all = {
        {"add", [&] { return add(a, b); }},
        {"subtract", [&] { return subtract(a, b); }},
        {"abs_diff", [&] { return abs_diff(a, b); }},
        {"minimum", [&] { return minimum(a, b); }},
        {"maximum", [&] { return maximum(a, b); }},
        {"multiply", [&] { return multiply(a, b, numbers(0)); }},
        {"divide", [&] { return divide(a, b, numbers(0)); }},
        {"add_weighted", [&] { return add_weighted(a, numbers(0), b, numbers(1), numbers(2)); }},
        {"bitwise_and", [&] { return bitwise_and(a, b); }},
        {"bitwise_or", [&] { return bitwise_or(a, b); }},
        {"bitwise_xor", [&] { return bitwise_xor(a, b); }},
        {"bitwise_not", [&] { return bitwise_not(a); }},
        {"compare", [&] { return compare(a, b, choice); }},
        {"in_range", [&] { return in_range(a, numbers(0), numbers(1)); }},
        {"select", [&] { return select_by(image_in(in.mask), a, b); }},
        {"threshold", [&] { return threshold(a, numbers(0)[0], choice, numbers(1)); }},
        {"above_mean", [&] { return above_mean(a, b.image, numbers(0)[0], choice != 0); }},
        {"convert", [&] { return convert(a, halide_type(result), numbers(0), numbers(1)); }},
        {"lookup", [&] { return lookup(a, in.b); }},
        {"magnitude", [&] { return magnitude(a, b.image, choice, halide_type(result)); }},
        {"mix_channels",
         [&] {
           return mix_channels(a, {in.choices.begin(), in.choices.begin() + mixed}, numbers(0));
         }},
        {"to_gray", [&] { return to_gray(a, order); }}};
    return all.at(op)();
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::PointwiseShell, pointwise)
