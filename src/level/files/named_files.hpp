#pragma once

#include "level/state.hpp"

namespace fold {

/// Every file that a level names, directly or through its models, graphs and instances, whether or not it exists.
/// Instances that are disabled or not streamed in count too, and are read for the purpose.
/// `visit` is called with the content of each file.
std::set<std::filesystem::path> files_named(const Level::State& level,
                                            const std::function<void(const Document&)>& visit = {});

/// Fails with "would-overwrite" if the file exists and is one of those, by any spelling or link.
Result<> check_not_named(const std::set<std::filesystem::path>& named, const std::filesystem::path& file);

} // namespace fold
