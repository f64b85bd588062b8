#pragma once

#include "render/lighting/shadows.hpp"
#include "render/shading/samples.hpp"

namespace fold::render {

/// The passes that run once for each sample, whichever view shows it.
struct Shading {
    const Recording& recording;
    const Lists& lists;
    const Materials& materials;

    /// What lights the samples, besides the tables.
    struct Lighting {
        gpu::Image occlusion; ///< Empty for none.
        ShadowPages pages;    ///< Empty for none.
        bool domes = false;
        bool bounces = false; ///< Leaves out the light from all round.
    };

    Samples evaluate_materials(const PassBuffer& visible, const Routes& routes) const;
    /// Returns the radiance of the opaque surfaces. A sample whose shadow pages are missing asks for them, and is left
    /// for `light_waiting`.
    gpu::Image light(const Samples& samples, const Lighting& lighting) const;
    void light_waiting(const Samples& samples, const Lighting& lighting, const gpu::Image& radiance) const;
    /// Adds fog and blended fragments to the radiance.
    void composite(const Samples& samples, const PassBuffer& fragment_heads, const std::vector<PassBuffer>& splats,
                   bool fog, const gpu::Image& radiance) const;
};

} // namespace fold::render
