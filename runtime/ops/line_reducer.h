// Chooses reduce's kernels. Lines that are too few to share out, or too short to fill a vector, are
// first reduced in parts to a small f64 image, and that is then reduced in its turn. The parts
// depend on the shape alone, so a float result does not depend on the number of threads.
#pragma once

#include <cstddef>

#include "core/failure.h"
#include "cuda/session.h"
#include "kernel_tables.h"
#include "sylvite/reduce.h"

namespace sylvite::detail {

class LineReducer {
 public:
  LineReducer(const Call& call, ReduceOp op, double* scratch, size_t scratch_count)
      : call_(call),
        op_(op),
        scratch_(scratch),
        scratch_count_(static_cast<int64_t>(scratch_count)) {}

  // To a row, and to a column. Each total is divided by `divisor`, or is 0 if that is.
  Status down(const ImageView& src, const ImageView& dst, int divisor);
  Status along(const ImageView& src, const ImageView& dst, int divisor);
  // `src` is dense, and each row of `dst` takes an equal share of its rows.
  Status down_in_shares(const ImageView& src, const ImageView& dst, int divisor) const;

 private:
  // `count` lines, each of which folds `steps` rows of `length` elements; the last, `last_steps`.
  struct Bands {
    int64_t length, steps, step_stride, count, stride, last_steps;
  };

  Status fold_bands(const ImageView& src, const Bands& bands, const ImageView& dst,
                    int divisor) const;
  Status fold_rows(KernelFor<ReduceAlongArguments> kernel, const ImageView& src, int parts,
                   const ImageView& dst, int divisor) const;
  Status sum_short_rows(KernelFor<ShortRowsArguments> kernel, const ImageView& src,
                        const ImageView& dst, int divisor) const;
  // With vectors of at most `vector_bytes`.
  template <class Struct>
  Status launch_within(int64_t vector_bytes, KernelFor<Struct> kernel,
                       typename KernelFor<Struct>::Arguments&& arguments) const;
  LineArguments line_of(const ImageView& dst, int divisor) const;

  bool is_extreme() const { return op_ >= ReduceOp::min; }
  bool can_split(Type type, int64_t terms) const;
  int64_t bands_for(const ImageView& src, int64_t length, int64_t rows) const;
  // What one round may take; the rounds after it need under an eighth as much.
  int64_t spare_count() const { return scratch_count_ - scratch_count_ / 8; }
  ImageView take_partials(int64_t width, int64_t height, int64_t channels);

  Call call_;
  ReduceOp op_;
  double* scratch_;
  int64_t scratch_count_;
};

// Gives `run` a reducer, with scratch on the device of `src`, and the divisor for lines of `count`.
template <class Run>
Status with_reducer(const char* name, ReduceOp op, const ImageView& src, int64_t count,
                    const Context& context, const Run& run) {
  const auto divisor = static_cast<int>(op == ReduceOp::avg || count == 0 ? count : 1);
  const auto run_in = [&](const Call& call, void* scratch, size_t bytes) {
    LineReducer reducer(call, op, static_cast<double*>(scratch), bytes / sizeof(double));
    return run(reducer, divisor);
  };
  if (!src.device().is_cuda()) {
    alignas(64) std::array<double, 16384> partials;
    return run_in({name, context, src.device()}, partials.data(), sizeof partials);
  }
  const Extreme extreme{op == ReduceOp::min || op == ReduceOp::max};
  SYLVITE_TRY(check_built(name, kernels::reduce_down(src.type(), extreme, Scalar{false}).kernel,
                          src.device()));
  cuda::Session session(name, context);
  SYLVITE_TRY(session.open(src.device(), cuda_scratch_bytes()));
  void* partials = reinterpret_cast<void*>(session.take_scratch(cuda_scratch_bytes()));
  return run_in({name, context, src.device(), &session}, partials, cuda_scratch_bytes());
}

}  // namespace sylvite::detail
