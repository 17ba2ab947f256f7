// NPP's pointwise ops, with the options that perf/pointwise_cases.cpp gives each. It has no select,
// range, two-level threshold, weighted sum or scaled conversion, and its minimum works in place.
#include "peers/npp.h"

namespace sylvite::perf::npp {
namespace {

constexpr int kGreater = 4;

// The same memory, as one channel of this type.
ImageView flattened(const ImageView& view, Type type) {
  const int64_t width = view.width() * view.channels() * size_of(view.type()) / size_of(type);
  return {view.data(), type, {width, view.height(), 1, view.row_bytes(), view.device()}};
}

void add_by_elements(Workload& workload, const PointwiseCall& wanted, const ImageView& theirs,
                     const std::function<void()>& check) {
  const test::PointwiseJob& job = wanted.job;
  const Type type = std::string_view(job.op->name).substr(0, 7) == "bitwise" ? Type::u8 : job.type;
  const ImageView a = flattened(wanted.images[0], type), b = wanted.images[1];
  const auto offer = [&](const char* op, const std::string& name, const auto&... arguments) {
    if (job.is(op)) add(workload, name, check, arguments...);
  };
  const std::string form = pixels_of(a);
  if (job.takes_numbers) {
    if (job.type != Type::u8) return;
    const auto number = static_cast<uint8_t>(job.options.operands[1].numbers()[0]);
    offer("add", "AddC" + form + "Sfs", a, number, theirs, sides(a), 0);
    offer("compare", "CompareC" + form, a, number, theirs, sides(a), kGreater);
    return;
  }
  // NPP subtracts its first image from its second, and divides the second by the first.
  if (job.type == Type::f32) {
    for (const auto& [op, name] :
         {std::pair("add", "Add"), {"subtract", "Sub"}, {"multiply", "Mul"}, {"divide", "Div"}})
      offer(op, name + form, b, a, theirs, sides(a));
  } else {
    offer("add", "Add" + form + "Sfs", b, a, theirs, sides(a), 0);
    offer("subtract", "Sub" + form + "Sfs", b, a, theirs, sides(a), 0);
  }
  for (const auto& [op, name] : {std::pair("multiply", "MulScale"),
                                 {"abs_diff", "AbsDiff"},
                                 {"bitwise_and", "And"},
                                 {"bitwise_or", "Or"},
                                 {"bitwise_xor", "Xor"}})
    offer(op, name + form, a, b, theirs, sides(a));
  offer("bitwise_not", "Not" + form, a, theirs, sides(a));
  offer("compare", "Compare" + form, a, b, theirs, sides(a), kGreater);
  offer("lookup", "LUTPalette" + form, a, theirs, sides(a), b.data(),
        8 * static_cast<int>(size_of(type)));
}

void add_pointwise(Workload& workload, const PointwiseCall& wanted) {
  const test::PointwiseJob& job = wanted.job;
  const ImageView src = wanted.images[0], theirs = workload.allocate_like(wanted.ours);
  const auto check = [=, ours = wanted.ours] { require_same_elements(ours, theirs); };
  const ChannelList& from = job.options.channels;
  if (job.is("to_gray")) {
    // For integers, the 15-bit weights that we share with OpenCV.
    const auto weights = job.type == Type::f32
                             ? std::array{0.299F, 0.587F, 0.114F}
                             : std::array{9798 / 32768.F, 19235 / 32768.F, 3735 / 32768.F};
    add(workload, "ColorToGray" + type_of(src) + (job.channels == 3 ? "_C3C1R" : "_AC4C1R"), check,
        src, theirs, sides(src), weights);
  } else if (job.is("mix_channels") && job.channels == 1) {
    add(workload, "Dup" + type_of(src) + "_C1C3R", check, src, theirs, sides(src));
  } else if (job.is("mix_channels") && job.channels == 3) {
    add(workload, "SwapChannels" + pixels_of(src), check, src, theirs, sides(src),
        std::array<int, 3>{from[0], from[1], from[2]});
  } else {
    add_by_elements(workload, wanted, theirs, check);
  }
}

const PeerFor<PointwiseCall> kPointwise(add_pointwise);

}  // namespace
}  // namespace sylvite::perf::npp
