// For a build that found no peer: each case has only its limit.
#include "peers/peers.h"

namespace sylvite::perf {

std::string describe_peers() {
  return "none";
}

void configure_peers(const Context&) {}

void add_statistics_peers(Workload&, test::Statistic, const test::StatisticInputs&,
                          const ImageView&) {}

}  // namespace sylvite::perf
