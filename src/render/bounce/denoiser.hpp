#pragma once

#include "render/bounce/signal.hpp"

namespace fold::render {

/// Averages one signal of one viewport over frames, and then over neighbouring texels.
class Denoiser {
public:
    /// Replaces the signal's raw samples with estimates. With `watches`, it looks out for light that is changing.
    void run(const RayPicture& picture, Signal& signal, Continuity continuity, bool watches);

private:
    gpu::Buffer guides_;
    gpu::Buffer history_;
    uvec2 size_{0};
};

} // namespace fold::render
