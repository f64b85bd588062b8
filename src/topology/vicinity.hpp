#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold {

/// What is within a distance of a place, by way of openings. Sides are ignored, since whoever is there may walk round
/// to the front, and so are walls. Its cost follows what is within the distance, not the size of the world.
class Vicinity {
public:
    /// `distance` is in the place's own space.
    Vicinity(const Topology& topology, const Place& place, double distance);

    /// The spaces reached, nearest first.
    std::span<const SpaceId> spaces() const { return spaces_; }
    /// The length of a line that takes each opening at its nearest point. Infinite past the vicinity's distance.
    double distance_to(const Place& place) const;

private:
    struct Arrival {
        dvec3 position{0};
        double distance = 0;
        double scale = 1; ///< The length here of a metre at the start.
    };

    double distance_;
    std::vector<SpaceId> spaces_;
    std::unordered_map<SpaceId, std::vector<Arrival>> arrivals_;
};

} // namespace fold
