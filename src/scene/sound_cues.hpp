#pragma once

#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold {

/// Seconds into its file at a time of the scene's, counted on past the end. It must have been cued.
inline double offset_at(const Sound& sound, double time) {
    const double elapsed = sound.paused ? 0 : std::max(time - sound.cue.since.value_or(time), 0.0);
    return sound.cue.offset + elapsed * sound.pitch;
}

/// What stopping has left of its amplitude.
inline double share_until_stop(const Sound& sound, double time) {
    if (!sound.cue.stops) return 1;
    const double left = *sound.cue.stops - time;
    if (left <= 0) return 0;
    return left < sound.cue.stop_fade ? left / sound.cue.stop_fade : 1;
}

} // namespace fold
