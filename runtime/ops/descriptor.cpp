#include "ops/descriptor.h"

#include <cinttypes>
#include <cstdio>

#include "core/failure.h"

namespace sylvite::detail {
namespace {

using Text = std::array<char, 96>;

// Such as "a, b or c".
Text listed(const char* const* words, int count) {
  Text text = {};
  size_t used = 0;
  for (int i = 0; i < count && used < text.size(); ++i) {
    const char* before = i == 0 ? "" : i + 1 < count ? ", " : " or ";
    used += std::snprintf(&text[used], text.size() - used, "%s%s", before, words[i]);
  }
  return text;
}

Text listed(TypeSet types) {
  std::array<const char*, kAllTypes.size()> names = {};
  int count = 0;
  for (const Type type : kAllTypes) {
    if (types.has(type)) names[count++] = name(type);
  }
  return listed(names.data(), count);
}

}  // namespace

Status refuse_type(const char* op, const char* argument, Type type, TypeSet offered) {
  return failure(StatusCode::unsupported, "%s: %s is %s; it must be %s", op, argument, name(type),
                 listed(offered).data());
}

Status refuse_source(const OpDescriptor& op, const Argument& src) {
  if (op.types.has(src.view.type())) {
    return failure(StatusCode::unsupported, "%s: %s has %" PRId64 " channels; it must have 1",
                   src.op, src.name, src.view.channels());
  }
  return refuse_type(src.op, src.name, src.view.type(), op.types);
}

Status refuse_choice(const char* op, const Choice& choice) {
  return failure(StatusCode::invalid_argument, "%s: options.%s is not %s", op, choice.name,
                 listed(choice.words, choice.count).data());
}

Status check_output_type(const OpDescriptor& op, const char* caller, Type source, Type result) {
  const TypeSet offered = op.output.types_for(source);
  if (result >= Type::u8 && result <= Type::f64 && offered.has(result)) return {};
  return failure(StatusCode::unsupported, "%s: dst is %s; for %s input it must be %s", caller,
                 name(result), name(source), listed(offered).data());
}

}  // namespace sylvite::detail
