#pragma once

#include "level/document.hpp"

namespace fold {

/// By its name.
bool is_quake_map(const std::filesystem::path& path);

/// Reads the document's file, a map in the Standard or the Valve format, into the document, which must be empty.
/// One that is `opened` itself, and not shown in another level, gets a camera where the player starts.
Result<> read_quake_map(Document& document, const LevelOptions& options, bool opened);

} // namespace fold
