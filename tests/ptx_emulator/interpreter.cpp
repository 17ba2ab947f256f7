// Runs a launch: block after block, each warp from one barrier to the next, all of its lanes at
// once.
#include <algorithm>
#include <optional>
#include <utility>

#include "machine.h"

namespace ptx {
namespace {

// Lanes of a warp that are at the same instruction.
struct Path {
  uint32_t pc;
  Mask lanes;
};

struct ScheduledWarp : Warp {
  std::vector<Path> paths;
  Mask waiting = 0;  // At the barrier.

  void add(uint32_t pc, Mask lanes) {
    if (lanes == 0) return;
    for (Path& path : paths) {
      if (path.pc == pc) return void(path.lanes |= lanes);
    }
    paths.push_back({pc, lanes});
  }
};

// The host's rounding and flushing, which a kernel must neither see nor change.
struct DefaultFloatEnvironment {
  DefaultFloatEnvironment() { std::fegetenv(&saved), std::fesetenv(FE_DFL_ENV); }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved); }
  std::fenv_t saved;
};

uint32_t last_epoch = 0;  // Global memory's histories outlive a launch.
// Kept from one launch to the next, since filling it takes longer than most small launches do.
std::vector<Lanes> registers;

class Interpreter {
 public:
  Interpreter(const Launch& launch, Heap& heap, const Options& options)
      : launch_(launch),
        kernel_(*launch.kernel),
        parameters_(launch.parameters),
        shared_(kernel_.shared_bytes + launch.shared_bytes),
        local_(kernel_.local_bytes * launch.block.count()),
        history_(shared_.size() / kernel_.shared_grain),
        warps_((launch.block.count() + kWarpSize - 1) / kWarpSize),
        block_{heap, options} {
    block_.parameters = {0, parameters_.size(), parameters_.data()};
    block_.shared = {0, shared_.size(), shared_.data(), history_.data()};
    block_.shared_grain_log2 = std::countr_zero(kernel_.shared_grain);
    block_.local = {0, kernel_.local_bytes, local_.data()};
    block_.earlier.begin = last_epoch + 1;

    // With no barrier each warp runs to its end, so one register file serves them all.
    const size_t files = kernel_.has_barrier ? warps_.size() : 1;
    Lanes poison;
    std::memset(&poison, kPoison, sizeof poison);
    if (registers.size() < files * kernel_.slots) registers.resize(files * kernel_.slots, poison);
    for (uint32_t i = 0; i < warps_.size(); ++i) {
      Warp& warp = warps_[i];
      warp = {&block_, &registers[i % files * kernel_.slots], i};
      if (i >= files) continue;
      for (const auto& [bits, slot] : kernel_.constants) warp[slot].fill(bits);
      for (uint32_t lane = 0; lane < kWarpSize; ++lane) warp[kLaneId][lane] = lane;
      set(warp, kNtid, {launch.block.x, launch.block.y, launch.block.z});
      set(warp, kNctaid, {launch.grid.x, launch.grid.y, launch.grid.z});
    }
    thread_ids_.resize(warps_.size());
    for (uint32_t thread = 0; thread < launch.block.count(); ++thread) {
      const auto id = launch.block.place_of(thread);
      for (int axis = 0; axis < 3; ++axis) {
        thread_ids_[thread / kWarpSize][axis][thread % kWarpSize] = id[axis];
      }
    }
  }

  const Counts& counts() const { return block_.counts; }

  void run_block(uint64_t index) try {
    std::ranges::fill(shared_, kPoison);
    std::ranges::fill(local_, kPoison);
    block_.earlier.end = block_.epoch = ++last_epoch;
    ++block_.counts.blocks;
    barrier_.reset();
    for (ScheduledWarp& warp : warps_) {
      const uint64_t lanes = std::min(launch_.block.count() - warp.index * kWarpSize, kWarpSize);
      warp.live = kAllLanes >> (kWarpSize - lanes);
      std::ranges::copy(thread_ids_[warp.index], &warp[kTid]);
      set(warp, kCtaid, launch_.grid.place_of(index));
      run_warp(warp, {0, warp.live});
    }
    while (barrier_) {
      const uint32_t next = *barrier_ + 1;
      barrier_.reset();
      block_.epoch = ++last_epoch;
      for (ScheduledWarp& warp : warps_) run_warp(warp, {next, std::exchange(warp.waiting, 0)});
    }
  } catch (const Fault& fault) {
    fail(fault.code, kernel_.name, ", line ", kernel_.code[pc_].line, ", `", kernel_.text[pc_],
         "`, block ", index, ": ", fault.what());
  }

