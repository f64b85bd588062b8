#pragma once

#include "render/common/pyramids.hpp"
#include "render/views/routes.hpp"
#include "render/world/gpu_scene.hpp"

namespace fold::render {

/// Culls and draws every view at once, in a number of commands that depends on neither views nor occurrences.
struct Geometry {
    const Recording& recording;
    const Lists& lists;
    const GpuScene& scene;

    /// How many groups share the chunks of one view.
    static uint chunk_slices(const GpuScene& scene);

    /// Returns each pixel's nearest opaque or masked triangle. It also lists the blended triangles.
    PassBuffer draw_opaque(const Routes& routes, DepthPyramids& depths, const Counts& counts) const;
    /// Lists the fragments of those triangles, and returns each pixel's first. It is empty if no material is blended.
    PassBuffer draw_blended(const Routes& routes, const PassBuffer& visible, const Counts& counts) const;
    /// Draws the casters of the listed shadow views into their pages.
    void draw_casters(const PassBuffer& shadow_views, const PassBuffer& atlas) const;

private:
    struct Phase {
        uint index = 0;
        std::vector<PassBuffer> inputs;  ///< What its views are culled and cut by.
        std::vector<PassBuffer> outputs; ///< What it draws into, and counts in.
    };

    Pass pass_of(const Phase& phase) const;
    /// From views to chunks, occurrences and clusters.
    void cull(const Phase& phase) const;
    /// Those clusters' opaque and masked triangles.
    void draw(const Phase& phase) const;
    void draw_with_hardware(const Phase& phase) const;
    void run_stage(Pass& pass, const Phase& phase, uint list, const char* shader) const;
};

} // namespace fold::render
