#pragma once

#include <foldspace/scene/scene.hpp>

#include <array>

namespace fold::navigation {

/// An opening's width is measured in this many equal parts. Taken whole, a walk could enter at one side of it and leave
/// from the other for nothing, and in a maze of small rooms that loses a quarter of the distance.
inline constexpr int door_parts = 3;

/// For each opening, lengths that no walk from its entry into one space is shorter than, as seen from above. They are
/// in the metres of the entry's space, and infinite where no sequence of openings leads there. Walls are ignored, so
/// they cost no navigation mesh.
struct DoorDistances {
    /// From the left of one who faces the opening.
    using Parts = std::array<float, door_parts>;

    std::vector<Parts> by_opening;
    /// The parts span what a walker's centre can pass, or where openings resize, and its radius is not known, all of
    /// it.
    bool whole_width = false;
};

DoorDistances measure_door_distances(const Scene& scene, const Topology& topology, SpaceId goal, double walker_radius);

} // namespace fold::navigation
