#include "render/splats/ways.hpp"

#include <algorithm>

namespace fold::render {

std::optional<ShortWay> way_between(const Topology& topology, const Place& from, const Place& to, double seconds) {
    constexpr double fastest = 400; // Metres a second.
    // A curved way, or a moving opening, may put the straight line a little outside the outline or past the plane.
    constexpr double margin = 0.25;
    std::optional<ShortWay> best;
    double shortest = fastest * seconds;
    if (const double length = glm::distance(from.position, to.position); from.space == to.space && length <= shortest) {
        best.emplace();
        shortest = length;
        if (length == 0) return best;
    }
    for (const OpeningIndex index : topology.openings_in(from.space)) {
        const Opening& entry = topology[index];
        const Opening& exit = topology.exit_of(index);
        if (exit.space != to.space || !entry.admits(Traveller::body)) continue;
        const dvec3 end = transform_point(exit.exit_from_entry, to.position);
        const double length = glm::distance(from.position, end);
        const double before = entry.height_of(from.position);
        const double after = entry.height_of(end);
        if (length >= shortest || before < -margin || after > margin) continue;
        const double share = before > after ? std::clamp(before / (before - after), 0.0, 1.0) : 0;
        const dvec3 crossing = transform_point(entry.opening_from_space, glm::mix(from.position, end, share));
        if (!entry.outline_holds(dvec2(crossing), margin)) continue;
        best = ShortWay{index, share, exit.exit_from_entry};
        shortest = length;
    }
    return best;
}

} // namespace fold::render
