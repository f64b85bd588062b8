#pragma once

#include "render/common/effects.hpp"
#include "render/rays/waves.hpp"

namespace fold::render {

/// Path-traces one viewport, and keeps the sum of its paths for as long as its picture is refined.
class Tracer {
public:
    /// Adds a path to each pixel, unless the picture is only redrawn, and returns their mean. The recording must have
    /// the viewport's views and the ray tables.
    gpu::Image trace(const Recording& recording, const RaySurfaces& surfaces, Continuity continuity);

private:
    void trace_batch(const Recording& recording, const RaySurfaces& surfaces, uint first_pixel, uint count) const;

    gpu::Buffer sums_;
    uvec2 size_{0};
    uint paths_ = 0; ///< In each pixel.
};

} // namespace fold::render
