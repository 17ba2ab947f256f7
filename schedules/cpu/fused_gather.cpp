#include "schedules/cpu/fused_gather.h"

#include "schedules/cpu/gather_piece.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/knob.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i64;
using ConciseCasts::u32;

constexpr int kPrefetchRows = 10;

std::vector<Type> field_types(const Constants& constants, const Image& stage,
                              const GatherRun& run) {
  const Exprs guides = with_coefficients(run.guides_at(0, 0, 1), stage, constants);
  const Exprs located = stage.as<Gather>()->locate(guides, false);
  std::vector<Type> types;
  for (size_t i = 2; i < located.size(); ++i) types.push_back(located[i].type());
  return types;
}

// A pixel's own column and row need no array.
std::function<Expr(const Expr& first, int lanes)> reader_of(Code& code, const Expr& guide) {
  if (guide.type().is_scalar()) return [=](const Expr&, int) { return guide; };
  if (const auto* ramp = guide.as<Internal::Ramp>())
    return [x = ramp->base](const Expr& first, int n) { return counting_from(x + first, n); };
  const Array values = code.allocate(guide.type().element_of(), guide.type().lanes());
  code.add(values.store(0, guide));
  return [=](const Expr& first, int lanes) { return values.load(first, lanes); };
}

}  // namespace

// The pixels are staggered, so that a piece of several rows takes different columns.
void prefetch_blocks(Code& code, const Array& src, const Array& offsets, int channels,
                     const Expr& elements_ahead) {
  const Expr ahead = code.let(elements_ahead);
  const int interval = std::min(8, power_of_two_within(64 / (channels * src.type.bytes())));
  for (int x = 0; x < kPiecePixels; x += interval)
    code.add(prefetch_of(src.name, src.type, offsets.load(x + x / 4 % interval) + ahead, 0));
}

// Each stage is a piece behind the one before it. So what it reads has landed, and the scalar units
// fetch while the vector units work.
void gather_run(Code& code, const Fusion& fusion, const Constants& constants, const Image& stage,
                const GatherRun& run, const Target& target) {
  const GatherSpace space{code,
                          fusion,
                          constants,
                          stage,
                          run,
                          target.natural_vector_size(UInt(8)),
                          code.let(has_usual_size(fusion, stage)),
                          code.allocate(Int(32), kPiecesUnderWay),
                          code.allocate(Int(32), kPiecesUnderWay * kPiecePixels),
                          {code, constants, stage, field_types(constants, stage, run), target}};
  std::vector<void (GatherPiece::*)() const> stages;
  if (stage.as<Gather>()->interior) stages.push_back(&GatherPiece::locate);
  if (!space.blocks.has_long_slots()) stages.push_back(&GatherPiece::fetch);
  stages.push_back(&GatherPiece::blend);
  // So few would spend longer filling and draining the stages than they gain.
  if (is_const(run.pieces)) {
    for (const auto one : stages)
      code.loop(kBlendLoop, run.pieces,
                [&](const Expr& i) { (GatherPiece(space, run.first + i).*one)(); });
    return;
  }
  const int most_lag = static_cast<int>(stages.size()) - 1;
  code.loop(kBlendLoop, select(run.pieces > 0, run.pieces + most_lag, 0), [&](const Expr& turn) {
    for (int lag = 0; lag <= most_lag; ++lag) {
      code.when(u32(turn - lag) < u32(run.pieces),
                [&] { (GatherPiece(space, code.let(run.first + turn - lag)).*stages[lag])(); });
    }
  });
}

Step::Pixels gather_step(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& guides, const Array& remembered,
                         const Target& target) {
  const int pixels = guides.front().type().lanes(), stride = stride_for(stage.fixed_channels());
  std::vector<std::function<Expr(const Expr&, int)>> readers;
  for (const Expr& guide : guides) readers.push_back(reader_of(code, guide));
  const auto guides_at = [&](const Expr& piece, const Expr& pixel, int lanes) {
    Exprs values;
    for (const auto& read : readers) values.push_back(read(piece * kPiecePixels + pixel, lanes));
    return values;
  };
  const Array result = code.allocate(stage.type(), pixels * stride);
  const auto keep = [&](const Expr& piece, const Expr& pixel, const Step::Pixels& found) {
    code.add(result.store((piece * kPiecePixels + pixel) * stride, found.elements));
  };
  // Later rows are taken to go down the source, unless this one has gone up from the row above.
  const auto elements_ahead = [&](const Expr& piece, const Array& offsets) {
    const Expr row = i64(stride_of(fusion.buffer_of(stage.inputs().front())));
    const Expr rises = code.let(i64(remembered.load(piece)) - offsets.load(0) > row / 2);
    code.add(remembered.store(piece, offsets.load(0)));
    return row * select(rises, -kPrefetchRows, kPrefetchRows);
  };
  const auto always = [](const Expr&) { return Internal::const_true(); };
  gather_run(code, fusion, constants, stage,
             {0, pixels / kPiecePixels, guides_at, keep, elements_ahead, always}, target);
  return {code.let(result.load(0, pixels * stride)), stride};
}

}  // namespace sylvite::gen
