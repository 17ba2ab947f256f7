// Turns PTX text into kernels.
#include <cstring>
#include <utility>

#include "opcode.h"

namespace ptx {
namespace {

class Tokens {
 public:
  explicit Tokens(const char* source) : next_(source) { take(); }

  const std::string& peek() const { return token_; }  // Empty at the end.
  const char* position() const { return next_ - token_.size(); }
  uint32_t line() const { return line_; }

  std::string take() {
    skip_blanks();
    const char* start = next_;
    while (std::isalnum(*next_) || (*next_ != 0 && std::strchr("_$%.", *next_))) ++next_;
    if (next_ == start && *next_ != 0) ++next_;
    if (token_.empty() && std::exchange(started_, true)) fail(kInvalidPtx, "the text ends early");
    return std::exchange(token_, std::string(start, next_));
  }
  bool take(std::string_view token) { return token_ == token && !take().empty(); }
  void expect(std::string_view token) {
    if (!take(token)) fail(kInvalidPtx, "expected ", token, ", not ", token_);
  }

  // An integer, or the bits of a float in hexadecimal.
  uint64_t take_number() {
    if (take("-")) return -take_number();
    const std::string text = take();
    const bool is_float = text.starts_with("0f") || text.starts_with("0d");
    char* end = nullptr;
    const uint64_t value =
        std::strtoull(text.c_str() + (is_float ? 2 : 0), &end, is_float ? 16 : 0);
    if (*end != 0 && std::strcmp(end, "U") != 0) fail(kInvalidPtx, "unknown number ", text);
    return value;
  }

 private:
  void skip_blanks() {
    for (;; ++next_) {
      if (next_[0] == '/' && next_[1] == '/') next_ += std::strcspn(next_, "\n");
      if (!std::isspace(*next_)) return;
      line_ += *next_ == '\n';
    }
  }

  const char* next_;
  std::string token_;
  uint32_t line_ = 1;
  bool started_ = false;
};

class KernelParser {
 public:
  explicit KernelParser(Tokens& tokens) : tokens_(tokens) {
    for (const auto& [name, slot] : {std::pair{"%tid.", kTid},
                                     {"%ntid.", kNtid},
                                     {"%ctaid.", kCtaid},
                                     {"%nctaid.", kNctaid}}) {
      for (Slot axis = 0; axis < 3; ++axis) slots_[std::string(name) + "xyz"[axis]] = slot + axis;
    }
  }

  // From the name that follows .entry to the closing brace.
  Kernel parse() try {
    kernel_.name = tokens_.take();
    tokens_.expect("(");
    while (tokens_.take(".param")) {
      const size_t offset = variable(kernel_.parameter_bytes);
      kernel_.parameters.push_back({offset, kernel_.parameter_bytes - offset});
      tokens_.take(",");
    }
    tokens_.expect(")");
    tokens_.expect("{");
    for (int depth = 1; depth > 0;) {
      if (tokens_.take("{")) {
        ++depth;
      } else if (tokens_.take("}")) {
        --depth;
      } else {
        statement();
      }
    }
    emit({.flow = Flow::exit});
    link_branches();
    return std::move(kernel_);
  } catch (const Fault& fault) {
    fail(fault.code, kernel_.name, ", line ", line_, ", `", text_, "`: ", fault.what());
  }

 private:
  void statement() {
    line_ = tokens_.line();
    text_.assign(tokens_.position(), std::strcspn(tokens_.position(), ";\n"));
    std::erase(text_, '\t');
    if (tokens_.take(".reg")) {
      registers();
    } else if (tokens_.take(".local")) {
      variable(kernel_.local_bytes);
    } else if (tokens_.take(".shared")) {
      variable(kernel_.shared_bytes);
    } else if (tokens_.take(".pragma")) {
      while (tokens_.peek() != ";") tokens_.take();
    } else {
      Instruction in;
      if (tokens_.take("@")) {
        in.guard_negated = tokens_.take("!");
        in.guard = value();
      }
      const std::string word = tokens_.take();
      if (!tokens_.take(":")) {
        instruction(Opcode(word), in);
      } else if (tokens_.take(".branchtargets")) {
        do tables_[word].push_back(tokens_.take());
        while (tokens_.take(","));
      } else {
        return void(labels_[word] = kernel_.code.size());
      }
    }
    tokens_.expect(";");
  }

