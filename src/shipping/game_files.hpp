#pragma once

#include "shipping/reach.hpp"

namespace fold::shipping {

/// Copies a game's files into `data`, as they lie to each other and with the symbolic links that lead to them, so that
/// no file needs rewriting. Returns where the level is in it. Throws "outside-export" if the copy needs any other file.
std::filesystem::path copy_game_files(const std::filesystem::path& level, const Reach& reach,
                                      const std::filesystem::path& data);

} // namespace fold::shipping
