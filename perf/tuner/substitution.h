// Puts a candidate in the library's place. The tuner is linked so that every launch passes here.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>

namespace sylvite::tuner {

using EntryPoint = int (*)(void** arguments);

EntryPoint load(const std::filesystem::path& candidate);

// From now on, this runs whenever the library would have run `name` on any ISA.
void substitute(const std::string& name, EntryPoint entry);

// The <kernel>.<isa> of each launch that `call` makes, none of which is carried out.
std::set<std::string> kernels_behind(const std::function<void()>& call);

}  // namespace sylvite::tuner
