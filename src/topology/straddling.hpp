#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold {

/// The nearest opening that something centred on a place reaches into from the front, or `no_opening`.
inline OpeningIndex straddled_opening(const Topology& topology, const Place& centre, double reach) {
    OpeningIndex nearest = no_opening;
    for (const OpeningIndex index : topology.openings_in(centre.space)) {
        const Opening& opening = topology[index];
        if (!opening.admits(Traveller::body) && !topology.exit_of(index).admits(Traveller::body)) continue;
        const dvec3 local = transform_point(opening.opening_from_space, centre.position);
        if (local.z < -flush_distance || local.z > reach || !opening.outline_holds(dvec2(local))) continue;
        reach = local.z;
        nearest = index;
    }
    return nearest;
}

} // namespace fold
