#pragma once

#include "render/post/exposure.hpp"
#include "render/shading/samples.hpp"

namespace fold::render {

/// Temporal anti-aliasing: each pixel's mean over the samples of earlier pictures.
class History {
public:
    /// Returns the mean with this sample in it, at a size that is no less than the viewport's. `edited` is
    /// `Passes::edited`.
    const gpu::Image& add(const Recording& recording, const Lit& lit, const Exposure& exposure, Continuity continuity,
                          bool edited, uvec2 size);
    void forget() { records_ = {}; }

private:
    struct Record {
        gpu::Image mean;
        gpu::Image trace;
    };

    std::array<Record, 2> records_; ///< Of this picture, and of the one before.
    Continuity step_ = Continuity::cut;
    float most_ = 0; ///< How many samples the picture before counts for, at most.
};

} // namespace fold::render
