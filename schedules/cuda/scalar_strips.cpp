#include "schedules/cuda/scalar_strips.h"

#include "ops/filter_limits.h"
#include "schedules/cuda/threads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kMostSharedBytes = 48 * 1024, kUsualPixels = 1024, kLeastPixels = 256,
              kMostBlocks = 1 << 20;

// A multiple of 8, so that every line is aligned.
int capacity_for(const StripNeeds& needs) {
  if (needs.most_columns > detail::kMostSeparableTaps)
    return detail::most_line_pixels(needs.most_columns);
  return std::min(kUsualPixels, kMostSharedBytes / needs.line_bytes / 8 * 8);
}

class ScalarStrip : public Strip {
 public:
  ScalarStrip(Code& code, const FilterJob& job, const StripNeeds& needs, const Workers& workers,
              const Worker& worker)
      : code_(code), job_(job), needs_(needs), workers_(workers), worker_(worker) {
    pixel = 1;
    pitch = capacity_for(needs);
  }

  Array allocate_lines(Type type, int count) override {
    return take(type, count * capacity_for(needs_));
  }

  void fill(const std::vector<Array>& lines, const Rows& from, const Expr&,
            const std::function<Exprs(const Place&)>& values) override {
    const Expr outside = code_.let(mux(channel, job_.border_value));
    for_each(length + needs_.columns.length - 1, [&](const Expr& index) {
      const Expr x =
          code_.let(job_.inside(i64(left) + (index - needs_.columns.anchor), job_.width));
      const auto read = [&](const Expr& i) {
        const Expr y = code_.let(job_.inside(from.at(i), job_.height));
        const Array row = code_.point_to(job_.type, job_.address_of(max(y, 0)));
        return select(min(x, y) < 0, outside, row.load(max(x, 0) * job_.channels + channel));
      };
      const Exprs all = values({read, index});
      for (size_t i = 0; i < lines.size(); ++i) code_.add(lines[i].store(index, all[i]));
    });
  }

  void rework(const Expr& count, const std::function<Expr(const Expr&)>& value,
              const std::function<void(const Expr&, const Expr&)>& store) override {
    code_.loop("round", divided_up(count, workers_.in_block), [&](const Expr& round) {
      const Expr index = code_.let(round * workers_.in_block + worker_.number);
      const Expr found = held(code_, value(code_.let(min(index, count - 1))));
      workers_.wait();
      code_.when(index < count, [&] { store(index, found); });
    });
    workers_.wait();
  }

  void for_each_output(const Expr&, const Exprs&,
                       const std::function<void(const Expr&, const Expr&)>& body) override {
    for_each(length, [&](const Expr& i) { body(i, (left + i) * job_.channels + channel); });
  }

  Expr left, channel;

 private:
  Array take(Type type, int count) {
    const int first = (used_bytes_ + type.bytes() - 1) / type.bytes();
    used_bytes_ = (first + count) * type.bytes();
    return {worker_.memory, type, first};
  }

  void for_each(const Expr& count, const Code::LoopBody& body) {
    workers_.share(code_, worker_, count, body);
    workers_.wait();
  }

  Code& code_;
  const FilterJob& job_;
  const StripNeeds& needs_;
  const Workers& workers_;
  const Worker& worker_;
  int used_bytes_ = 0;
};

}  // namespace

FilterRunner by_elements(Code& code, const FilterJob& job, const Workers& workers, int band_rows) {
  const auto strips = [=, &code](const StripNeeds& needs, const auto& body) {
    const int capacity = capacity_for(needs);
    // Narrower strips make more blocks, which a high window is short of.
    const Expr most = capacity + 1 - needs.columns.length;
    const Expr width = code.let(
        select(job.keeps_rows_whole, most, min(most, max(2 * needs.columns.length, kLeastPixels))));
    const Expr across = code.let(divided_up(job.output_width, width) * job.channels);
    const Expr band = code.let(max(max(band_rows, needs.rows_to_start),
                                   divided_up(job.output_height, max(kMostBlocks / across, 1))));
    const int bytes = capacity * needs.line_bytes;
    workers.launch(across * divided_up(job.output_height, band), bytes, [&](const Worker& worker) {
      ScalarStrip strip(code, job, needs, workers, worker);
      const Expr column = code.let(i32(u32(worker.block) % u32(across)));
      strip.channel = code.let(column % job.channels);
      strip.left = code.let(column / job.channels * width);
      strip.length = code.let(min(job.output_width - strip.left, width));
      strip.top = code.let(i32(u32(worker.block) / u32(across)) * band);
      strip.rows = code.let(min(job.output_height - strip.top, band));
      body(strip);
    });
  };
  const auto columns = [=, &code](const ColumnWork& work) {
    const Expr length = code.let(u32(job.output_width * job.channels)),
               count = code.let(length * u32(work.runs));
    const Expr blocks = code.let(min((count - 1) / workers.in_block + 1, kMostBlocks));
    workers.launch(i32(blocks), 0, [&](const Worker& worker) {
      const Expr first = code.let(u32(worker.block) * workers.in_block + u32(worker.number));
      const Expr all = code.let(blocks * workers.in_block);
      code.loop("round", select(first < count, i32((count - 1 - first) / all) + 1, 0),
                [&](const Expr& round) {
                  const Expr item = code.let(first + u32(round) * all),
                             element = code.let(i32(item % length));
                  const Array total = code.allocate(work.total_type, 1);
                  code.loop("turn", work.turns, [&](const Expr& turn) {
                    work.body({element, 1, code.let(i32(item / length)), turn,
                               mux(element % job.channels, job.border_value), total});
                  });
                });
    });
  };
  return {strips, columns, detail::kMostRectangleSide};
}

}  // namespace sylvite::gen
