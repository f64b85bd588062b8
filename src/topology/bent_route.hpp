#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold {

/// An opening's outline, carried into the coordinates where a route starts.
struct Aperture {
    dvec3 centre{0};
    dvec3 right{1, 0, 0}; ///< Unit, as are the next two.
    dvec3 up{0, 1, 0};
    dvec3 normal{0, 0, 1};
    dvec2 half_size{0};
    OpeningShape shape = OpeningShape::rectangle;

    double height_of(const dvec3& point) const { return glm::dot(point - centre, normal); }
    /// How far the outline reaches from its centre along a unit vector.
    double reach_along(const dvec3& direction) const;
    /// The nearest point of the outline's bounding rectangle, so never farther than the outline itself.
    dvec3 nearest(const dvec3& point) const;
};

/// `start_from_space` may scale uniformly.
Aperture unfold(const Opening& opening, const dmat4& start_from_space);

/// The shortest line from one point to another that passes each aperture in turn, from its front. It bends only at
/// rims. The result is the start, a point in each aperture, and the end; or nothing, if it would meet one from behind.
std::optional<std::vector<dvec3>> pull_taut(const dvec3& from, std::span<const Aperture> apertures, const dvec3& to);
/// The same for a rope, which meets every aperture: one that it comes to from behind, it wraps round the rim of.
std::vector<dvec3> wrap_taut(const dvec3& from, std::span<const Aperture> apertures, const dvec3& to);

/// The entries of the shortest way between places in different spaces, or nothing if there is none.
std::optional<std::vector<ObjectId>> shortest_route(const Topology& topology, const Place& from, const Place& to);

double length_of(std::span<const dvec3> points);

} // namespace fold
