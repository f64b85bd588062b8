#pragma once

#include "render/common/frame.hpp"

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
    return has_effects(settings) && settings.anti_aliasing;
}

/// What varies an effect's noise. Without a history to average it, noise stands still.
inline uint noise_turn(const Frame& frame, const RenderSettings& settings) {
    return has_history(settings) ? frame.constants.sample_index : 0;
}

/// Makes the image anew unless it has this size already.
inline const gpu::Image& fit(const Frame& frame, gpu::Image& image, uvec2 size,
                             VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT) {
    const gpu::ImageDef def{size.x, size.y, format};
    if (!image || image.def() != def) image = frame.commands.make_image(def);
    return image;
}

inline uvec2 size_of(const gpu::Image& image) {
    return {image.def().width, image.def().height};
}

} // namespace fold::render
