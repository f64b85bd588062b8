#include "render/lighting/beam_records.hpp"

#include <xxhash.h>

#include <algorithm>

namespace fold::render {
namespace {

using shader::no_plane;
using shader::uint;

/// Fewer blockers in one plane are not worth a test of that plane.
constexpr std::size_t min_run = 8;

/// Two openings are in one plane when their normals' cosine and the metres between them are within these.
constexpr double same_plane_cosine = 1 - 1e-12;
constexpr double same_plane_gap = 1e-6;
/// Planes are sorted on a grid with this many steps to a unit.
constexpr double plane_steps = 1e5;

class Describer {
public:
    Describer(const Topology& topology, const Emitter& emitter, uint beam, const dvec3& anchor, BeamTables& tables)
        : topology_(topology), emitter_(emitter), beams_(emitter.beams), last_(beams_[beam]), tables_(tables) {
        for (uint step = beam; step != 0; step = beams_[step].parent) route_.push_back(step);
        route_.push_back(0);
        std::reverse(route_.begin(), route_.end());
        zone_from_source_ = last_.space_from_source;
        zone_from_source_[3] -= dvec4(anchor, 0);
        source_from_zone_ = inverse_affine(zone_from_source_);
    }

    shader::Beam describe() {
        const Light& light = emitter_.light;
        const bool parallel = emitter_.source.parallel;
        const double scale = last_.scale;
        const Shine shine = shine_of(emitter_, last_);
        shader::Beam record{.position = parallel ? vec3(0) : vec3(zone_from_source_[3]),
                            .range = shine.range,
                            .x_axis = dvec3(zone_from_source_[0]) / scale,
                            .cone_scale = shine.cone_scale,
                            .y_axis = dvec3(zone_from_source_[1]) / scale,
                            .cone_offset = shine.cone_offset,
                            .z_axis = dvec3(zone_from_source_[2]) / scale,
                            .flags = shine.flags,
                            .intensity = shine.intensity,
                            .first_gate = static_cast<uint>(tables_.gates.size()),
                            .hops = static_cast<uint>(last_.hops),
                            .first_stretch = static_cast<uint>(tables_.stretches.size())};
        for (std::size_t step = 1; step < route_.size(); ++step) add_gate(beams_[route_[step]]);
        add_blockers();
        record.blocker_count = static_cast<uint>(tables_.gates.size()) - record.first_gate - record.hops;
        if (!light.shadows) return record;
        for (uint stretch = 0; stretch < route_.size(); ++stretch) add_stretch(stretch);
        record.identity = static_cast<uint>(XXH3_64bits_withSeed(&tables_.stretches[record.first_stretch],
                                                                 route_.size() * sizeof(shader::Projection),
                                                                 std::hash<float>()(record.range)));
        return record;
    }

private:
    void add_gate(const Beam& through, uint coplanar = 0) {
        const Opening& opening = topology_[through.entry];
        const dmat4 opening_from_source = opening.opening_from_space * beams_[through.parent].space_from_source;
        const dmat4 rows = glm::transpose(opening_from_source * source_from_zone_);
        // The lamp's position, or the way to the sun: the same lines serve both.
        const dvec3 light(opening_from_source[emitter_.source.parallel ? 2 : 3]);
        const dvec4 earliness = -rows[2] / std::max(light.z, 1e-6);
        tables_.gates.push_back({.earliness = earliness,
                                 .across_x = (rows[0] + light.x * earliness) / opening.half_size.x,
                                 .across_y = (rows[1] + light.y * earliness) / opening.half_size.y,
                                 .ellipse = opening.shape == OpeningShape::ellipse ? 1U : 0U,
                                 .stretch = static_cast<uint>(through.hops - 1),
                                 .coplanar = coplanar});
    }

    bool coplanar(const Beam& one, const Beam& other) const {
        const Opening& a = topology_[one.entry];
        const Opening& b = topology_[other.entry];
        return glm::dot(a.normal(), b.normal()) > same_plane_cosine &&
               std::abs(a.height_of(b.centre())) < same_plane_gap;
    }

