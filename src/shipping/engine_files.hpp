#pragma once

#include "shipping/reach.hpp"

namespace fold::shipping {

/// Writes all of an export but the game's own files: its program, the player, libraries, shaders, fonts and licences.
/// Returns warnings.
std::vector<std::string> copy_engine(const std::filesystem::path& programs, const Reach& reach,
                                     const std::filesystem::path& program);

} // namespace fold::shipping
