#pragma once

#include "topology/route_tree.hpp"

#include <foldspace/audio/sound_routes.hpp>

namespace fold {

/// The routes to one listener, shared by every source. The collision world must outlive it, unchanged.
class Earshot {
public:
    /// No query may have a longer range.
    Earshot(const CollisionWorld& world, const Pose& listener, double range);

    std::span<const SpaceId> spaces() const { return tree_.spaces(); }
    /// In the listener's units. It is cheap enough to ask of every source.
    double least_distance_from(const Place& source) const { return tree_.least_distance_to(source) / scale_; }
    double distance_along(const RouteTree::Line& line) const { return line.length / scale_; }
    /// Geometry alone.
    std::vector<RouteTree::Line> lines_from(const Place& source, const SoundQuery& query) const;
    /// Adds what walls and bends do.
    SoundRoute describe(const RouteTree::Line& line, const SoundQuery& query) const;

private:
    SoundStretch stretch(const RouteTree::Line& line, std::size_t index, ObjectId source) const;

    const CollisionWorld& world_;
    dmat3 listener_from_space_;
    double scale_;
    RouteTree tree_;
};

} // namespace fold
