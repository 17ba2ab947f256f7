// The graph, and the parts of <sylvite/pipeline.h> that are not ops.
#include "compiler/graph.h"

#include <regex>

#include "compiler/op_call.h"
#include "shells/types.h"

namespace sylvite::pipeline {
namespace {

using Kind = detail::PipelineSlot::Kind;

// The keywords of C++ and of Python, and the generated functions' own arguments.
bool is_reserved(const std::string& name) {
  static const std::string kWords =
      " alignas alignof and and_eq as asm assert async auto await bitand bitor bool break case "
      "catch char"
      " class compl concept const const_cast consteval constexpr constinit context continue "
      "decltype def"
      " default del delete do double elif else enum except explicit export extern false False "
      "finally float"
      " for friend from global goto if import in inline int is lambda long mutable namespace new "
      "noexcept"
      " None nonlocal not not_eq nullptr operator or or_eq out pass private protected public raise "
      "register"
      " requires return short signed sizeof static stream struct switch template this threads "
      "throw true"
      " True try typedef typeid typename union unsigned using virtual void volatile while with xor "
      "xor_eq yield ";
  return kWords.find(" " + name + " ") != std::string::npos;
}

}  // namespace

int Graph::add_slot(const detail::PipelineSlot& plain, const std::string& name,
                    const Origin& origin) {
  const auto index = static_cast<int>(slots.size());
  if (index == detail::kMostSlots) {
    throw Mistake(origin.where, origin.op + ": a pipeline may have " + std::to_string(index) +
                                    " arguments, statistics and cuts in all");
  }
  Slot slot{plain, name, origin};
  if (plain.kind == Kind::number) {
    slot.number = Halide::Param<double>(kernel_name_of(index));
  } else {
    slot.buffer = Halide::ImageParam(gen::halide_type(plain.type), 2, kernel_name_of(index));
  }
  slots.push_back(slot);
  return index;
}

void Graph::add_argument(int slot, const std::string& name, const Where& where) {
  const std::string start = "the name '" + name + "' ";
  if (!std::regex_match(name, std::regex("[A-Za-z][A-Za-z0-9_]*")))
    throw Mistake(where, start + "must be a letter and then letters, digits or _");
  if (is_reserved(name))
    throw Mistake(where, start + "is reserved in C++, in Python or by Sylvite");
  for (const int earlier : arguments) {
    if (slots[earlier].name == name)
      throw Mistake(
          where, start + "was already given at " + Mistake::place_of(slots[earlier].origin.where));
  }
  slots[slot].name = name;
  arguments.push_back(slot);
}

Image Graph::load(int slot) {
  return image_of(gen::loaded(slots[slot].buffer, slots[slot].plain.count, arithmetic), slot,
                  slots[slot].origin);
}

gen::Extent Graph::extent_of(int slot) const {
  return gen::loaded(slots[slot].buffer, slots[slot].plain.count, arithmetic).extent();
}

Image Graph::image_of(const gen::Image& stage, int sized_like, const Origin& origin) {
  const std::function<void(const gen::Image&)> record = [&](const gen::Image& one) {
    if (made.count(one) > 0) return;
    for (const gen::Image& input : one.inputs()) record(input);
    made.emplace(one, Made{origin, sized_like, made.size()});
  };
  record(stage);
  return Image(std::make_shared<ImageNode>(ImageNode{this, stage, sized_like}));
}

int Graph::size_root(int slot) const {
  for (const detail::SameSize& pair : same_sizes) {
    if (pair.slot == slot) return size_root(pair.model);
  }
  return slot;
}

void Graph::require_same_size(int slot, int model) {
  const int a = size_root(slot), b = size_root(model);
  if (a != b) same_sizes.push_back({std::max(a, b), std::min(a, b)});
}

Type Image::type() const {
  return gen::public_type(OpCall("type", {"(unknown)", 0}, "the image", *this).stage().type());
}

int Image::channels() const {
  return OpCall("channels", {"(unknown)", 0}, "the image", *this).stage().fixed_channels();
}

Number operator+(const Number& a, const Number& b) {
  return Number(strict_float(a.value() + b.value()));
}

Number operator-(const Number& a, const Number& b) {
  return Number(strict_float(a.value() - b.value()));
}

Number operator*(const Number& a, const Number& b) {
  return Number(strict_float(a.value() * b.value()));
}

Number operator/(const Number& a, const Number& b) {
  return Number(strict_float(a.value() / b.value()));
}

Number operator-(const Number& a) {
  return a * -1;
}

int Statistic::size() const {
  return node_->graph->slots[node_->slot].plain.count;
}

Number Statistic::at(int index, Where where) const {
  const Slot& slot = node_->graph->slots[node_->slot];
  if (index >= 0 && index < size()) return Number(gen::dense_element(slot.buffer, index));
  throw Mistake(where, slot.origin.op + " has " + std::to_string(size()) +
                           " values, so there is none at " + std::to_string(index));
}

Image Pipeline::input(const std::string& name, Type type, int channels, Where where) {
  if (type < Type::u8 || type > Type::f64)
    throw Mistake(where, "input: " + name + " has an unknown type");
  if (channels < 1 || channels > 4)
    throw Mistake(where, "input: " + name + " has " + std::to_string(channels) +
                             " channels; images have 1 to 4");
  const int slot =
      graph_.add_slot({"", Kind::input, type, channels, static_cast<int>(graph_.slots.size())},
                      name, {"input", where});
  graph_.add_argument(slot, name, where);
  return graph_.load(slot);
}

Number Pipeline::number(const std::string& name, Where where) {
  const int slot = graph_.add_slot({"", Kind::number}, name, {"number", where});
  graph_.add_argument(slot, name, where);
  return Number(graph_.slots[slot].number);
}

Table Pipeline::table(const std::string& name, Type type, Where where) {
  if (!detail::kU8U16F32.has(type))
    throw Mistake(where,
                  detail::refuse_type("table", name.c_str(), type, detail::kU8U16F32).message());
  const int slot = graph_.add_slot({"", Kind::table, type, 0}, name, {"table", where});
  graph_.add_argument(slot, name, where);
  return {slot};
}

// A library op writes its result straight to the first output that it is.
void Pipeline::output(const std::string& name, const Image& image, Where where) {
  const OpCall call("output", where, name, image);
  for (const LibraryCall& library : graph_.library_calls) {
    Kind& kind = graph_.slots[library.slot].plain.kind;
    if (library.result.node() != image.node() || kind != Kind::cut) continue;
    kind = Kind::output;
    graph_.add_argument(library.slot, name, where);
    return;
  }
  const int size = image.node()->sized_like;
  const int slot = graph_.add_slot({"", Kind::output, image.type(), image.channels(), size}, name,
                                   {"output", where});
  graph_.add_argument(slot, name, where);
  graph_.outputs.push_back({call.stage(), size, slot});
}

void Pipeline::output(const std::string& name, const Statistic& statistic, Where where) {
  Slot& slot = graph_.slots[statistic.node()->slot];
  if (slot.plain.kind == Kind::values)
    throw Mistake(where, "output: this " + slot.origin.op + " is already the output " + slot.name);
  slot.plain.kind = Kind::values;
  graph_.add_argument(statistic.node()->slot, name, where);
}

int Pipeline::parameter(const std::string& name, Where where) const {
  const auto found = graph_.parameters.find(name);
  if (found != graph_.parameters.end()) return found->second;
  throw Mistake(
      where, "parameter: sylvite_add_pipeline() has no " + name + "=NUMBER among its PARAMETERS");
}

}  // namespace sylvite::pipeline
