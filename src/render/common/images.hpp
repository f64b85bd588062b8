#pragma once

#include "render/common/recording.hpp"

namespace fold::render {

/// Makes the image anew unless it has this size already.
inline const gpu::Image& fit(const Recording& recording, gpu::Image& image, uvec2 size,
                             VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT) {
    const gpu::ImageDef def{size.x, size.y, format};
    if (!image || image.def() != def) image = recording.commands.make_image(def);
    return image;
}

inline uvec2 size_of(const gpu::Image& image) {
    return {image.def().width, image.def().height};
}

} // namespace fold::render
