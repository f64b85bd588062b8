#include "topology/beam_tree.hpp"

#include <cmath>

namespace fold {
namespace {

/// Keeps the part of `polygon` that lies on the source's rays through `outline`.
void clip_to_rays(Polygon& polygon, const Polygon& outline, bool parallel) {
    const auto corners = outline.corners();
    dvec3 middle{0};
    for (const dvec3& corner : corners) middle += corner / static_cast<double>(corners.size());
    for (std::size_t index = 0, before = corners.size() - 1; index < corners.size(); before = index++) {
        const dvec3 edge = corners[index] - corners[before];
        // Clipping can leave two corners together, and the direction between those is noise.
        if (glm::length(edge) < 1e-6 * glm::distance(middle, corners[index])) continue;
        const dvec3 normal = glm::cross(edge, parallel ? dvec3(0, 0, 1) : corners[index]);
        const double side = glm::dot(normal, middle - corners[index]) < 0 ? -1 : 1;
        polygon.clip(side * dvec4(normal, -glm::dot(normal, corners[index])));
    }
}

void clip_to_cone(Polygon& polygon, double half_angle) {
    if (half_angle > glm::half_pi<double>()) return;
    const double sine = std::sin(half_angle);
    const double cosine = std::cos(half_angle);
    for (const double side : {-cosine, cosine}) {
        polygon.clip({side, 0, -sine, 0});
        polygon.clip({0, side, -sine, 0});
    }
}

bool in_reach(const Source& source, const Beam& beam, const Opening& opening) {
    if (source.parallel) return glm::dot(dvec3(beam.space_from_source[2]), opening.normal()) > 1e-9;
    const dvec3 light = transform_point(opening.opening_from_space, dvec3(beam.space_from_source[3]));
    const dvec2 aside = glm::max(glm::abs(dvec2(light)) - opening.half_size, 0.0);
    return light.z > -1e-9 && glm::length(dvec3(aside, light.z)) < source.range * beam.scale;
}

void add_children(const Topology& topology, const Source& source, std::uint32_t index, std::vector<Beam>& beams) {
    const Beam parent = beams[index];
    const OpeningIndex exit = index == 0 ? no_opening : topology[parent.entry].partner;
    const dmat4 source_from_space = inverse_affine(parent.space_from_source);
    for (const OpeningIndex entry : topology.openings_in(parent.space)) {
        const Opening& opening = topology[entry];
        if (!in_reach(source, parent, opening) || !topology.may_enter(entry, exit, Traveller::light)) continue;
        const dmat4 pose = source_from_space * opening.space_from_opening;
        Polygon outline{dvec3(pose[3]), dvec3(pose[0]) * opening.half_size.x, dvec3(pose[1]) * opening.half_size.y};
        if (index == 0) {
            clip_to_cone(outline, source.half_angle);
        } else {
            const dvec3 normal = transform_vector(source_from_space, topology[exit].normal());
            outline.clip({normal, -glm::dot(normal, transform_point(source_from_space, topology[exit].centre()))});
            if (!outline.empty()) clip_to_rays(outline, parent.outline, source.parallel);
        }
        if (outline.empty()) continue;
        beams.push_back({.parent = index,
                         .entry = entry,
                         .space = topology.exit_of(entry).space,
                         .hops = parent.hops + 1,
                         .scale = parent.scale * opening.scale,
                         .space_from_source = opening.exit_from_entry * parent.space_from_source,
                         .outline = outline});
    }
}

} // namespace

bool build_beam_tree(const Topology& topology, const Source& source, int depth, std::size_t budget,
                     std::vector<Beam>& beams) {
    beams.assign(1, {.space = source.pose.space, .space_from_source = source.pose.space_from_local});
    for (std::uint32_t index = 0; index < beams.size() && beams[index].hops <= depth; ++index) {
        const auto first_child = static_cast<std::uint32_t>(beams.size());
        add_children(topology, source, index, beams);
        beams[index].first_child = first_child;
        beams[index].child_count = static_cast<std::uint32_t>(beams.size()) - first_child;
        if (beams.size() > budget) return false;
    }
    return true;
}

bool beams_overlap(const Source& source, const Beam& one, const Beam& other) {
    Polygon shared = one.outline;
    clip_to_rays(shared, other.outline, source.parallel);
    return !shared.empty();
}

} // namespace fold
