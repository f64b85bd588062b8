#pragma once

#include "render/common/targets.hpp"
#include "render/world/gpu_scene.hpp"

namespace fold::render {

/// Culls every view at once, and draws all that survives in a handful of indirect draws.
struct Geometry {
    const Frame& frame;
    const Lists& lists;
    const GpuScene& scene;

    /// How many groups share the chunks of one view.
    static uint chunk_slices(const GpuScene& scene);

    /// From views to chunks, occurrences, clusters and triangles.
    void cull(uint phase) const;
    /// The camera's opaque and masked triangles. The early phase clears the targets first.
    void draw(uint phase, const Targets& targets) const;
    /// Lists each pixel's blended fragments.
    void draw_blended(Targets& targets) const;
    /// Into the atlas, within `begin_drawing`.
    void draw_casters() const;
};

} // namespace fold::render
