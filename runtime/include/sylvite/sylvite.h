// The whole public API.
#pragma once

#include "sylvite/border.h"
#include "sylvite/context.h"
#include "sylvite/convolve.h"
#include "sylvite/image.h"
#include "sylvite/integral.h"
#include "sylvite/normalize.h"
#include "sylvite/numbers.h"
#include "sylvite/pointwise.h"
#include "sylvite/pool.h"
#include "sylvite/pool_conventions.h"
#include "sylvite/reduce.h"
#include "sylvite/remap.h"
#include "sylvite/statistics.h"
#include "sylvite/status.h"
#include "sylvite/tensor.h"
#include "sylvite/view.h"
