// For a build with only u8 kernels of the stats and convolve families.
#include <sylvite/sylvite.h>

#include <cstdio>
#include <cstring>

int main() {
  std::array<uint8_t, 4> bytes = {};
  std::array<float, 9> floats = {};
  const sylvite::Status of_type = sylvite::sum(sylvite::image(floats.data(), {2, 2})).status();
  const sylvite::Status of_family =
      sylvite::reduce(sylvite::image(bytes.data(), {2, 2}), sylvite::image(floats.data(), {2, 1}));
  std::printf("%s\n%s\n", of_type.message(), of_family.message());
  const auto names = [](const sylvite::Status& status, const char* option) {
    return status.code() == sylvite::StatusCode::not_built &&
           std::strstr(status.message(), option) != nullptr;
  };
  return names(of_type, "SYLVITE_TYPES") && names(of_family, "SYLVITE_FAMILIES") ? 0 : 1;
}
