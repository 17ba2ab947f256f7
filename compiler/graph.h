// A pipeline as its definition leaves it: its arguments, its stages and what it is to store.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "generators/pipeline/fold.h"
#include "ops/pipeline_plan.h"
#include "sylvite/pipeline.h"

namespace sylvite::pipeline {

// What a user did wrong, in the form of a compiler's message.
class Mistake : public std::runtime_error {
 public:
  Mistake(const Where& where, const std::string& text)
      : std::runtime_error(place_of(where) + ": error: " + text) {}

  static std::string place_of(const Where& where) {
    return where.file + (":" + std::to_string(where.line));
  }
};

// The call that made something.
struct Origin {
  std::string op;
  Where where;
};

struct ImageNode {
  Graph* graph;
  gen::Image stage;
  int sized_like;  // A slot.
};

struct StatisticNode {
  Graph* graph;
  gen::Statistic statistic;
  int sized_like;
  int slot;
  bool needs_places;  // Whether its results depend on where pixels lie.
};

// The runtime's slot, with what only the compiler needs of it.
struct Slot {
  detail::PipelineSlot plain;
  std::string name;
  Origin origin;
  std::string measure = {};  // C++ that gives its size, in terms of `src`.
  Halide::ImageParam buffer = {};
  Halide::Expr number = {};
};

// An op that runs as the library's own kernel.
struct LibraryCall {
  Image src, result;
  int slot;          // The result's.
  std::string call;  // C++, in terms of `src`, `dst` and `context`.
};

struct StoredImage {
  gen::Image stage;
  int sized_like;
  int slot;
};

class Graph {
 public:
  Graph(const gen::Arithmetic& arithmetic, std::map<std::string, int> parameters)
      : arithmetic(arithmetic), parameters(std::move(parameters)) {}

  // Its name in the kernel.
  static std::string kernel_name_of(int slot) { return "slot" + std::to_string(slot); }
  // The reverse, or -1 for any other name.
  static int slot_named(const std::string& name) {
    return name.rfind("slot", 0) == 0 ? std::stoi(name.substr(4)) : -1;
  }

  int add_slot(const detail::PipelineSlot& plain, const std::string& name, const Origin& origin);
  // Makes a slot the function's next argument.
  void add_argument(int slot, const std::string& name, const Where& where);
  // The image in a slot.
  Image load(int slot);
  gen::Extent extent_of(int slot) const;
  // Records the origin of each stage that has none yet.
  Image image_of(const gen::Image& stage, int sized_like, const Origin& origin);

  // The earliest slot that is known to be as large as this one.
  int size_root(int slot) const;
  void require_same_size(int slot, int model);

  const gen::Arithmetic arithmetic;
  const std::map<std::string, int> parameters;
  std::vector<Slot> slots;
  std::vector<int> arguments;
  std::vector<detail::SameSize> same_sizes;
  std::vector<StoredImage> outputs;
  std::vector<Statistic> statistics;
  std::vector<LibraryCall> library_calls;

  struct Made {
    Origin origin;
    int sized_like;
    size_t order;  // Each stage comes after those that it reads.
  };
  std::map<gen::Image, Made> made;
};

}  // namespace sylvite::pipeline