 private:
  static void set(const Warp& warp, Slot first, const std::array<uint64_t, 3>& values) {
    for (Slot axis = 0; axis < 3; ++axis) warp[first + axis].fill(values[axis]);
  }

  // Until each lane has exited or waits. The path farthest from the exit goes first: a point that
  // every way out passes through is nearer than all that lead to it, so lanes meet again there.
  void run_warp(ScheduledWarp& warp, Path start) {
    warp.add(start.pc, start.lanes);
    while (!warp.paths.empty()) {
      const auto farthest = std::ranges::max_element(
          warp.paths, {}, [&](Path path) { return kernel_.code[path.pc].distance_to_exit; });
      const Path path = *farthest;
      warp.paths.erase(farthest);
      run_path(warp, path);
    }
  }

  // Until the lanes may part, or meet others.
  void run_path(ScheduledWarp& warp, Path path) {
    Counts& counts = block_.counts;
    for (pc_ = path.pc;; ++pc_) {
      const Instruction& in = kernel_.code[pc_];
      if (in.is_target && pc_ != path.pc && !warp.paths.empty()) return warp.add(pc_, path.lanes);
      Mask active = path.lanes;
      if (in.guard != kSink) active &= warp.where(in.guard) ^ (in.guard_negated ? kAllLanes : 0);
      ++counts.instructions;
      counts.active_lanes += std::popcount(path.lanes);
      counts.copies += in.is_copy;
      counts.f64 += in.is_f64;
      counts.int64 += in.is_int64;
      counts.divisions += in.is_division;
      if (in.flow != Flow::next) return redirect(warp, in, active, path.lanes & ~active);
      if (active == 0) continue;
      if (in.rounding != FE_TONEAREST) std::fesetround(in.rounding);
      in.run(in, warp, active);
      if (in.rounding != FE_TONEAREST) std::fesetround(FE_TONEAREST);
    }
  }

  void redirect(ScheduledWarp& warp, const Instruction& in, Mask taken, Mask others) {
    warp.add(pc_ + 1, others);
    if (in.flow == Flow::branch) warp.add(in.target, taken);
    if (in.flow == Flow::exit) warp.live &= ~taken;
    if (in.flow != Flow::barrier || taken == 0) return;
    if (barrier_ && *barrier_ != pc_) {
      fail(kLaunchFailed, "not all live threads reach this barrier: some wait on line ",
           kernel_.code[*barrier_].line);
    }
    ++block_.counts.barriers;
    barrier_ = pc_;
    warp.waiting |= taken;
  }

  const Launch& launch_;
  const Kernel& kernel_;
  std::vector<uint8_t> parameters_, shared_, local_;
  std::vector<History> history_;
  std::vector<std::array<Lanes, 3>> thread_ids_;
  std::vector<ScheduledWarp> warps_;
  Block block_;
  std::optional<uint32_t> barrier_;  // Where threads wait.
  uint32_t pc_ = 0;
};

}  // namespace

void check_limits(const Launch& launch) {
  const auto& [kernel, grid, block, shared_bytes, parameters] = launch;
  const auto limit = [&](const char* what, uint64_t value, uint64_t least, uint64_t most) {
    if (value >= least && value <= most) return;
    fail(kInvalidValue, launch.kernel->name, ": ", what, " is ", value, ", past the limits of ",
         least, " to ", most);
  };
  limit("the grid's x", grid.x, 1, INT32_MAX);
  limit("the grid's y", grid.y, 1, 65535);
  limit("the grid's z", grid.z, 1, 65535);
  limit("the block's x or y", std::max(block.x, block.y), 1, 1024);
  limit("the block's z", block.z, 1, 64);
  limit("the block's size", block.count(), 1, 1024);
  limit("shared memory", kernel->shared_bytes + shared_bytes, 0, 48 << 10);
  limit("the parameters' size", parameters.size(), 0, 4096);
}

Counts run(const Launch& launch, Heap& heap, const Options& options) {
  const DefaultFloatEnvironment environment;
  Interpreter interpreter(launch, heap, options);
  const uint64_t blocks = launch.grid.count();
  const uint64_t runs = options.sample > 0 ? std::min(options.sample, blocks) : blocks;
  for (uint64_t i = 0; i < runs; ++i) {
    // A scattered block of each stretch, since a fixed step might keep to an image's edge.
    const auto start_of = [&](unsigned __int128 stretch) { return stretch * blocks / runs; };
    const uint64_t scatter = i * 0x9e3779b97f4a7c15 >> 32;
    interpreter.run_block(start_of(i) + scatter % (start_of(i + 1) - start_of(i)));
  }
  return interpreter.counts();
}

}  // namespace ptx
