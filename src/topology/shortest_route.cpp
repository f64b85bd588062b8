#include "topology/bent_route.hpp"

#include <queue>

namespace fold {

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

} // namespace fold
