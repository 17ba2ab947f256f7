#include "schedules/cpu/fused_line.h"

#include "schedules/cpu/channel_picks.h"
#include "schedules/cpu/fused_gather.h"
#include "schedules/cpu/fused_scaled.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/cpu/table_lookups.h"
#include "schedules/cpu/x86_channels.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {

using namespace Halide;

class Line::Reader : public Step {
 public:
  // `inputs` has each one's elements from the step's first.
  Reader(const Line& line, const Constants& constants, const Expr& x, std::map<Image, Array> inputs,
         bool is_last)
      : Reader(line, constants, line.pixels_, x, std::move(inputs), is_last) {}

 private:
  Reader(const Line& line, const Constants& constants, int pixels, const Expr& x,
         std::map<Image, Array> inputs, bool is_last)
      : Step(line.code_, line.space_.fusion, constants, pixels, x, line.y_),
        line_(line),
        x_(x),
        inputs_(std::move(inputs)),
        is_last_(is_last) {}

  Expr load(const Array& row, const Image& stage, const Expr& x) const {
    return row.load(x * stage.fixed_channels(), pixels() * stage.fixed_channels());
  }

  Expr recalled(const Image& stage) override {
    if (line_.is_kept(stage)) return load(line_.kept_rows_.at(stage), stage, x_);
    if (bins_by_elements(stage))
      return binned_elements(code_, fusion_, stage, {x_, line_.y_, pixels(), is_last_});
    if (inputs_.count(stage) == 0) return {};
    const Expr elements = load(inputs_.at(stage), stage, 0);
    const Target& target = line_.space_.blocking.target;
    if (const Exprs planes = loaded_as_planes(elements, stage.fixed_channels(), target);
        !planes.empty())
      return planes_.emplace(code_.let(elements), planes).first->first;
    const Expr words = loaded_as_words(elements, stage.fixed_channels(), target);
    if (!words.defined()) return elements;
    return padded_.emplace(code_.let(elements), code_.let(words)).first->first;
  }

  Expr neighbours(const Image& reader, int right, const Expr& down) override {
    return load(line_.windows_.at(reader)(down).from(right * reader.fixed_channels()), reader, x_);
  }

  Expr of_windows(const Image& stage) override {
    const int piece = line_.space_.blocking.window_pixels, channels = stage.fixed_channels();
    if (piece == pixels()) return Step::of_windows(stage);
    const Array all = code_.allocate(stage.type(), pixels() * channels);
    code_.loop("piece", pixels() / piece, [&](const Expr& index) {
      Reader part(line_, constants_, piece, x_ + index * piece, {}, is_last_);
      code_.add(all.store(index * piece * channels, part.of_windows(stage)));
    });
    return all.load(0, pixels() * channels);
  }

  Pixels gathered(const Image& stage, const Exprs& guides) override {
    const Expr step = (x_ / pixels() + (is_last_ ? 1 : 0)) % kRememberedSteps;
    return gather_step(code_, fusion_, constants_, stage, guides,
                       line_.space_.remembered.at(stage).from(step * (pixels() / kPiecePixels)),
                       line_.space_.blocking.target);
  }

  Exprs scaled(const Image& stage) override {
    return scaled_planes(code_, fusion_, stage, {x_, line_.y_, pixels(), is_last_},
                         line_.space_.blocking.target);
  }

  Exprs alternate_samples(const Image& stage, int odd) override {
    if (is_last_ || recalled(stage).defined()) return {};
    return sampled_planes(code_, fusion_, stage, {x_, line_.y_, pixels(), is_last_}, odd);
  }

  Expr plane_of(const Pixels& from, int channel) override {
    if (const auto planes = planes_.find(from.elements); planes != planes_.end())
      return code_.let(planes->second[channel]);
    if (const auto words = padded_.find(from.elements); words != padded_.end())
      return plane_by_words(words->second, 4, channel);
    const Expr by_words = is_x86() ? plane_by_words(from.elements, from.stride, channel) : Expr();
    return by_words.defined() ? by_words : Step::plane_of(from, channel);
  }

  Expr interleaved(const Exprs& planes) override {
    const Expr by_lanes = is_x86() ? interleaved_by_lanes(planes) : Expr();
    return by_lanes.defined() ? by_lanes : Step::interleaved(planes);
  }

  Expr picked(const Image& stage) override {
    const Image& src = stage.inputs()[0];
    const Pixelwise& kind = *stage.as<Pixelwise>();
    return picked_by_shuffles(code_, line_.space_.blocking.target, elements(src),
                              src.fixed_channels(), kind.picks, kind.fills);
  }

