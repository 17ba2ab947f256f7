#include "ops/pointwise_rules.h"

#include <cinttypes>
#include <cmath>

#include "core/failure.h"
#include "core/float_mode.h"

namespace sylvite::detail {

constexpr StatusCode kInvalid = StatusCode::invalid_argument;

Status check_operand_number(const char* op, const char* argument, double number, const char* source,
                            Type type, bool is_bits) {
  const DefaultFloatMode float_mode;  // A signalling NaN must not trap.
  if (!kIntegerTypes.has(type)) return {};
  if (std::isnan(number))
    return failure(kInvalid, "%s: %s is NaN, but %s is %s", op, argument, source, name(type));
  const auto count = static_cast<double>(int64_t{1} << 8 * size_of(type));
  if (!is_bits || (number >= -count / 2 && number < count && number == std::trunc(number)))
    return {};
  return failure(kInvalid, "%s: %s is %.17g; for %s it must be a whole number from %.0f to %.0f",
                 op, argument, number, name(type), -count / 2, count - 1);
}

Status check_table(const Argument& table, Type source) {
  const ImageView& view = table.view;
  SYLVITE_TRY(check_view(table));
  if (!kU8U16F32.has(view.type())) return refuse_type(table.op, table.name, view.type(), kU8U16F32);
  const int64_t count = row_elements(view) * view.height(),
                wanted = int64_t{1} << 8 * size_of(source);
  if (count != wanted) {
    return failure(kInvalid, "%s: %s has %" PRId64 " entries; for %s it must have %" PRId64,
                   table.op, table.name, count, name(source), wanted);
  }
  if (is_dense(view)) return {};
  return failure(StatusCode::unsupported, "%s: %s has padded rows; it must be dense", table.op,
                 table.name);
}

Status check_channel_list(const ChannelList& channels, int64_t source_channels) {
  if (channels.size() < 1 || channels.size() > 4) {
    return failure(kInvalid, "mix_channels: channels lists %zu; it must list 1 to 4",
                   channels.size());
  }
  for (size_t i = 0; i < channels.size(); ++i) {
    if (channels[i] >= -1 && channels[i] < source_channels) continue;
    return failure(kInvalid,
                   "mix_channels: channels has %d; each must be 0 to %" PRId64 ", or -1 for fill",
                   channels[i], source_channels - 1);
  }
  return {};
}

Status check_channel_order(ChannelOrder order, int64_t source_channels) {
  SYLVITE_TRY(check_choice("to_gray", "order", order));
  const int wanted = channels_in(order);
  if (source_channels == wanted) return {};
  return failure(kInvalid, "to_gray: src has %" PRId64 " channels, but the order %s has %d",
                 source_channels, word_for(order), wanted);
}

}  // namespace sylvite::detail
