// A CSV row for each launch.
#include <cmath>
#include <fstream>

#include "launch.h"

namespace ptx {

void append_profile(const std::string& path, const Launch& launch, const Counts& counts) {
  std::ofstream out(path, std::ios::app | std::ios::ate);
  if (!out) fail(kInvalidValue, "cannot write ", path);
  if (out.tellp() == 0) {
    out << "kernel,grid,block,blocks_run,active_lane_share,warp_instructions,copies,f64,int64,"
           "divisions,barriers,global_requests,global_bytes,load_sectors,store_sectors,shared_"
           "accesses\n";
  }
  const auto ratio = [](uint64_t a, uint64_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  out << launch.kernel->name << ',' << launch.grid << ',' << launch.block << ',' << counts.blocks
      << ',' << ratio(counts.active_lanes, 32 * counts.instructions);
  const double scale = ratio(launch.grid.count(), counts.blocks);
  for (const uint64_t count :
       {counts.instructions, counts.copies, counts.f64, counts.int64, counts.divisions,
        counts.barriers, counts.global_requests, counts.global_bytes, counts.load_sectors,
        counts.store_sectors, counts.shared_accesses}) {
    out << ',' << std::llround(static_cast<double>(count) * scale);
  }
  out << '\n';
}

}  // namespace ptx
