#pragma once

#include "render/common/effects.hpp"
#include "render/common/lists.hpp"
#include "render/rays/waves.hpp"
#include "render/shading/samples.hpp"

namespace fold::render {

/// A viewport whose surfaces are known, for the passes that send rays from them.
struct RayPicture {
    const Recording& recording;
    RaySurfaces surfaces;
    const Lists& lists;
    const Samples& samples;
    const PassBuffer& fragment_heads;

    /// Lets a pass read the samples, opaque and blended.
    Pass pass() const {
        return Pass(recording).reads(samples.surfaces, samples.finishes, samples.coatings, samples.blended,
                                     fragment_heads, lists.fragments, lists.counters);
    }
};

/// Light that is found for a grid of a viewport's pixels. layouts/bounce.h has the records.
struct Signal {
    uint kind = 0;
    uint stride = 0; ///< Zero for no signal.
    uvec2 size{0};
    gpu::Buffer guides;
    gpu::Buffer estimates;

    uint count() const { return size.x * size.y; }
    shader::Grid grid(std::uint64_t guides_address) const { return {guides_address, size, stride, kind}; }
    shader::SignalPorts as_input_of(Pass& pass) const { return {grid(pass.input(guides)), pass.input(estimates)}; }
};

} // namespace fold::render
