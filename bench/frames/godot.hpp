#pragma once

#include "contender.hpp"

namespace fold::bench {

/// Writes a wall scene as a Godot 3 project with one viewport for each opening, runs it under Xvfb, and reads the frame
/// rate that it prints. The time is a mean. It needs godot3 and xvfb-run.
Timing time_godot(Setting setting, const RenderSettings& settings);

} // namespace fold::bench
