#pragma once

#include <foldspace/topology/topology.hpp>

#include <optional>

namespace fold::editing {

/// A camera that an author steers. It passes through the openings that bodies do. Angles are radians.
struct FreeCamera {
    Pose pose;
    double focus = 10; ///< The depth of the point that it orbits.
    /// The map of the openings crossed since this was last cleared, for `Eye::crossed`.
    std::optional<dmat4> crossed;

    /// `step` is in the camera's own axes.
    void fly(const Topology& topology, const dvec3& step);
    /// Turns left and up on the spot, and comes upright.
    void look(double yaw, double pitch);
    /// Turns likewise about the point in focus.
    void orbit(const Topology& topology, double yaw, double pitch);
    /// Multiplies the distance to the point in focus. Close to it, the point is pushed ahead.
    void dolly(const Topology& topology, double factor);
    /// Jumps to where a box of a space fills the picture, looking the same way.
    void frame(const Bounds& bounds, SpaceId space, double fov_degrees);
};

} // namespace fold::editing
