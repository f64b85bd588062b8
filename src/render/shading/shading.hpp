#pragma once

#include "render/common/targets.hpp"
#include "render/world/gpu_scene.hpp"

namespace fold::render {

/// The passes that run once for each sample, whichever view shows it.
struct Shading {
    const Recording& recording;
    const Lists& lists;
    const Materials& materials;

    /// Runs a shader over the tiles and over the blended fragments. Its first push constant says which.
    void over_samples(const gpu::Pipeline& pipeline) const;

    /// Evaluates the materials, and writes velocity. `program_blocks` is scratch memory.
    void fill_surfaces(Store& program_blocks) const;
    /// A sample whose shadow pages are missing asks for them, and is left for `light_waiting`.
    void light(bool shadows, bool domes) const;
    void light_waiting(bool domes) const;
    /// Adds fog and blended surfaces, and returns the radiance that reaches the eye.
    gpu::Image composite(const Targets& targets, bool fog) const;
};

} // namespace fold::render
