#pragma once

#include "render/common/effects.hpp"

#include <foldspace/assets/optics.hpp>

#include <array>

namespace fold::render {

/// As in exposure.glsl.
struct Exposure {
    std::uint64_t adapted = 0;
    float factor = 1;
    uint automatic = 0;
};

/// Keeps automatic exposure on the GPU, so that no frame waits for it.
class Meter {
public:
    Exposure measure(const Recording& recording, const gpu::Image& radiance, const Camera& camera, double seconds,
                     Continuity continuity);

private:
    std::array<gpu::Buffer, 2> stops_; ///< Of this instant, and of the one before.
    bool measured_ = false;
    bool adapting_ = false; ///< Whether this instant starts from the one before.
    bool refining_ = false;
};

} // namespace fold::render
