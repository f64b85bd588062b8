#pragma once

#include "topology/bent_route.hpp"

namespace fold {

/// The routes by which something can arrive at one place from within a distance, traced outward from that place.
/// Its cost follows what is within the distance, not the size of the world. Lengths and unfolded points are in the
/// place's own space.
class RouteTree {
public:
    static constexpr std::uint32_t root = 0;

    struct Branch {
        std::uint32_t parent = root;
        OpeningIndex opening = no_opening; ///< The one in the parent's space. What arrives comes out of it.
        SpaceId space;
        dmat4 start_from_space{1};
        Aperture aperture;
        double at_least = 0; ///< No route to the aperture is shorter.
    };

    struct Limits {
        double distance = infinity;
        std::uint8_t routes_per_opening = 6;
        std::size_t branches = 4096;
    };

    /// A taut line from the tree's place to another.
    struct Line {
        std::vector<std::uint32_t> branches; ///< One for each stretch, the root first.
        std::vector<dvec3> points;           ///< Unfolded. One more than the stretches.
        double length = 0;
    };

    RouteTree(const Topology& topology, const Place& place, Traveller traveller, const Limits& limits);

    const Branch& operator[](std::uint32_t index) const { return branches_[index]; }
    /// The spaces reached, nearest first.
    std::span<const SpaceId> spaces() const { return spaces_; }
    /// Up to `count` lines to a place that are no longer than `distance`, shortest first.
    std::vector<Line> lines_to(const Place& place, std::size_t count, double distance) const;

    /// No line to the place is shorter. It costs far less than the lines do.
    double least_distance_to(const Place& place) const;

private:
    double least_distance_by(std::uint32_t branch, const dvec3& unfolded) const;
    std::optional<Line> line_by(std::uint32_t branch, const dvec3& unfolded) const;

    dvec3 start_;
    std::vector<Branch> branches_;
    std::vector<SpaceId> spaces_;
    std::unordered_map<SpaceId, std::vector<std::uint32_t>> by_space_;
};

} // namespace fold
