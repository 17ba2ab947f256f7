#include <sylvite/reduce.h>

#include <vector>

#include "check.h"

namespace sv = sylvite;
using Values = std::vector<float>;

int main() {
  const uint8_t pixels[] = {1, 2, 3, 8};
  const sv::ImageView src = sv::image(pixels, {2, 2});
  Values got(2);
  const sv::MutableImageView row = sv::image(got.data(), {2, 1}),
                             column = sv::image(got.data(), {1, 2});
  CHECK(sv::reduce(src, row) && got == Values{4, 10});
  CHECK(sv::reduce(src, row, {sv::ReduceOp::avg, sv::ReduceTo::row}) && got == Values{2, 5});
  CHECK(sv::reduce(src, row, {sv::ReduceOp::min}, sv::Context()) && got == Values{1, 2});
  sv::ReduceOptions options;
  options.to = sv::ReduceTo::column;
  CHECK(options.op == sv::ReduceOp::sum && sv::reduce(src, column, options) &&
        got == Values{3, 11});
  options.op = sv::ReduceOp::max;
  CHECK(sv::reduce(src, column, options) && got == Values{2, 8});
  return failures;
}