  // Scalar loads between two arrays take a third of the time of moving each lane out and in.
  Expr looked_up(const Expr& indexes, const std::function<Expr(const Expr&)>& entry) override {
    const Expr shuffled = looked_up_in_registers(
        code_, line_.space_.blocking.target, indexes,
        [&](int first, int count) { return Step::looked_up(counting_from(first, count), entry); });
    if (shuffled.defined()) return shuffled;
    const int lanes = indexes.type().lanes(), unrolled = std::gcd(lanes, 16);
    const Array from = code_.allocate(indexes.type().element_of(), lanes);
    const Array found = code_.allocate(entry(from.load(0)).type(), lanes);
    code_.add(from.store(0, indexes));
    code_.loop("entry", lanes / unrolled, [&](const Expr& piece) {
      for (int i = 0; i < unrolled; ++i)
        code_.add(found.store(piece * unrolled + i, entry(from.load(piece * unrolled + i))));
    });
    return found.load(0, lanes);
  }

  bool is_x86() const { return line_.space_.blocking.target.arch == Target::X86; }

  const Line& line_;
  Expr x_;
  std::map<Image, Array> inputs_;
  std::map<Expr, Expr, ExprCompare> padded_;   // Inputs, and their pixels as words.
  std::map<Expr, Exprs, ExprCompare> planes_;  // Inputs, and their channels.
  bool is_last_;
};

Line::Line(Workspace& workspace, Image kept, Expr y, Expr begin, const Expr& end)
    : space_(workspace),
      code_(workspace.code),
      pixels_(workspace.blocking.pixels),
      kept_(std::move(kept)),
      y_(std::move(y)),
      begin_(std::move(begin)),
      whole_steps_(code_.let((end - begin_ - 1) / pixels_)),
      last_x_(code_.let(max(end - pixels_, 0))),
      is_narrow_(workspace.fusion.width < pixels_) {}

bool Line::is_kept(const Image& stage) const {
  return !(stage == kept_) && space_.rings.count(stage) > 0;
}

Expr Line::is_new(const Expr& pixel) const {
  const Expr first = begin_ + whole_steps_ * pixels_ - last_x_;
  const auto narrow = [&](const Expr& value) {
    return cast(UInt(pixels_ < 256 ? 8 : 16, value.type().lanes()), value);
  };
  return narrow(pixel) >= narrow(first) &&
         narrow(pixel) < narrow(min(space_.fusion.width, pixels_));
}

// What lies just past a short row may be another region's, so those rows fetch a later one.
Line::Stream Line::stream_of(const Image& image, const std::string& buffer) {
  constexpr int kShortRowsAhead = 4;
  const int bytes = image.type().bytes(), elements = space_.blocking.prefetch_elements;
  const Expr ahead = select(space_.fusion.width < elements / image.fixed_channels(),
                            cast<int64_t>(stride_of(buffer)) * (kShortRowsAhead * bytes),
                            cast<int64_t>(min(elements * bytes, space_.most_bytes_ahead)));
  const Array in_buffer = code_.point_to(image.type(), row_of(buffer, image.type(), y_).address());
  const Array spare = code_.allocate(image.type(), pixels_ * image.fixed_channels());
  return {image, in_buffer,
          code_.point_to(image.type(), select(is_narrow_, spare.address(), in_buffer.address())),
          cast<int64_t>(stride_of(buffer)), code_.let(ahead)};
}

void Line::find_sources(const Image& stage, std::set<Image>& seen) {
  if (!seen.insert(stage).second) return;
  const std::string buffer = space_.fusion.buffer_of(stage);
  if (is_kept(stage)) {
    kept_rows_[stage] = space_.rings.at(stage).front().row(y_);
  } else if (!buffer.empty()) {
    inputs_.push_back(stream_of(stage, buffer));
  } else if (border_of(stage) != nullptr) {
    const Image& input = stage.inputs().front();
    const Kept& kept = *std::find_if(space_.kept.begin(), space_.kept.end(),
                                     [&](const Kept& one) { return one.stage == input; });
    windows_[stage] =
        space_.rings.at(input)[kept.copy_for(stage)].rows_around(y_, reach_of(stage).y);
  } else {
    for (const Image& operand : space_.fusion.operands_of(stage)) find_sources(operand, seen);
  }
}

void Line::add_outputs(const std::vector<Fusion::Stored>& outputs) {
  for (const Fusion::Stored& output : outputs)
    outputs_.push_back(stream_of(output.image, output.buffer));
}

Array Line::current_row(const Stream& stream) const {
  return code_.point_to(stream.image.type(), stream.first.from(row_ * stream.stride).address());
}

std::vector<Image> Line::inputs() const {
  std::vector<Image> images;
  for (const Stream& input : inputs_) images.push_back(input.image);
  return images;
}

void Line::prefetch(const Array& row, const Image& image, const Expr& x, const Expr& bytes_ahead) {
  const int bytes = image.type().bytes(), channels = image.fixed_channels();
  if (space_.blocking.prefetch_elements == 0) return;
  for (int byte = 0; byte < pixels_ * channels * bytes; byte += kCacheLine)
    code_.add(prefetch_of(row.name, image.type(), x * channels, bytes_ahead + byte));
}

