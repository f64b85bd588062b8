#pragma once

#include "render/common/recording.hpp"

#include <foldspace/assets/optics.hpp>

namespace fold::render {

/// Depth of field and motion blur.
class Blur {
public:
    /// Returns `radiance` itself if the camera has neither.
    gpu::Image apply(const Recording& recording, gpu::Image radiance, const Camera& camera, uint turn);

private:
    gpu::Image tiles_;
    gpu::Image reaches_;
    gpu::Image defocused_;
    gpu::Image streaked_;
};

} // namespace fold::render
