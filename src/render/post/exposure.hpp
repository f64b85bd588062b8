#pragma once

#include "render/common/effects.hpp"
#include "render/common/pass.hpp"

#include <foldspace/assets/optics.hpp>

#include <array>

namespace fold::render {

/// What radiance is multiplied by before the tone map.
struct Exposure {
    gpu::Buffer adapted;
    float factor = 1;
    bool automatic = false;

    shader::Exposure as_input_of(Pass& pass) const { return {pass.input(adapted), factor, automatic ? 1U : 0U}; }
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
