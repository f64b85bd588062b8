#pragma once

#include <filesystem>
#include <vector>

namespace fold::shipping {

/// Writes the engine's licence, and those of the system's packages that the files came from and that are compiled into
/// the engine. Returns the files whose licence it could not find.
std::vector<std::filesystem::path> write_licences(const std::vector<std::filesystem::path>& files,
                                                  const std::filesystem::path& folder);

} // namespace fold::shipping
