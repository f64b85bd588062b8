#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold {

/// What is within a distance of a place, by way of openings. Sides are ignored, since whoever is there may walk round
/// to the front, and so are walls. Its cost follows what is within the distance, not the size of the world.
class Vicinity {
public:
    struct Arrival {
        dvec3 position{0};
        double distance = 0;
        double scale = 1; ///< The length here of a metre at the start.
    };

    /// `distance` is in the place's own space.
    Vicinity(const Topology& topology, const Place& place, double distance);

    /// The spaces reached, nearest first.
    std::span<const SpaceId> spaces() const { return spaces_; }
    /// The ways into a space, for `distance_by`.
    std::span<const Arrival> arrivals_in(SpaceId space) const;

    /// The length of a line to a point of that space that takes each opening at its nearest point. Infinite past the
    /// vicinity's distance. A server asks this of every player for every other.
    double distance_by(std::span<const Arrival> arrivals, const dvec3& position) const {
        double nearest = infinity;
        for (const Arrival& arrival : arrivals) {
            const dvec3 offset = position - arrival.position;
            const double reach = (distance_ - arrival.distance) * arrival.scale;
            if (glm::dot(offset, offset) <= reach * reach)
                nearest = std::min(nearest, arrival.distance + glm::length(offset) / arrival.scale);
        }
        return nearest;
    }

private:
    double distance_;
    std::vector<SpaceId> spaces_;
    std::unordered_map<SpaceId, std::vector<Arrival>> arrivals_;
};

} // namespace fold
