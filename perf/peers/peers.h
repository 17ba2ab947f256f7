// The peers that an executable was linked with. One file in this folder defines all of these.
#pragma once

#include "case.h"
#include "support/statistics.h"

namespace sylvite::perf {

// Names and versions, for the report.
std::string describe_peers();
// The thread count or stream that peers are to use from now on.
void configure_peers(const Context& context);

// `ours` is where our call leaves its values.
void add_statistics_peers(Workload& workload, test::Statistic statistic,
                          const test::StatisticInputs& inputs, const ImageView& ours);

}  // namespace sylvite::perf
