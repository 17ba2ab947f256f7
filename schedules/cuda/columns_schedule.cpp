#include "schedules/cuda/columns_schedule.h"

#include "generators/pipeline/divisor.h"
#include "schedules/cuda/sharers.h"
#include "schedules/cuda/words.h"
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
    const Expr wanted =
        min(min(u32(bands_.rows) / 4,
                Sharers::enough_threads(code_, fold_.identity()[0].type()) / max(items, 1)),
            blocking_.threads / least_across);
    const Sharers sharers(code_, blocking_.threads, items, wanted, Internal::const_false());
    depth_ = sharers.depth();
    const Divisor by_bands(max(in_band, 1));
    const auto take = [&](const Sharers::Part& part) {
      const Expr band = code_.let(by_bands.quotient(part.item));
      const Expr element = code_.let(i32(part.item - band * u32(in_band)) * blocking_.lanes);
      totals_ = part.totals;
      go_down(i32(band), element, part.sharer);
      part.merge([&] {
        for (int lane = 0; lane < blocking_.lanes; ++lane) {
          const Expr total = code_.let(fold_.results({totals_.load(lane)}, {})[0]);
          code_.add(
              row_of(output, Float(64), i32(band)).store(element + lane, line_.finish(total)));
        }
      });
    };
    sharers.launch(
        blocking_.lanes, fold_.identity()[0],
        [&](const Expr& a, const Expr& b) { return fold_.merge({a}, {b})[0]; }, take);
  }

 private:
  void merge(int lane, const Expr& wide) {
    code_.add(totals_.store(lane, fold_.merge({totals_.load(lane)}, {wide})[0]));
  }

  // A run of `group` rows, or of so many if `rows` is defined. The last then stands in for the
  // rest.
  void add_run(const std::function<Words(const Expr& row)>& row_at, int group, const Expr& rows) {
    std::vector<std::vector<Sample>> samples(blocking_.lanes, std::vector<Sample>(group));
    for (int row = 0; row < group; ++row) {
      const bool may_lack = rows.defined() && row >= std::max(group / 2, 1);
      const Exprs values = row_at(may_lack ? min(row, rows - 1) : Expr(row)).load(code_);
      for (int lane = 0; lane < blocking_.lanes; ++lane) {
        samples[lane][row].value = values[lane];
        if (may_lack) samples[lane][row].selected = row < rows;
      }
    }
    const int batch = fold_.max_batch() > 1 ? std::min(fold_.max_batch(), group) : group;
    for (int lane = 0; lane < blocking_.lanes; ++lane) {
      Expr run = fold_.start({})[0];
      for (auto next = samples[lane].begin(); next != samples[lane].end(); next += batch)
        run = code_.let(fold_.step_batch({run}, {next, next + batch})[0]);
      merge(lane, fold_.widen({run}, {})[0]);
    }
  }

  void go_down(const Expr& band, const Expr& element, const Expr& sharer) {
    const int group = blocking_.group_rows;
    const Expr all = select(band == bands_.count - 1, bands_.last_rows, bands_.rows);
    const Expr rows = code_.let(((all - 1 - sharer) >> depth_) + 1);
    const Expr first =
        code_.let(i64(band) * stride_of(src_, 2) + i64(sharer) * stride_of(src_) + element);
    const auto from = [&](const Expr& top) {
      return [=](const Expr& row) {
        return Words({src_, type_, first}, blocking_.lanes)
            .below(i64(top + row), i64(stride_of(src_)) << depth_);
      };
    };
    code_.loop("group", rows / group,
               [&](const Expr& turn) { add_run(from(turn * group), group, {}); });
    const Expr rest = code_.let(rows % group);
    for (int size = 2; size <= group; size *= 2) {
      code_.when(rest >= size / 2 && rest < size, [&] { add_run(from(rows - rest), size, rest); });
    }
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
