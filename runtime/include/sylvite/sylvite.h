// The whole public API.
#pragma once

#include "sylvite/context.h"
#include "sylvite/image.h"
#include "sylvite/statistics.h"
#include "sylvite/status.h"
#include "sylvite/view.h"
