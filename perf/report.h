#pragma once

#include <map>
#include <ostream>
#include <vector>

#include "measure.h"

namespace sylvite::perf {

// By name, each against its fastest peer.
using Cases = std::map<std::string, Row>;

void add_case(Cases& cases, Row row);
// Of the cases that have a peer.
std::vector<double> speedups_of(const Cases& cases);
// Their geometric mean.
double share_of_limit(const Cases& cases);
double geometric_mean(const std::vector<double>& ratios);

void write_csv(std::ostream& out, const std::vector<Row>& rows);
// Every row with its ratios, then their geometric means by family, size and setting.
void print_table(const std::vector<Row>& rows);
// Each family's worst calls, with the flags that repeat them after `command`, and its summary.
void print_sweep(const std::vector<Row>& rows, const std::string& command);

}  // namespace sylvite::perf
