#pragma once

#include "render/common/targets.hpp"
#include "render/world/gpu_scene.hpp"

namespace fold::render {

/// Culls and draws every view at once, in a number of commands that depends on neither views nor occurrences.
struct Geometry {
    const Recording& recording;
    const Lists& lists;
    const GpuScene& scene;

    /// How many groups share the chunks of one view.
    static uint chunk_slices(const GpuScene& scene);

    /// From views to chunks, occurrences and clusters.
    void cull(uint phase) const;
    /// Those clusters' opaque and masked triangles: into the camera's target, or in the shadow phase into the pages.
    void draw(uint phase) const;
    /// Lists each pixel's blended fragments.
    void draw_blended(Targets& targets) const;
};

} // namespace fold::render
