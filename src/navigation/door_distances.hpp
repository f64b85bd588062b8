#pragma once

#include <foldspace/scene/scene.hpp>

#include <array>

namespace fold::navigation {

/// An opening's width is measured in this many equal parts. Taken whole, a walk could enter at one side of it and leave
/// from the other for nothing, and in a maze of small rooms that loses a quarter of the distance.
inline constexpr int door_parts = 3;

/// For each opening, lengths that no walk from its entry into one space is shorter than, as seen from above. The parts
/// are those that a walker's centre can pass, from the left of one who faces it. They are infinite where no sequence of
/// openings leads there. Walls are ignored, so they cost no navigation mesh.
using DoorDistances = std::vector<std::array<float, door_parts>>;

DoorDistances measure_door_distances(const Scene& scene, const Topology& topology, SpaceId goal, double walker_radius);

} // namespace fold::navigation
