// Loads, stores and atomics, and the checks on them.
#include <utility>

#include "machine.h"
#include "opcode.h"

namespace ptx {
namespace {

// Where shared and local memory lie among generic addresses. Global ones are their own.
constexpr uint64_t window_of(Space space) {
  return space == Space::shared ? uint64_t{1} << 32 : space == Space::local ? uint64_t{2} << 32 : 0;
}

// One warp's request: it finds and checks each lane's bytes, and counts the cost.
class Request {
 public:
  Request(const Instruction& in, Warp& warp, Use use, size_t bytes)
      : in_(in), warp_(warp), block_(*warp.block), use_(use), bytes_(bytes) {}

  // Calls visit(lane, its bytes), which says whether it left them as they were.
  void run(Mask active, auto visit) {
    const Lanes& bases = warp_[in_.src[0]];
    const uint64_t address_bits = in_.narrow_address ? UINT32_MAX : UINT64_MAX;
    for_each_lane(active, [&](uint32_t lane) {
      const uint32_t thread = warp_.index * kWarpSize + lane;
      try {
        const uint64_t address = (bases[lane] + in_.offset) & address_bits;
        if (address % bytes_ != 0) {
          fail(kMisalignedAddress, "misaligned: ", bytes_, " bytes at 0x", std::hex, address);
        }
        if (!region_.holds(address, bytes_)) find_region(address);
        const uint64_t offset = address - region_.base;
        const uint64_t own = space_ == Space::local ? thread * region_.size : 0;
        const bool unchanged = visit(lane, region_.data + own + offset);
        if (space_ == Space::global) sectors_[global_lanes_++] = address / 32;
        if (region_.history != nullptr) look_for_races(offset, thread, unchanged);
      } catch (const Fault& fault) {
        fail(fault.code, "thread ", thread, ": ", fault.what());
      }
    });
    if (block_.options.counts_requests) count();
  }

 private:
  void find_region(uint64_t address) {
    space_ = in_.space == Space::generic ? Space::global : in_.space;
    for (const Space space : {Space::shared, Space::local}) {
      if (in_.space == Space::generic && address >> 32 == window_of(space) >> 32) space_ = space;
    }
    region_ = space_ == Space::global   ? block_.heap.find(address, block_.options.strict)
              : space_ == Space::shared ? block_.shared
              : space_ == Space::local  ? block_.local
                                        : block_.parameters;
    if (in_.space == Space::generic) region_.base += window_of(space_);
    region_.check(address, bytes_);
  }

  void look_for_races(uint64_t offset, uint32_t thread, bool unchanged) {
    const Touch now{block_.epoch, block_.options.strict ? thread : warp_.index, in_.line,
                    in_.read_only};
    if (space_ == Space::shared) {
      const int grain = block_.shared_grain_log2;
      for (uint64_t i = offset >> grain; i < (offset + bytes_) >> grain; ++i) {
        note_access(region_.history[i], use_, now, {});
      }
      return;
    }
    const uint64_t piece = std::min<uint64_t>(bytes_, 4);
    for (uint64_t first = offset; first < offset + bytes_; first += piece) {
      WordHistory& word = region_.words[first / 4];
      if (piece == 4 && !word.is_in_pieces) {
        note_global_access(word.whole, now, unchanged);
        continue;
      }
      if (!std::exchange(word.is_in_pieces, true))
        std::fill_n(region_.history + first / 4 * 4, 4, word.whole);
      for (uint64_t i = first; i < first + piece; ++i)
        note_global_access(region_.history[i], now, unchanged);
    }
  }

  void note_global_access(History& history, Touch now, bool unchanged) const {
    const Touch store = history[kStore], load = history[kLoad];
    const bool is_stored = store.epoch >= block_.earlier.begin;
    if (in_.read_only && is_stored) {
      fail(kLaunchFailed, "a read-only load of what line ", uint32_t{store.line}, " stored");
    }
    if (use_ != kLoad && load.is_read_only && load.epoch >= block_.earlier.begin) {
      fail(kLaunchFailed, "a store to what line ", uint32_t{load.line}, " loaded as read-only");
    }
    // Tiles that overlap store the same results twice.
    if (use_ == kStore && is_stored && unchanged) return;
    note_access(history, use_, now, block_.earlier);
  }

  void count() {
    Counts& counts = block_.counts;
    counts.shared_accesses += space_ == Space::shared;
    counts.global_requests += global_lanes_ > 0;
    counts.global_bytes += global_lanes_ * bytes_;
    uint64_t* const end = sectors_ + global_lanes_;
    if (!std::is_sorted(sectors_, end)) std::sort(sectors_, end);
    (use_ == kLoad ? counts.load_sectors : counts.store_sectors) +=
        std::unique(sectors_, end) - sectors_;
  }

