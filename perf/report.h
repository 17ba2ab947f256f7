#pragma once

#include <ostream>
#include <vector>

#include "measure.h"

namespace sylvite::perf {

void write_csv(std::ostream& out, const std::vector<Row>& rows);
// Every row with its ratios, then their geometric means by family, size and setting.
void print_table(const std::vector<Row>& rows);

}  // namespace sylvite::perf
