#pragma once

#include <foldspace/core/result.hpp>

#include <filesystem>
#include <string_view>

namespace fold {

/// A regular file's bytes. Fails with "missing-file", "unreadable-file" or "file-too-large".
Result<std::string> read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Replaces a file in one step, so that a full disk or a kill leaves the old one whole, and no other behind.
/// It writes through a symbolic link, and keeps the old file's permissions.
Result<> write_file(const std::filesystem::path& path, std::string_view bytes);

/// Where a path written in a file in `folder` leads. A backslash counts as a slash.
std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string written);

/// The user's cache folder for Foldspace. It may not exist yet.
std::filesystem::path cache_folder();

} // namespace fold
