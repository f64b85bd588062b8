#pragma once

#include "render/lighting/emitters.hpp"

namespace fold::render {

/// One of an emitter's beams as a light of the zone at `anchor`, with its route's openings unfolded into that zone.
shader::Beam describe_beam(const Topology& topology, const Emitter& emitter, std::uint32_t beam, const dvec3& anchor,
                           BeamTables& tables);

} // namespace fold::render
