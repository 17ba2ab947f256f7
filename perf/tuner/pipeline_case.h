// A user's pipeline, as a case to race its candidates on.
#pragma once

#include <filesystem>

#include "case.h"

namespace sylvite::tuner {

// `plan` is the pipeline's wrapper, as a shared object. Every input has this size. Its pixels are
// like a photograph's, or if it guides a gather a lens's, and every number is 1.
perf::Case pipeline_case(const std::filesystem::path& plan, const std::string& kernel,
                         test::Shape size);

}  // namespace sylvite::tuner
