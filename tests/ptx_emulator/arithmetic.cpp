// Instructions in which each lane works on its own registers.
#include <cmath>
#include <limits>
#include <utility>

#include "machine.h"
#include "opcode.h"

namespace ptx {
namespace {

using u32 = uint32_t;
using u64 = uint64_t;

// As the last parameter of a lane's function, it receives Instruction::mode.
struct Mode {
  u32 bits;
};

template <class T>
T argument(const Instruction& in, u64 bits) {
  if constexpr (std::is_same_v<T, Mode>) {
    return {in.mode};
  } else if constexpr (std::is_same_v<T, float>) {
    return in.ftz ? flushed(from_bits<T>(bits)) : from_bits<T>(bits);
  } else {
    return from_bits<T>(bits);
  }
}

template <class T>
u64 result(const Instruction& in, T value) {
  if constexpr (std::is_same_v<T, float>) value = in.ftz ? flushed(value) : value;
  if constexpr (kIsFloat<T>) {
    if (in.saturate) value = value > 0 ? std::min(value, T{1}) : T{0};
    // Only doubles keep a NaN's payload.
    if (sizeof(T) < 8 && std::isnan(static_cast<float>(value))) return BitsOf<T>(-1) >> 1;
  }
  return to_bits(value);
}

// Inactive lanes are computed too, which lets the compiler vectorize, and then dropped.
template <class Function, class... Parameters>
void run_lanes(const Instruction& in, Warp& warp, Mask active) {
  [&]<size_t... I>(std::index_sequence<I...>) {
    const Lanes* const sources[] = {&warp[in.src[I]]...};
    Lanes values;
    for (u64 i = 0; i < kWarpSize; ++i) {
      values[i] = result(in, Function{}(argument<Parameters>(in, (*sources[I])[i])...));
    }
    warp.write(in.dst[0], values, active);
  }(std::index_sequence_for<Parameters...>{});
}

// Makes `function`, a lambda with a parameter for each source, the work of each lane.
template <class Function>
void define(Instruction& in, Function) {
  [&]<class Result, class... Parameters>(Result (Function::*)(Parameters...) const) {
    expect_operands(in, 1, (!std::is_same_v<Parameters, Mode> + ...));
    in.run = run_lanes<Function, Parameters...>;
  }(&Function::operator());
}

constexpr u64 low_bits(u32 count) {
  return count >= 64 ? ~u64{0} : (u64{1} << count) - 1;
}

template <class T>
void decode_product(Opcode& op, Instruction& in) {
  constexpr int kBits = 8 * sizeof(T);
  using Wide = std::conditional_t<kBits == 64, unsigned __int128, u64>;  // It wraps as T would.
  const int part = op.take_any({"lo", "hi", "wide"});
  in.is_int64 |= part == 2 && kBits == 32;
  if (part == 0 || (part == 2 && kBits < 64)) {
    if (op.is("mul")) define(in, [](T a, T b) { return u64(a) * u64(b); });
    if (op.is("mad")) define(in, [](T a, T b, u64 c) { return u64(a) * u64(b) + c; });
  } else if (part == 1) {
    if (op.is("mul")) define(in, [](T a, T b) { return T(Wide(a) * Wide(b) >> kBits); });
    if (op.is("mad")) define(in, [](T a, T b, T c) { return T((Wide(a) * Wide(b) >> kBits) + c); });
  }
}

template <class T>
void decode_integer(Opcode& op, Instruction& in) {
  using U = std::make_unsigned_t<T>;
  static constexpr u32 kBits = 8 * sizeof(T);
  static constexpr bool kSigned = std::is_signed_v<T>;
  // The low bits of these depend on low bits alone.
  if (op.is("add")) define(in, [](u64 a, u64 b) { return a + b; });
  if (op.is("sub")) define(in, [](u64 a, u64 b) { return a - b; });
  if (op.is("neg")) define(in, [](u64 a) { return -a; });
  if (op.is("and")) define(in, [](u64 a, u64 b) { return a & b; });
  if (op.is("or")) define(in, [](u64 a, u64 b) { return a | b; });
  if (op.is("xor")) define(in, [](u64 a, u64 b) { return a ^ b; });
  if (op.is("not")) define(in, [](u64 a) { return ~a; });
  if (op.is("shl")) define(in, [](u64 a, u32 n) { return n < kBits ? a << n : 0; });

  if (op.is("mul") || op.is("mad")) decode_product<T>(op, in);
  if (op.is("abs")) define(in, [](T a) { return a < 0 ? -u64(a) : u64(a); });
  if (op.is("min")) define(in, [](T a, T b) { return std::min(a, b); });
  if (op.is("max")) define(in, [](T a, T b) { return std::max(a, b); });
  if (op.is("sad"))
    define(in, [](T a, T b, u64 c) { return c + (a < b ? u64(b) - a : u64(a) - b); });
  if (op.is("popc")) define(in, [](U a) { return std::popcount(a); });
  if (op.is("clz")) define(in, [](U a) { return std::countl_zero(a); });
  // PTX leaves the results of dividing by zero open.
  if (op.is("div")) {
    define(in, [](T a, T b) {
      return b == 0 ? T(-1) : kSigned && b == T(-1) ? T(-u64(a)) : a / b;
    });
  }
  if (op.is("rem")) {
    define(in, [](T a, T b) { return b == 0 ? T(-1) : kSigned && b == T(-1) ? T(0) : a % b; });
  }
  if (op.is("shr")) {
    define(in,
           [](T a, u32 n) { return T(n < kBits || kSigned ? a >> std::min(n, kBits - 1) : 0); });
  }
  if (op.is("bfe")) {
    define(in, [](T a, uint8_t start, uint8_t length) {
      const u64 kept = start < kBits ? low_bits(std::min<u32>(length, kBits - start)) : 0;
      const u32 top = std::min<u32>(start + length - 1, kBits - 1);
      const bool negative = kSigned && length > 0 && (a >> top & 1);
      return (u64(a) >> start % 64 & kept) | (negative ? ~kept : 0);
    });
  }
  if (op.is("bfi")) {
    define(in, [](u64 field, u64 base, uint8_t start, uint8_t length) {
      const u64 place = start < kBits ? low_bits(length) << start : 0;
      return (base & ~place) | (field << start % 64 & place);
    });
  }
}

// Of dp4a and dp2a. The mode's bits say that a is signed, that b is, and that b's high half is
// used.
template <int kTerms>
u32 dot_product(u32 a, u32 b, u32 sum, Mode mode) {
  const auto field = [](u32 word, int index, int bits, bool is_signed) {
    const u32 top = word << (32 - bits * (index + 1));
    return is_signed ? u32(int32_t(top) >> (32 - bits)) : top >> (32 - bits);
  };
  if (mode.bits & 4) b >>= 16;
  for (int i = 0; i < kTerms; ++i) {
    sum += field(a, i, 32 / kTerms, mode.bits & 1) * field(b, i, 8, mode.bits & 2);
  }
  return sum;
}

// Instructions that exist only for 32 bits.
void decode_word(Opcode& op, Instruction& in) {
  if (op.is("prmt") && op.take("b32")) {
    define(in, [](u32 a, u32 b, u64 selectors) {
      u64 word = 0;
      for (int i = 0; i < 4; ++i, selectors >>= 4) {
        const u64 byte = (u64{b} << 32 | a) >> 8 * (selectors & 7) & 255;
        word |= (selectors & 8 ? -(byte >> 7) & 255 : byte) << 8 * i;
      }
      return word;
    });
  } else if (op.is("lop3") && op.take("b32")) {
    define(in, [](u32 a, u32 b, u32 c, u32 table) {
      u32 word = 0;
      for (int i = 0; i < 8; ++i) {
        word |= -(table >> i & 1) & (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
      }
      return word;
    });
  } else if (op.is("shf") && op.take("b32")) {
    in.mode = (op.take_any({"r", "l"}) == 1) | (op.take_any({"wrap", "clamp"}) == 1) << 1;
    define(in, [](u32 low, u32 high, u32 n, Mode mode) {
      n = mode.bits & 2 ? std::min(n, 32U) : n % 32;
      return (u64{high} << 32 | low) >> (mode.bits & 1 ? 32 - n : n);
    });
  } else if (op.is("dp4a") || op.is("dp2a")) {
    for (const int bit : {0, 1}) in.mode |= (op.take_any({"u32", "s32"}) == 1) << bit;
    if (op.is("dp2a")) {
      in.mode |= (op.take_any({"lo", "hi"}) == 1) << 2;
      define(in, [](u32 a, u32 b, u32 c, Mode mode) { return dot_product<2>(a, b, c, mode); });
    } else {
      define(in, [](u32 a, u32 b, u32 c, Mode mode) { return dot_product<4>(a, b, c, mode); });
    }
  }
}

// A double holds a half's sum or product closely enough that rounding twice does no harm.
template <class T>
using Exact = std::conditional_t<sizeof(T) == 2, double, T>;

void take_rounding(Instruction& in, int choice) {
  if (choice >= 0)
    in.rounding = std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[choice];
}

template <class T>
void decode_float(Opcode& op, Instruction& in) {
  using E = Exact<T>;
  in.ftz = sizeof(T) == 4 && op.take("ftz");
  in.saturate = op.take("sat");
  in.is_f64 = sizeof(T) == 8;
  take_rounding(in, op.take_any({"rn", "rz", "rm", "rp"}));
  op.take_any({"approx", "full"});  // The rounded result is one of those allowed.
  if (op.is("add")) define(in, [](T a, T b) { return T(E(a) + E(b)); });
  if (op.is("sub")) define(in, [](T a, T b) { return T(E(a) - E(b)); });
  if (op.is("mul")) define(in, [](T a, T b) { return T(E(a) * E(b)); });
  if (op.is("div")) define(in, [](T a, T b) { return T(E(a) / E(b)); });
  if (op.is("rcp")) define(in, [](T a) { return T(1 / E(a)); });
  if (op.is("sqrt")) define(in, [](T a) { return T(std::sqrt(E(a))); });
  if (op.is("abs")) define(in, [](T a) { return T(std::fabs(E(a))); });
  if (op.is("neg")) define(in, [](T a) { return T(-E(a)); });
  if (op.is("fma") || op.is("mad")) {
    define(in, [](T a, T b, T c) { return T(std::fma(E(a), E(b), E(c))); });
  }
  // A NaN loses, and -0 is less than +0.
  if (op.is("min")) {
    define(in, [](T a, T b) {
      return std::isnan(E(b)) || a < b || (a == b && std::signbit(E(a))) ? a : b;
    });
  }
  if (op.is("max")) {
    define(in, [](T a, T b) {
      return std::isnan(E(b)) || a > b || (a == b && std::signbit(E(b))) ? a : b;
    });
  }
}

template <class T>
void decode_comparison(Opcode& op, Instruction& in) {
  // A comparison's index has a bit for each outcome that passes: less, equal, greater, unordered.
  int passes = op.take_any({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ",
                            "leu", "gtu", "neu", "geu"});
  if (passes < 0) passes = op.take_any({"", "lo", "", "ls", "hi", "", "hs"});
  if (passes < 0) return;
  in.mode = passes;
  in.ftz = std::is_same_v<T, float> && op.take("ftz");
  in.is_f64 = std::is_same_v<T, double>;
  in.is_int64 = !kIsFloat<T> && sizeof(T) == 8;
  define(in, [](T a, T b, Mode mode) {
    return (mode.bits & (a < b ? 1 : a == b ? 2 : a > b ? 4 : 8)) != 0;
  });
}

template <class To, class From>
void decode_conversion(Opcode& op, Instruction& in) {
  in.ftz = op.take("ftz");
  in.saturate = op.take("sat");
  in.is_f64 = std::is_same_v<To, double> || std::is_same_v<From, double>;
  in.is_int64 = !kIsFloat<To> && !kIsFloat<From> && sizeof(To) == 8;
  const int to_whole = kIsFloat<From> ? op.take_any({"rni", "rzi", "rmi", "rpi"}) : -1;
  take_rounding(in, to_whole >= 0 ? to_whole : op.take_any({"rn", "rz", "rm", "rp"}));
  using Limits = std::numeric_limits<To>;
  if constexpr (kIsFloat<To>) {
    define(in, [](From a) { return To(a); });
    if constexpr (std::is_same_v<To, From>) {
      if (to_whole >= 0) define(in, [](From a) { return To(std::nearbyint(Exact<From>(a))); });
    }
  } else if constexpr (kIsFloat<From>) {
    if (to_whole < 0) return;
    define(in, [](From a) {
      // From or to 64 bits, a NaN gives the top bit alone.
      constexpr To kNan =
          sizeof(From) == 8 || sizeof(To) == 8 ? To(u64{1} << (8 * sizeof(To) - 1)) : 0;
      constexpr auto kLeast = double(Limits::min()), kMost = double(Limits::max());
      const double x = std::nearbyint(double(a));
      return x != x ? kNan : x <= kLeast ? Limits::min() : x >= kMost ? Limits::max() : To(x);
    });
  } else if (in.saturate) {
    define(in, [](From a) { return To(std::clamp<__int128>(a, Limits::min(), Limits::max())); });
  } else {
    define(in, [](From a) { return To(a); });
  }
}

// Between a register and a vector of its parts, each of `mode` bits.
void pack(const Instruction& in, Warp& warp, Mask active) {
  Lanes whole = {};
  for (u32 part = 0; part < in.src_count; ++part) {
    const Lanes& source = warp[in.src[part]];
    for (u64 i = 0; i < kWarpSize; ++i)
      whole[i] |= (source[i] & low_bits(in.mode)) << part * in.mode;
  }
  warp.write(in.dst[0], whole, active);
}

void unpack(const Instruction& in, Warp& warp, Mask active) {
  Lanes rest = warp[in.src[0]];
  for (u32 part = 0; part < in.dst_count; ++part) {
    warp.write(in.dst[part], rest, active);
    for (u64& lane : rest) lane >>= in.mode;
  }
}

void decode_move(Opcode& op, Instruction& in) {
  u32 bits = op.take("pred") ? 1 : 0;
  op.take_type([&](auto type) { bits = 8 * sizeof type; });
  if (bits == 0 || in.dst_count == 0 || in.src_count == 0) return;
  in.is_copy = in.src_count == 1 && in.dst_count == 1;
  in.mode = bits / (in.src_count * in.dst_count);
  if (in.is_copy) return define(in, [](u64 a) { return a; });
  in.run = in.src_count > 1 ? pack : unpack;
}

}  // namespace

void decode_arithmetic(Opcode& op, Instruction& in) {
  if (op.is("mov")) return decode_move(op, in);
  if (op.is("selp")) {
    return op.take_type(
        [&](auto) { define(in, [](u64 a, u64 b, u64 p) { return p & 1 ? a : b; }); });
  }
  if (op.is("setp")) return op.take_type([&]<class T>(T) { decode_comparison<T>(op, in); });
  if (op.is("cvt")) {
    return op.take_type([&]<class To>(To) {
      op.take_type([&]<class From>(From) { decode_conversion<To, From>(op, in); });
    });
  }
  decode_word(op, in);
  if (in.run != nullptr) return;
  if (op.take("pred")) return decode_integer<u64>(op, in);  // A predicate is its lowest bit.
  in.is_division = op.is("div") || op.is("rem") || op.is("rcp") || op.is("sqrt");
  op.take_integer([&]<class T>(T) {
    in.is_int64 = sizeof(T) == 8;
    decode_integer<T>(op, in);
  });
  op.take_float([&]<class T>(T) { decode_float<T>(op, in); });
}

}  // namespace ptx
