#include "schedules/fused/code.h"

#include <utility>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

template <class Access>
bool is_aligned(const Access* access) {
  return access != nullptr && access->index.type().is_vector() && access->alignment.modulus > 1;
}

Stmt or_nothing(const Stmt& statement) {
  return statement.defined() ? statement : Evaluate::make(0);
}

}  // namespace

Expr Array::load(const Expr& index, int lanes) const {
  return load_if(const_true(lanes), index);
}

Stmt Array::store(const Expr& index, const Expr& value) const {
  return store_if(const_true(value.type().lanes()), index, value);
}

Expr Array::load_if(const Expr& lanes_wanted, const Expr& index) const {
  const int lanes = lanes_wanted.type().lanes();
  return Load::make(type.with_lanes(lanes), name, counting_from(first + index, lanes), {}, {},
                    lanes_wanted, {alignment, 0});
}

Stmt Array::store_if(const Expr& lanes_wanted, const Expr& index, const Expr& value) const {
  const Expr places = counting_from(first + index, value.type().lanes());
  return Halide::Internal::Store::make(name, prepared(value), places, {}, lanes_wanted,
                                       {alignment, 0});
}

Expr Array::address() const {
  return reinterpret(UInt(64), Variable::make(Handle(), name)) +
         cast(UInt(64), cast(Int(64), first) * type.bytes());
}

Expr stride_of(const std::string& buffer, int axis) {
  return Variable::make(Int(32), buffer + ".stride." + std::to_string(axis));
}

Array row_of(const std::string& buffer, Type type, const Expr& y) {
  return {buffer, type, cast(Int(64), y) * cast(Int(64), stride_of(buffer))};
}

// A branch stays one, around all of the lanes.
void Code::store_lanes(Scalars scalars, const Array& to, const Expr& value) {
  const Expr inner = scalars.unwrapped(value);
  const Call* choice = Call::as_intrinsic(inner, {Call::if_then_else});
  const auto* same = choice != nullptr ? choice->args[0].as<Broadcast>() : nullptr;
  if (choice != nullptr && (same != nullptr || choice->args[0].type().is_scalar())) {
    when(
        scalars.lane_of(choice->args[0], 0), [&] { store_lanes(scalars, to, choice->args[1]); },
        [&] { store_lanes(scalars, to, choice->args[2]); });
    return;
  }
  for (int lane = 0; lane < value.type().lanes(); ++lane)
    add(to.store(lane, scalars.lane_of(inner, lane)));
}

std::vector<Expr> Code::let_each(std::vector<Expr> values) {
  for (Expr& value : values) value = let(value);
  return values;
}

Expr Code::let(const Expr& value) {
  if (!keeps_to_scalars_ || is_aligned(value.as<Load>())) return named(value);
  const int lanes = value.type().lanes();
  Scalars scalars;
  Expr inner = scalars.unwrapped(prepared(value));
  if (lanes > 1 && Call::as_intrinsic(inner, {Call::if_then_else}) != nullptr) {
    const Array registers = allocate(value.type().element_of(), lanes);
    store_lanes(scalars, registers, inner);
    inner = registers.load(0, lanes);
  }
  Exprs each(lanes);
  for (int lane = 0; lane < lanes; ++lane) each[lane] = named(scalars.lane_of(inner, lane));
  return Shuffle::make_concat(each);
}

Expr Code::named(const Expr& value) {
  if (is_const(value) || value.as<Variable>() != nullptr) return value;
  const std::string name = unique_name("value");
  lines_.emplace_back([name, bound = prepared(value)](const Stmt& rest) {
    return LetStmt::make(name, bound, or_nothing(rest));
  });
  return Variable::make(value.type(), name);
}

Array Code::allocate(Type type, const Expr& count, MemoryType memory) {
  const std::string name = unique_name("array");
  lines_.emplace_back([=](const Stmt& rest) {
    return Allocate::make(name, type, memory, {count}, const_true(), or_nothing(rest));
  });
  return {name, type};
}

Array Code::point_to(Type type, const Expr& address) {
  return {let(Reinterpret::make(Handle(), address)).as<Variable>()->name, type};
}

void Code::add(const Stmt& statement) {
  const auto* store = statement.as<Halide::Internal::Store>();
  if (keeps_to_scalars_ && store != nullptr && store->index.type().is_vector() &&
      !is_aligned(store)) {
    store_lanes({}, {store->name, store->value.type().element_of(), store->index.as<Ramp>()->base},
                let(store->value));
    return;
  }
  lines_.emplace_back(
      [=](const Stmt& rest) { return rest.defined() ? Block::make(statement, rest) : statement; });
}

Stmt Code::block_of(const Body& body) {
  std::vector<Line> outer = std::exchange(lines_, {});
  body();
  Stmt rest;
  for (auto line = lines_.rbegin(); line != lines_.rend(); ++line) rest = (*line)(rest);
  lines_ = std::move(outer);
  return or_nothing(rest);
}

void Code::loop(const std::string& suffix, const Expr& count, const LoopBody& body, ForType kind) {
  if (kind == ForType::Unrolled) {
    for (int i = 0; i < as_const_int(count).value_or(0); ++i) body(i);
    return;
  }
  const Expr extent = let(count);
  const std::string name = unique_name("loop") + (suffix.front() == '.' ? "" : ".") + suffix;
  const Stmt inner = block_of([&] { body(Variable::make(Int(32), name)); });
  add(For::make(name, 0, extent, kind, Partition::Never,
                is_gpu(kind) ? DeviceAPI::CUDA : DeviceAPI::None, inner));
}

void Code::when(const Expr& condition, const Body& body, const Body& otherwise) {
  const Stmt chosen = block_of(body);
  add(IfThenElse::make(prepared(condition), chosen, otherwise ? block_of(otherwise) : Stmt()));
}

Stmt Code::finish(const std::vector<std::string>& buffers) {
  const std::vector<Line> written = std::exchange(lines_, {});
  Stmt nest = block_of([&] { lines_ = written; });
  for (const std::string& buffer : buffers) {
    const auto name_field = [&](const std::string& suffix, Type type, const char* getter,
                                const Exprs& axis) {
      Exprs arguments = {Variable::make(type_of<halide_buffer_t*>(), buffer + ".buffer")};
      arguments.insert(arguments.end(), axis.begin(), axis.end());
      nest =
          LetStmt::make(buffer + suffix, Call::make(type, getter, arguments, Call::Extern), nest);
    };
    name_field("", Handle(), Call::buffer_get_host, {});
    for (const int axis : {0, 1, 2}) {
      const std::string number = std::to_string(axis);
      name_field(".extent." + number, Int(32), Call::buffer_get_extent, {axis});
      if (axis > 0) name_field(".stride." + number, Int(32), Call::buffer_get_stride, {axis});
    }
  }
  return nest;
}

}  // namespace sylvite::gen
