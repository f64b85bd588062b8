#pragma once

#include "render/common/recording.hpp"

#include <foldspace/render/settings.hpp>

namespace fold::render {

/// How a picture stands to the one before it.
enum class Continuity {
    cut,     ///< Nothing carries on.
    next,    ///< The next instant: velocity leads back to the last picture.
    refined, ///< The same instant, with another sample.
    redrawn, ///< It replaces the last picture, which lacked something.
};

inline bool has_effects(const RenderSettings& settings) {
    return !settings.plain && settings.debug_view == DebugView::none;
}

inline bool has_history(const RenderSettings& settings) {
    return has_effects(settings) && settings.anti_aliasing && !settings.trace;
}

inline bool is_traced(const RenderSettings& settings) {
    return settings.trace && settings.debug_view == DebugView::none;
}

/// What varies an effect's noise. Without a history to average it, noise stands still.
inline uint noise_turn(const Recording& recording, const RenderSettings& settings) {
    return has_history(settings) ? recording.viewport.sample_index : 0;
}

} // namespace fold::render