  void registers() {
    const std::string type = tokens_.take();
    do {
      register_types_[tokens_.take()] = type;
      if (tokens_.take("<")) tokens_.take_number(), tokens_.expect(">");
    } while (tokens_.take(","));
  }

  // Places a variable after the `used` bytes of its space, and gives its address.
  size_t variable(size_t& used) {
    size_t alignment = tokens_.take(".align") ? tokens_.take_number() : 1;
    size_t bytes = 0;
    Opcode(tokens_.take()).take_type([&](auto type) { bytes = sizeof type; });
    if (bytes == 0) fail(kInvalidPtx, "unknown type");
    alignment = std::max(alignment, bytes);
    if (tokens_.take(".ptr")) {
      tokens_.take(".global");
      if (tokens_.take(".align")) tokens_.take_number();
    }
    const size_t address = (used + alignment - 1) / alignment * alignment;
    slots_[tokens_.take()] = constant(address);
    if (tokens_.take("[")) bytes *= tokens_.take_number(), tokens_.expect("]");
    used = address + bytes;
    return address;
  }

  void instruction(Opcode op, Instruction& in) {
    if (op.is("bra")) {
      op.take("uni");
      in.flow = Flow::branch;
      branches_.emplace_back(kernel_.code.size(), tokens_.take());
    } else if (op.is("brx") && op.take("idx") && in.guard == kSink) {
      indexed_branch();
      in.run = [](const Instruction&, Warp&, Mask) { fail(kLaunchFailed, "no such target"); };
    } else if (op.is("ret") || op.is("exit")) {
      in.flow = Flow::exit;
    } else if ((op.is("bar") || op.is("barrier")) && op.take("sync")) {
      op.take("aligned");
      tokens_.take_number();  // Its name adds nothing, since all must wait at one instruction.
      in.flow = Flow::barrier;
      kernel_.has_barrier = true;
    } else {
      if (tokens_.peek() != ";") operands(in);
      check_narrow_store(op, in);
      decode_access(op, in, kernel_);
      if (in.run == nullptr) decode_exchange(op, in);
      if (in.run == nullptr) decode_arithmetic(op, in);
    }
    if ((in.flow == Flow::next && in.run == nullptr) || !op.is_spent()) {
      fail(kInvalidPtx, "unknown instruction");
    }
    emit(in);
  }

  // PTX says that a store takes the low bits of a wider register. But if a float instruction wrote
  // that register, ptxas converts its value instead.
  void check_narrow_store(Opcode op, const Instruction& in) {
    op.take_type([&]<class T>(T) {
      for (int i = 1; op.is("st") && i < in.src_count; ++i) {
        if (float_bytes_[in.src[i]] > sizeof(T))
          fail(kInvalidPtx, "ptxas would convert this float, and not store its low bits");
      }
      if (!std::is_integral_v<T> && !op.is("setp") && in.dst_count == 1)
        float_bytes_[in.dst[0]] = sizeof(T);
    });
  }

  // As a comparison and a branch for each target.
  void indexed_branch() {
    const Slot index = value();
    const Slot chosen = kernel_.slots++;
    tokens_.expect(",");
    for (uint64_t i = 0; const std::string& label : tables_[tokens_.take()]) {
      Instruction test{
          .dst = {chosen}, .src = {index, constant(i++)}, .dst_count = 1, .src_count = 2};
      Opcode equal("setp.eq.u32");
      decode_arithmetic(equal, test);
      emit(test);
      branches_.emplace_back(kernel_.code.size(), label);
      emit({.flow = Flow::branch, .guard = chosen});
    }
  }

  void emit(const Instruction& in) {
    kernel_.code.emplace_back(in).line = line_;
    kernel_.text.push_back(text_);
  }