    /// The openings that would take the light away on its route. Those that share a plane come together, so that a
    /// receiver in front of it can skip them all.
    void add_blockers() {
        std::vector<std::pair<std::array<double, 5>, const Beam*>> blockers;
        for (uint stretch = 0; stretch < route_.size(); ++stretch) {
            const Beam& here = beams_[route_[stretch]];
            const bool is_last = stretch + 1 == route_.size();
            for (const Beam& other : std::span(beams_).subspan(here.first_child, here.child_count)) {
                if (!is_last &&
                    (coplanar(other, beams_[route_[stretch + 1]]) || !beams_overlap(emitter_.source, other, last_)))
                    continue;
                const Opening& opening = topology_[other.entry];
                const dvec4 plane = glm::round(dvec4(opening.normal(), opening.height_of(dvec3(0))) * plane_steps);
                blockers.push_back({{static_cast<double>(stretch), plane.x, plane.y, plane.z, plane.w}, &other});
            }
        }
        std::sort(blockers.begin(), blockers.end());
        std::vector<const Beam*> loose;
        for (std::size_t first = 0, end = 0; first < blockers.size(); first = end) {
            while (end < blockers.size() && blockers[end].first == blockers[first].first &&
                   coplanar(*blockers[first].second, *blockers[end].second))
                ++end;
            const bool is_run = end - first >= min_run;
            for (std::size_t index = first; index < end; ++index) {
                if (is_run)
                    add_gate(*blockers[index].second, static_cast<uint>(end - index));
                else
                    loose.push_back(blockers[index].second);
            }
        }
        for (const Beam* blocker : loose) add_gate(*blocker);
    }

    void add_stretch(uint stretch) {
        const Beam& here = beams_[route_[stretch]];
        // A sun has no position, so its coordinates start at the zone's anchor.
        const dvec3 origin = emitter_.source.parallel ? dvec3(source_from_zone_[3]) : dvec3(0);
        const dvec3 anchor = transform_point(here.space_from_source, origin);
        const dmat3 beam_from_offset = glm::inverse(dmat3(here.space_from_source)) * last_.scale;
        const auto in_front_of = [&](const Opening& opening) {
            const dvec3 normal = glm::normalize(beam_from_offset * opening.normal());
            return vec4(normal, -glm::dot(normal, beam_from_offset * (opening.centre() - anchor)));
        };
        const bool is_last = stretch + 1 == route_.size();
        tables_.stretches.push_back(
            {.eye_from_offset = shader::to_affine(dmat4(beam_from_offset)),
             .anchor_hi = anchor,
             .space = here.space.slot,
             .anchor_lo = shader::low_part(anchor),
             .parallel = emitter_.source.parallel ? 1U : 0U,
             .enter_plane = stretch == 0 ? no_plane : in_front_of(topology_.exit_of(here.entry)),
             .leave_plane = is_last ? no_plane : in_front_of(topology_[beams_[route_[stretch + 1]].entry])});
    }

    const Topology& topology_;
    const Emitter& emitter_;
    const std::vector<Beam>& beams_;
    const Beam& last_;
    BeamTables& tables_;
    std::vector<uint> route_; ///< The beams from the source's own to the last.
    dmat4 zone_from_source_{1};
    dmat4 source_from_zone_{1};
};

} // namespace

Shine shine_of(const Emitter& emitter, const Beam& beam) {
    const Light& light = emitter.light;
    const bool parallel = emitter.source.parallel;
    // Falloff is in the light's own units.
    Shine shine{.intensity = dvec3(light.color) * light.intensity * (parallel ? 1 : beam.scale * beam.scale),
                .range = static_cast<float>(std::min<double>(emitter.source.range * beam.scale, endless_range)),
                .flags = (parallel ? shader::beam_parallel : 0) | (light.shadows ? shader::beam_shadows : 0)};
    if (light.type != LightType::spot) return shine;
    const double outer = std::cos(glm::radians(light.outer_degrees));
    const double sharpness = 1 / std::max(std::cos(glm::radians(light.inner_degrees)) - outer, 1e-3);
    shine.cone_scale = static_cast<float>(sharpness);
    shine.cone_offset = static_cast<float>(-outer * sharpness);
    return shine;
}

shader::Beam describe_beam(const Topology& topology, const Emitter& emitter, std::uint32_t beam, const dvec3& anchor,
                           BeamTables& tables) {
    return Describer(topology, emitter, beam, anchor, tables).describe();
}

} // namespace fold::render
