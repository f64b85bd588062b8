#pragma once

#include <foldspace/core/result.hpp>

#include <filesystem>
#include <optional>

namespace fold {

/// What a path that leads nowhere would lead to on a system that ignores case and Unicode normalisation, as Windows and
/// macOS do. Folders on the way may differ too.
std::optional<std::filesystem::path> find_respelt(const std::filesystem::path& path);

/// The "missing-file" error for a path, which names what `find_respelt` finds.
Error missing_file(const std::filesystem::path& path);

} // namespace fold
