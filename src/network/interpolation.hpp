#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold::network {

/// Where something is at one instant.
struct Moment {
    Transform transform;
    SpaceId space;
    dvec3 own_centre{0}; ///< The point that decides its space, in its own axes unscaled.
    std::uint32_t crossings = 0;

    Place centre() const { return {transform.position + transform.rotation * own_centre, space}; }
};

/// The map of the openings between two moments of one thing, in either order. Nothing means that it was moved by force.
std::optional<dmat4> passage_between(const Topology& topology, const Moment& from, const Moment& to);

/// A share of the way from one moment to a later one, through the openings that lie between. With no such way, it
/// stays at the first until the second.
Moment interpolate(const Topology& topology, const Moment& from, const Moment& to, double share);

} // namespace fold::network
