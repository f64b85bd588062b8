#pragma once

#include <foldspace/level/checks.hpp>

namespace fold {

/// For `LevelOptions::checks`: finds the sound files, the walkers' sizes, the cameras and the numbers of textures and
/// graphs that sound, paths or the renderer would refuse. It needs no device. Each sound file is decoded once, and
/// again only when it changes.
std::vector<LevelCheck> system_checks();

} // namespace fold
