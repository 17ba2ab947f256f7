#include "schedules/cuda/columns_schedule.h"

#include "generators/pipeline/divisor.h"
#include "schedules/cuda/sharers.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/aligned_loads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kSectorBytes = 32;

struct Blocking {
  int threads, lanes, group_rows;
};

// An item is `lanes` columns of one band. Its rows are dealt out among 2^depth threads.
class Builder {
 public:
  Builder(Code& code, const LineStatistic& line, const Bands& bands, const Blocking& blocking)
      : code_(code),
        line_(line),
        fold_(*line.of_line.fold),
        src_(line.of_line.terms.as<Loaded>()->buffer.name()),
        type_(line.of_line.terms.type()),
        bands_(bands),
        blocking_(blocking) {}

  void write(const std::string& output) {
    const Expr in_band = code_.let(line_.of_line.terms.extent().row_length / blocking_.lanes);
    const Expr items = code_.let(u32(in_band) * u32(bands_.count));
    const int least_across = std::max(kSectorBytes / type_.bytes() / blocking_.lanes, 4);
    const Expr wanted = min(min(u32(bands_.rows) / 4, Sharers::kEnoughThreads / max(items, 1)),
                            blocking_.threads / least_across);
    const Sharers sharers(code_, blocking_.threads, items, wanted, Internal::const_false());
    depth_ = sharers.depth();
    const Divisor by_bands(max(in_band, 1));
    const auto band_and_element = [&](const Expr& item) {
      const Expr band = code_.let(by_bands.quotient(item));
      return std::pair(i32(band), code_.let(i32(item - band * u32(in_band)) * blocking_.lanes));
    };
    const auto take = [&](const Expr& item, const Expr& sharer, const Array& totals) {
      const auto [band, element] = band_and_element(item);
      totals_ = totals;
      go_down(band, element, sharer);
    };
    const auto finish = [&](const Expr& item, const Array& totals) {
      const auto [band, element] = band_and_element(item);
      for (int lane = 0; lane < blocking_.lanes; ++lane) {
        const Expr total = code_.let(fold_.results({totals.load(lane)}, {})[0]);
        code_.add(row_of(output, Float(64), band).store(element + lane, line_.finish(total)));
      }
    };
    sharers.launch(
        blocking_.lanes, fold_.identity()[0], take,
        [&](const Expr& a, const Expr& b) { return fold_.merge({a}, {b})[0]; }, finish);
  }

 private:
  void merge(int lane, const Expr& wide) {
    code_.add(totals_.store(lane, fold_.merge({totals_.load(lane)}, {wide})[0]));
  }

  // Each lane's values in a group of rows.
  std::vector<Exprs> loaded(const std::function<Expr(int)>& index_of) {
    const int lanes = blocking_.lanes, in_word = lanes == 1 ? 1 : std::max(4 / type_.bytes(), 1);
    std::vector<Exprs> values(lanes);
    for (int row = 0; row < blocking_.group_rows; ++row) {
      const Array source{src_, in_word > 1 ? UInt(32) : type_,
                         index_of(row) >> __builtin_ctz(in_word), lanes / in_word};
      const Expr words = code_.let(source.load(0, lanes / in_word));
      for (int lane = 0; lane < lanes; ++lane) {
        const Expr word = lanes == in_word
                              ? words
                              : Internal::Shuffle::make_extract_element(words, lane / in_word);
        values[lane].push_back(in_word > 1 ? cast(type_, word >> lane % in_word * type_.bits())
                                           : word);
      }
    }
    return values;
  }

  // Each group is a run of its own. The last repeats a row in place of those that it lacks.
  void go_down(const Expr& band, const Expr& element, const Expr& sharer) {
    const int group = blocking_.group_rows;
    const Expr all = select(band == bands_.count - 1, bands_.last_rows, bands_.rows);
    const Expr rows = code_.let(((all - 1 - sharer) >> depth_) + 1);
    const Expr first =
        code_.let(i64(band) * stride_of(src_, 2) + i64(sharer) * stride_of(src_) + element);
    const auto index_of = [&](const Expr& row) {
      return first + i64(row) * (i64(stride_of(src_)) << depth_);
    };
    const Expr start = fold_.start({})[0];
    code_.loop("group", rows / group, [&](const Expr& turn) {
      const auto values = loaded([&](int i) { return index_of(turn * group + i); });
      const int batch = fold_.max_batch() > 1 ? std::min(fold_.max_batch(), group) : group;
      for (int lane = 0; lane < blocking_.lanes; ++lane) {
        Expr run = start;
        for (auto next = values[lane].begin(); next != values[lane].end(); next += batch)
          run = code_.let(step_values(fold_, run, {next, next + batch}));
        merge(lane, fold_.widen({run}, {})[0]);
      }
    });
    const Expr rest = code_.let(rows % group);
    code_.when(rest > 0, [&] {
      const auto values = loaded([&](int i) { return index_of(rows - rest + min(i, rest - 1)); });
      for (int lane = 0; lane < blocking_.lanes; ++lane) {
        Expr run = start;
        for (int i = 0; i < group - 1; ++i)
          run = code_.let(select(i < rest, step_values(fold_, run, {values[lane][i]}), run));
        merge(lane, fold_.widen({run}, {})[0]);
      }
    });
  }

  Code& code_;
  const LineStatistic& line_;
  const Fold& fold_;
  std::string src_;
  Type type_;
  const Bands& bands_;
  Blocking blocking_;
  Expr depth_;
  Array totals_;
};

}  // namespace

Func ColumnsSchedule::realize(const LineStatistic& line, const Bands& bands, bool scalar,
                              const Expr&, const Lowering& lowering) const {
  const Image& terms = line.of_line.terms;
  const std::string src = terms.as<Loaded>()->buffer.name();
  const int lanes = scalar ? 1 : std::min(kLoadBytes / terms.type().bytes(), 4);
  Func output = stand_in_output(Float(64));
  Code code;
  code.keep_to_scalars();
  Builder(code, line, bands,
          {kWarp * power_of_two_within(warps_), lanes, power_of_two_within(group_rows_)})
      .write(output.name());
  make_body(code, {src, output.name()}, lowering);
  split_aligned_vectors(lowering.where_it_applies(), {src});
  return output;
}

}  // namespace sylvite::gen
