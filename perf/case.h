// A benchmark case: one call of ours, and the same call in each peer that has it.
#pragma once

#include <sylvite/sylvite.h>

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "core/words.h"
#include "inputs.h"

namespace sylvite::perf {

// The name of oneDNN where it falls back on its plain reference code. That is no rival, so no mean
// counts it.
constexpr const char* kReferencePeer = "onednn_ref";

struct Peer {
  std::string name;
  std::function<void()> call;
  // After a call of ours and one of the peer's, throws if they differ by more than its own error.
  std::function<void()> check;

  // The same, with the peer's name in the message.
  void require_agreement() const;
};

// The least that a call must do of the one kind of work that bounds it.
struct Arithmetic {
  enum Kind { byte_products, word_products, f32_products, f64_sums, fetches };
  Kind kind = fetches;
  int64_t count = 0;  // 0 where only the bytes bound the call.
};

struct Workload {
  Device device;
  std::list<Image> memory;
  std::vector<ImageView> inputs;          // What the limit reads,
  std::vector<MutableImageView> outputs;  // and writes. All are dense.
  ImageView values;                       // Results too few for the limit to write.
  Arithmetic arithmetic;
  std::function<void(const Context&)> call;
  std::vector<Peer> peers;

  MutableImageView allocate(Type type, test::Shape shape);
  MutableImageView allocate_like(const ImageView& view);
  ImageView add_input(const test::Pixels& pixels);
  ImageView add_input(const Input& input, int seed = 0);
  MutableImageView add_output(Type type, test::Shape shape);
  int64_t input_bytes() const;
  int64_t output_bytes() const;
};

struct Case {
  std::string family;
  std::string name;
  // Fills a workload whose device is set. Every call gives the same data.
  std::function<void(Workload&)> prepare;
  std::string group = {};   // Within the family, for a summary line of its own.
  std::string total = {};   // Cases that share this have their times added up.
  std::string repeat = {};  // For a call of the sweep, the flags that run it alone.

  bool is_drawn() const { return !repeat.empty(); }
};

std::string name_of(Border border);
// Of WIDTHxHEIGHT.
test::Shape parse_size(const std::string& text);
// A copy in host memory.
test::Pixels download(const ImageView& view);

// The tuner also needs cases for the types that no benchmark has. Only the benchmarks suit peers.
enum class Breadth { benchmarks, all_types };

template <class T>
std::vector<T> choose(Breadth breadth, const std::vector<T>& for_benchmarks,
                      const std::vector<T>& for_all) {
  return breadth == Breadth::benchmarks ? for_benchmarks : for_all;
}

std::vector<Case> statistics_cases(test::Shape size, Breadth breadth);
std::vector<Case> reduce_cases(test::Shape size, Breadth breadth);
std::vector<Case> normalize_cases(test::Shape size, Breadth breadth);
std::vector<Case> integral_cases(test::Shape size, Breadth breadth);
std::vector<Case> remap_cases(test::Shape size, Breadth breadth);
std::vector<Case> convolve_cases(test::Shape size, Breadth breadth);
std::vector<Case> pointwise_cases(test::Shape size, Breadth breadth);
std::vector<Case> resize_cases(test::Shape size, Breadth breadth);
std::vector<Case> geometry_cases(test::Shape size, Breadth breadth);
std::vector<Case> colour_cases(test::Shape size, Breadth breadth);
std::vector<Case> preprocess_cases(test::Shape size, Breadth breadth);
std::vector<Case> filter_cases(test::Shape size, Breadth breadth);
// Those of all the families above.
std::vector<Case> image_cases(test::Shape size, Breadth breadth);
std::vector<Case> baked_cases(test::Shape size);
std::vector<Case> pipeline_cases(test::Shape size);
std::vector<Case> tall_and_wide_reduce_cases();
// At batch 1; if `full`, at 4 and 8 too.
std::vector<Case> pool_cases(bool full);
std::vector<Case> wide_pool_cases();
// Every type and kind, on 64 planes that together are about as large as an image of this size.
std::vector<Case> pool_cases_of_size(test::Shape size);

}  // namespace sylvite::perf
