// The way that a joint takes through openings.
#include "physics/tie.hpp"

#include <queue>

namespace fold::physics {
namespace {

/// A stretch shorter than this has no direction of its own.
constexpr double least_stretch = 1e-9;

/// Whether the line from a point in front of an aperture to one behind it goes through. One in the plane is in front.
bool goes_through(const Aperture& aperture, const dvec3& from, const dvec3& to, double side) {
    const double before = std::max(side * aperture.height_of(from), 0.0);
    const double after = side * aperture.height_of(to);
    if (after >= 0 || side * aperture.height_of(from) < -flush_distance) return false;
    const dvec3 offset = glm::mix(from, to, before / (before - after)) - aperture.centre;
    const Opening outline{.half_size = aperture.half_size, .shape = aperture.shape};
    return outline.outline_holds({glm::dot(offset, aperture.right), glm::dot(offset, aperture.up)});
}

} // namespace

Strand strand_between(const dvec3& from, const FarEnd& far, const dvec3& to, double elapsed) {
    if (far.apertures.empty()) {
        const double length = glm::distance(from, to);
        const dvec3 direction = length > least_stretch ? (to - from) / length : dvec3(0);
        return {length, direction, direction};
    }
    std::vector<Aperture> apertures = far.apertures;
    for (std::size_t index = 0; index < apertures.size(); ++index)
        apertures[index].centre += far.aperture_velocities[index].at(apertures[index].centre) * elapsed;
    const std::size_t first = goes_through(far.apertures.front(), far.body_crosser, from, 1) ? 1 : 0;
    const std::size_t end = apertures.size() - (goes_through(far.apertures.back(), far.other_crosser, to, -1) ? 1 : 0);
    const std::vector<dvec3> points =
        wrap_taut(from, std::span(apertures).subspan(first, std::max(end, first) - first), to);

    Strand strand;
    for (std::size_t index = 1; index < points.size(); ++index) {
        const double length = glm::distance(points[index - 1], points[index]);
        if (length < least_stretch) continue;
        const dvec3 direction = (points[index] - points[index - 1]) / length;
        if (strand.length == 0) {
            strand.from_body = direction;
        } else {
            const dvec3 rim_velocity = far.aperture_velocities[first + index - 2].at(points[index - 1]);
            strand.drift += glm::dot(rim_velocity, strand.into_other - direction);
        }
        strand.length += length;
        strand.into_other = direction;
    }
    return strand;
}

std::optional<std::vector<ObjectId>> shortest_route(const Topology& topology, const Place& from, const Place& to) {
    struct Way {
        double length = 0; ///< To the far end if it has `arrived`, and otherwise to its last opening.
        bool arrived = false;
        SpaceId space;
        Route route;
        std::vector<Aperture> apertures;

        bool operator<(const Way& other) const { return length > other.length; }
    };
    // The nearest way to an opening need not be the best way through it, so each is tried a few times.
    constexpr int tries_an_opening = 3;
    std::vector<int> tries(topology.openings().size());
    std::priority_queue<Way> open;
    open.push({.space = from.space});
    while (!open.empty()) {
        Way way = open.top();
        open.pop();
        if (way.arrived) {
            std::vector<ObjectId> portals;
            portals.reserve(way.route.entries.size());
            for (const OpeningIndex entry : way.route.entries) portals.push_back(topology[entry].portal);
            return portals;
        }
        if (!way.route.entries.empty() && ++tries[way.route.entries.back()] > tries_an_opening) continue;
        const dmat4 start_from_here = inverse_affine(way.route.end_from_start);
        if (way.space == to.space) {
            const dvec3 end = transform_point(start_from_here, to.position);
            open.push({length_of(wrap_taut(from.position, way.apertures, end)), true, way.space, way.route});
        }
        for (const OpeningIndex index : topology.openings_in(way.space)) {
            const Opening& entry = topology[index];
            const Opening& exit = topology.exit_of(index);
            const bool turns_back = !way.route.entries.empty() && entry.partner == way.route.entries.back();
            if (turns_back || tries[index] >= tries_an_opening) continue;
            if (!entry.admits(Traveller::body) && !exit.admits(Traveller::body)) continue;
            const Aperture aperture = unfold(entry, start_from_here);
            const double to_centre = length_of(wrap_taut(from.position, way.apertures, aperture.centre));
            Way longer{std::max(to_centre - glm::length(aperture.half_size), way.length), false, exit.space,
                       topology.extend(way.route, index), way.apertures};
            longer.apertures.push_back(aperture);
            open.push(std::move(longer));
        }
    }
    return std::nullopt;
}

} // namespace fold::physics
