// What the module's files share.
#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <sylvite/sylvite.h>

#include "arrays.h"
#include "run.h"

namespace sylvite::python {

using Maybe = std::optional<const View*>;
using Counts = std::vector<int64_t>;
// An image's type, width, height, channels, pitch, and CUDA device or -1.
using Layout = std::array<int64_t, 6>;

template <class Call>
void write(const Run& run, Call call) {
  require(released(run, call));
}

inline std::optional<ImageView> image_of(Maybe view) {
  return view ? std::optional<ImageView>((*view)->image()) : std::nullopt;
}

inline ImageView without_pixels(const Layout& layout) {
  const auto [type, width, height, channels, row_bytes, index] = layout;
  const Device device = index < 0 ? Device::cpu() : Device::cuda(static_cast<int>(index));
  return {nullptr, static_cast<Type>(type), {width, height, channels, row_bytes, device}};
}

template <class Kind>
Kind numbers_in(const std::vector<double>& v, const char* argument) {
  if (v.empty() || v.size() > 4)
    throw nb::value_error(
        (argument + std::string(" must be one number, or one for each channel")).c_str());
  if (v.size() <= 2) return v.size() == 1 ? Kind(v[0]) : Kind(v[0], v[1]);
  return v.size() == 3 ? Kind(v[0], v[1], v[2]) : Kind(v[0], v[1], v[2], v[3]);
}

inline BorderValue border_value(const std::vector<double>& values) {
  return numbers_in<BorderValue>(values, "border_value");
}

void bind_tensors(nb::module_& module);
void bind_geometry(nb::module_& module);
void bind_windows(nb::module_& module);

}  // namespace sylvite::python
