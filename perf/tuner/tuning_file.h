#pragma once

#include <filesystem>
#include <string>

namespace sylvite::tuner {

// Ends the file with a line for this id, in place of the tuner's earlier one. Every other byte
// stays, and the file is replaced in one step.
void save_line(const std::filesystem::path& path, const std::string& id,
               const std::string& settings);

// Throws unless save_line() could succeed.
void check_writable(const std::filesystem::path& path);

}  // namespace sylvite::tuner
