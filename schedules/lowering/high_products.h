#pragma once

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// x86 multiplies only the even u32 lanes into u64. This forms the high halves of a vector's
// products with one number from the even lanes and then the odd, where they lie, in place of
// widening each half of the vector and narrowing it again.
void take_high_products_in_place(const Lowering& lowering);

}  // namespace sylvite::gen
