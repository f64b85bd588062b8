#pragma once

#include "render/common/recording.hpp"

namespace fold::render {

/// For an image that lasts from frame to frame. Makes it anew unless it has this size already.
inline const gpu::Image& fit(const Recording& recording, gpu::Image& image, uvec2 size,
                             VkFormat format = radiance_format) {
    const gpu::ImageDef def{size.x, size.y, format};
    if (!image || image.def() != def) image = recording.commands.make_image(def);
    return image;
}

inline uvec2 size_of(const gpu::Image& image) {
    return {image.def().width, image.def().height};
}

} // namespace fold::render
