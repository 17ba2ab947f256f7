// A gather of blocks of one pixel that are known to be inside: they go straight to the output.
#pragma once

#include "schedules/cpu/gather_segments.h"
#include "schedules/cpu/gathered_blocks.h"

namespace sylvite::gen {

// A piece of a band.
constexpr int kPieceColumns = 8, kBandRows = kPiecePixels / kPieceColumns;
constexpr int kOutputBytesAhead = 256;

// From the source's elements at a piece's offsets to about those that a band further down reads.
Expr elements_ahead(const Array& offsets);

struct CopiedPieces {
  UnitRange pieces;
  // The guides of so many of the pixels of the piece at `left`, from one on.
  std::function<Exprs(const Expr& left, int pixel, int lanes)> guides_at;
  Array addresses;  // Of the band's rows in the output.
};

void copy_inside(Code& code, const Fusion& fusion, const Constants& constants,
                 const CopiedPieces& band, bool prefetches_output);

}  // namespace sylvite::gen