  const Instruction& in_;
  Warp& warp_;
  Block& block_;
  const Use use_;
  const size_t bytes_;
  Space space_ = Space::generic;  // Of the last lane, as is the region.
  Region region_;
  uint64_t sectors_[kWarpSize];
  size_t global_lanes_ = 0;
};

template <class T>
T read(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T, size_t kCount>
[[gnu::flatten]] void load(const Instruction& in, Warp& warp, Mask active) {
  Request(in, warp, kLoad, kCount * sizeof(T)).run(active, [&](uint32_t lane, uint8_t* bytes) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed load extends its sign.
    for (size_t i = 0; i < kCount; ++i) warp[in.dst[i]][lane] = read<T>(bytes + i * sizeof(T));
    return true;
  });
}

// For a parameter that a constant names, one lane can load for all.
template <class T>
void load_parameter(const Instruction& in, Warp& warp, Mask active) {
  const Region& parameters = warp.block->parameters;
  const uint64_t address = warp[in.src[0]][0] + in.offset;
  parameters.check(address, sizeof(T));
  Lanes values;
  values.fill(read<T>(parameters.data + address));
  warp.write(in.dst[0], values, active);
}

template <class T, size_t kCount>
[[gnu::flatten]] void store(const Instruction& in, Warp& warp, Mask active) {
  Request(in, warp, kStore, kCount * sizeof(T)).run(active, [&](uint32_t lane, uint8_t* bytes) {
    T values[kCount];
    for (size_t i = 0; i < kCount; ++i) values[i] = static_cast<T>(warp[in.src[i + 1]][lane]);
    const bool unchanged = std::memcmp(bytes, values, sizeof values) == 0;
    std::memcpy(bytes, values, sizeof values);
    return unchanged;
  });
}

enum Atomic {
  kAdd,
  kMin,
  kMax,
  kAnd,
  kOr,
  kXor,
  kExchange,
  kCompareAndSwap,
  kIncrement,
  kDecrement
};

template <class T>
T combine(const Instruction& in, T old, T b, T c) {
  if constexpr (std::is_same_v<T, float>) {
    return in.space == Space::shared ? old + b : flushed(flushed(old) + flushed(b));
  } else if constexpr (kIsFloat<T>) {
    return old + b;
  } else {
    switch (in.mode) {
      case kAdd: return to_bits(old) + to_bits(b);
      case kMin: return std::min(old, b);
      case kMax: return std::max(old, b);
      case kAnd: return old & b;
      case kOr: return old | b;
      case kXor: return old ^ b;
      case kExchange: return b;
      case kCompareAndSwap: return old == b ? c : old;
      case kIncrement: return old >= b ? 0 : old + 1;
      default: return old == 0 || old > b ? b : old - 1;
    }
  }
}

template <class T>
void atomic(const Instruction& in, Warp& warp, Mask active) {
  Request(in, warp, kAtomic, sizeof(T)).run(active, [&](uint32_t lane, uint8_t* bytes) {
    const T old = read<T>(bytes);
    const T value =
        combine(in, old, from_bits<T>(warp[in.src[1]][lane]), from_bits<T>(warp[in.src[2]][lane]));
    std::memcpy(bytes, &value, sizeof value);
    warp[in.dst[0]][lane] = to_bits(old);
    return false;
  });
}

void convert_address(const Instruction& in, Warp& warp, Mask active) {
  Lanes addresses = warp[in.src[0]];
  for (uint64_t& address : addresses) address += in.offset;
  warp.write(in.dst[0], addresses, active);
}

// Gives the bytes that each lane moves.
template <class T>
size_t decode_transfer(Opcode& op, Instruction& in) {
  using Bits = std::conditional_t<kIsFloat<T>, BitsOf<T>, T>;
  const int log_count = op.take_any({"v2", "v4"}) + 1;
  op.take("volatile");
  if (op.is("st")) {
    expect_operands(in, 0, 1 + (1 << log_count));
    if (in.space == Space::param) return 0;
    in.run = std::array{store<Bits, 1>, store<Bits, 2>, store<Bits, 4>}[log_count];
  } else {
    expect_operands(in, 1 << log_count, 1);
    in.read_only = op.take("nc");
    in.is_copy = in.space == Space::param && log_count == 0 && !in.register_address;
    in.run = in.is_copy ? load_parameter<Bits>
                        : std::array{load<Bits, 1>, load<Bits, 2>, load<Bits, 4>}[log_count];
  }
  return sizeof(T) << log_count;
}

template <class T>
size_t decode_atomic(Opcode& op, Instruction& in) {
  op.take("relaxed");
  op.take_any({"cta", "gpu", "sys"});
  const int mode =
      op.take_any({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
  if (mode < 0 || (kIsFloat<T> && mode != kAdd)) return 0;
  expect_operands(in, op.is("atom"), mode == kCompareAndSwap ? 3 : 2);
  in.mode = mode;
  in.run = atomic<T>;
  return sizeof(T);
}

}  // namespace

void decode_access(Opcode& op, Instruction& in, Kernel& kernel) {
  const bool is_atomic = op.is("atom") || op.is("red");
  if (!is_atomic && !op.is("ld") && !op.is("st") && !op.is("cvta")) return;
  in.space = static_cast<Space>(op.take_any({"global", "shared", "local", "param"}) + 1);
  if (op.is("cvta")) {
    expect_operands(in, 1, 1);
    const auto window = static_cast<int64_t>(window_of(in.space));
    in.offset = op.take("to") ? -window : window;
    in.is_copy = true;
    if (op.take("u64") && in.space != Space::param) in.run = convert_address;
    return;
  }
  op.take_type([&]<class T>(T) {
    const size_t bytes = is_atomic ? decode_atomic<T>(op, in) : decode_transfer<T>(op, in);
    if (in.space == Space::shared || in.space == Space::generic) {
      kernel.shared_grain = std::min(kernel.shared_grain, bytes);
    }
  });
}

}  // namespace ptx
