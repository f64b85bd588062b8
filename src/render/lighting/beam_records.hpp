#pragma once

#include "render/lighting/emitters.hpp"

namespace fold::render {

inline constexpr std::size_t max_beams_of_one_light = 16384;
/// Stands for no range, and can still be squared.
inline constexpr float endless_range = 1e18F;

/// How a beam shines, in the units of the space that it reaches.
struct Shine {
    vec3 intensity{0};
    float range = 0;
    std::uint32_t flags = 0;
    float cone_scale = 0;
    float cone_offset = 1;
};

Shine shine_of(const Emitter& emitter, const Beam& beam);

/// One of an emitter's beams as a light of the zone at `anchor`, with its route's openings unfolded into that zone.
shader::Beam describe_beam(const Topology& topology, const Emitter& emitter, std::uint32_t beam, const dvec3& anchor,
                           BeamTables& tables);

} // namespace fold::render
