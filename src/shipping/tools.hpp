#pragma once

#include <foldspace/core/result.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace fold::shipping {

struct ToolOutput {
    bool succeeded = false;
    std::string text; ///< Both of its streams.
};

/// Runs one of the system's programs, with no shell, and waits for it. One that is missing does not succeed.
ToolOutput run_tool(std::vector<std::string> words);

std::vector<std::string> lines_in(const std::string& text);

/// Copies a file into a folder that is made if need be. Anyone may read the copy. Throws `filesystem_error`.
void copy_for_all(const std::filesystem::path& from, const std::filesystem::path& to, bool is_program = false);

/// Whether a path is the folder or lies under it, by their spelling.
bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder);

} // namespace fold::shipping