// Pixels that share a sample take half the work in a step that is known to start on an even one.
Expr Line::loop_takes_last_step() const {
  const Fusion& fusion = space_.fusion;
  const std::vector<Image> stages = fusion.stages();
  const auto shares = [](const Image& stage) { return stage.as<Subsampled>() != nullptr; };
  if (std::none_of(stages.begin(), stages.end(), shares) || fusion.may_be_in_place ||
      !fusion.folded.empty() || !space_.kept.empty())
    return Internal::const_false();
  return !is_narrow_ && fusion.width % 2 == 0;
}

// A kept stage's loop is often a bare copy, which hides no miss. So the sinks' loop fetches the
// rows that those loops will read next.
void Line::write_whole_steps(const Sink& sink, const Constants& constants) {
  std::map<Image, Array> next_rows;
  for (const auto& [image, lead] : kept_.defined() ? std::map<Image, int>() : space_.leads) {
    const Expr y = cast<int64_t>(y_) + (lead + 1);
    next_rows[image] = code_.point_to(
        image.type(), row_of(space_.fusion.buffer_of(image), image.type(), y).address());
  }
  const Expr takes_last = loop_takes_last_step(), steps = whole_steps_ + cast<int>(takes_last);
  code_.loop(space_.kept.empty() ? kStreamLoop : "step", steps, [&](const Expr& index) {
    Expr x = begin_ + index * pixels_;
    if (!Internal::is_const(takes_last)) x = 2 * code_.let(min(x / 2, last_x_ / 2));
    for (const auto& [image, row] : next_rows) prefetch(row, image, x, 0);
    std::map<Image, Array> inputs;
    for (const Stream& input : inputs_) {
      const Array row = current_row(input);
      if (!kept_.defined()) prefetch(row, input.image, x, input.bytes_ahead);
      inputs[input.image] = row.from(x * input.image.fixed_channels());
    }
    Reader step(*this, constants, x, inputs, false);
    for (const Stream& output : outputs_) {
      const Array row = current_row(output);
      prefetch(row, output.image, x, output.bytes_ahead);
      code_.add(row.store(x * output.image.fixed_channels(), step.elements(output.image)));
    }
    sink(step, {x, row_, index, {}});
  });
}

Exprs Line::work_out_last_step(const Sink& sink) {
  std::map<Image, Array> inputs;
  for (const Stream& input : inputs_)
    inputs[input.image] = current_row(input).from(last_x_ * input.image.fixed_channels());
  Reader step(*this, space_.constants, last_x_, inputs, true);
  Exprs values;
  for (const Stream& output : outputs_) values.push_back(code_.let(step.elements(output.image)));
  sink(step,
       {last_x_, row_, whole_steps_, cast(UInt(8, pixels_), is_new(counting_from(0, pixels_)))});
  return values;
}

// In place, the last step is worked out first, while the pixels that it overlaps are still inputs.
void Line::write_steps(const Sink& sink) {
  const bool in_place = space_.fusion.may_be_in_place;
  Exprs last;
  if (in_place) last = work_out_last_step(sink);
  const Constants& constants = space_.constants;
  const auto for_any_numbers = [&] { write_whole_steps(sink, constants); };
  if (space_.blocking.may_copy_loops && constants.are_alike().defined()) {
    code_.when(
        constants.are_alike(), [&] { write_whole_steps(sink, constants.when_alike()); },
        for_any_numbers);
  } else {
    for_any_numbers();
  }
  code_.when(!loop_takes_last_step(), [&] {
    if (!in_place) last = work_out_last_step(sink);
    for (size_t i = 0; i < last.size(); ++i) {
      const Stream& output = outputs_[i];
      code_.add(current_row(output).store(last_x_ * output.image.fixed_channels(), last[i]));
    }
  });
}

void Line::write(const Sink& sink, const Expr& rows, const Code::LoopBody& after_row) {
  std::set<Image> seen;
  for (const Image& result : kept_.defined() ? std::vector{kept_} : space_.fusion.results())
    find_sources(result, seen);
  const Expr &width = space_.fusion.width, top = y_;
  code_.when(is_narrow_, [&] {
    for (const Stream& input : inputs_) {
      const int lanes = pixels_ * input.image.fixed_channels();
      code_.add(input.first.store(0, Internal::make_zero(input.image.type().with_lanes(lanes))));
      copy_few(code_, input.in_buffer, input.first, width * input.image.fixed_channels());
    }
  });
  code_.loop("line", rows, [&](const Expr& row) {
    row_ = row;
    y_ = code_.let(top + row);
    write_steps(sink);
    if (after_row) after_row(row);
  });
  code_.when(is_narrow_, [&] {
    for (const Stream& output : outputs_)
      copy_few(code_, output.first, output.in_buffer, width * output.image.fixed_channels());
  });
}

}  // namespace sylvite::gen