  // The first operand is the destination, unless it is an address.
  void operands(Instruction& in) {
    bool is_first = true;
    const auto add = [&](bool is_destination) {
      if (is_destination ? in.dst_count == in.dst.size() : in.src_count == in.src.size()) {
        fail(kInvalidPtx, "too many operands");
      }
      (is_destination ? in.dst[in.dst_count++] : in.src[in.src_count++]) = value();
    };
    do {
      if (tokens_.take("[")) {
        in.register_address = !type_of(tokens_.peek()).empty();
        in.narrow_address = type_of(tokens_.peek()).ends_with("32");
        add(false);
        if (tokens_.take("+")) in.offset = static_cast<int64_t>(tokens_.take_number());
        tokens_.expect("]");
      } else {
        const bool is_vector = tokens_.take("{");
        do add(is_first);
        while (tokens_.take(is_vector ? "," : "|"));
        if (is_vector) tokens_.expect("}");
      }
      is_first = false;
    } while (tokens_.take(","));
  }

  // Empty for what is not a register. %r12 may be declared by itself, or as one of %r<20>.
  std::string type_of(const std::string& name) const {
    auto found = register_types_.find(name);
    if (found == register_types_.end()) {
      found = register_types_.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
    }
    return found != register_types_.end() ? found->second : "";
  }

  Slot value() {
    const char first = tokens_.peek()[0];
    if (first == '-' || std::isdigit(first)) return constant(tokens_.take_number());
    const std::string name = tokens_.take();
    if (const auto found = slots_.find(name); found != slots_.end()) return found->second;
    if (type_of(name).empty()) fail(kInvalidPtx, "unknown operand ", name);
    return slots_[name] = kernel_.slots++;
  }

  Slot constant(uint64_t bits) {
    const auto [place, is_new] = kernel_.constants.try_emplace(bits, kernel_.slots);
    kernel_.slots += is_new;
    return place->second;
  }

  void link_branches() {
    std::vector<Instruction>& code = kernel_.code;
    for (const auto& [index, label] : branches_) {
      if (!labels_.contains(label)) fail(kInvalidPtx, "unknown label ", label);
      code[index].target = labels_[label];
      code[code[index].target].is_target = true;
    }
    for (bool changed = true; std::exchange(changed, false);) {
      for (size_t i = code.size(); i-- > 0;) {
        Instruction& in = code[i];
        const bool jumps = in.flow == Flow::branch;
        uint32_t distance = in.flow == Flow::exit && in.guard == kSink ? 0 : in.distance_to_exit;
        if (jumps) distance = std::min(distance, code[in.target].distance_to_exit + 1);
        if (distance > 0 && (!jumps || in.guard != kSink)) {
          distance = std::min(distance, code[i + 1].distance_to_exit + 1);
        }
        changed |= std::exchange(in.distance_to_exit, distance) != distance;
      }
    }
  }

  Tokens& tokens_;
  Kernel kernel_;
  std::map<std::string, Slot> slots_ = {{"_", kSink}, {"%laneid", kLaneId}};
  std::map<std::string, std::string> register_types_;
  std::map<Slot, size_t> float_bytes_;  // Of the registers that float instructions write.
  std::map<std::string, size_t> labels_;
  std::map<std::string, std::vector<std::string>> tables_;  // Of labels.
  std::vector<std::pair<size_t, std::string>> branches_;
  uint32_t line_ = 0;  // Of the current statement.
  std::string text_;
};

}  // namespace

Module parse(const char* source) {
  Module module;
  for (Tokens tokens(source); !tokens.peek().empty();) {
    if (tokens.take(".version") || tokens.take(".target")) {
      tokens.take();
    } else if (tokens.take(".address_size")) {
      tokens.expect("64");
    } else {
      tokens.take(".visible");
      tokens.expect(".entry");
      const std::string name = tokens.peek();
      module[name] = KernelParser(tokens).parse();
    }
  }
  return module;
}

}  // namespace ptx
