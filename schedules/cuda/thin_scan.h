// The integral of an image too narrow to give each of a warp's lanes a column. They take rows.
#pragma once

#include "schedules/cuda/scan_bands.h"

namespace sylvite::gen {

constexpr int kMostThinColumns = 16;

// All but the border. The image is not empty.
void write_thin_scan(Code& code, ScanBands& bands);

}  // namespace sylvite::gen
