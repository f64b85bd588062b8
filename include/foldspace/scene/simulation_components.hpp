#pragma once

#include <foldspace/assets/mesh.hpp>

#include <optional>
#include <string>

/// The built-in components that only a running world acts on.
namespace fold {

/// A rigid body of the object's shape, with no damping.
struct Body {
    double mass = 1;
    dvec3 velocity{0};
    dvec3 spin_degrees{0};
    double friction = 0.5;
    double restitution = 0;

    bool operator==(const Body&) const = default;
};

/// Overrides how an object collides. Without one, primitives and models are solid.
struct Collider {
    std::optional<Shape> shape; ///< Unset keeps the shape that is drawn.
    std::optional<dvec3> size;
    bool solid = true;
    bool trigger = false;
    std::uint32_t layers = UINT32_MAX; ///< A bit mask. Two things touch when they share a layer.
    std::optional<double> friction;
    std::optional<double> restitution;

    bool operator==(const Collider&) const = default;
};

/// Where play starts, with the character's feet at the object.
struct Player {
    double height = 1.75;
    double radius = 0.3;
    double eye_height = 1.6;
    double walk_speed = 3;
    double run_speed = 6;
    double jump_speed = 4.5;
    double step_height = 0.35;
    double max_slope_degrees = 50;

    bool operator==(const Player&) const = default;
};

/// A file that plays at the object, mixed down to one channel.
struct Sound {
    std::string path;
    std::string file; ///< Where `path` leads. Empty uses `path` as it is.
    double gain = 1;
    bool loop = true;
    double range = 50; ///< Metres along a route, past which it is silent.

    bool operator==(const Sound&) const = default;
};

/// Walks to a target, with its feet at the object.
struct Agent {
    std::string target; ///< The id of the object to walk to.
    double speed = 1.5;
    double radius = 0.3;
    double height = 1.7;
    double stop_distance = 0.5;

    bool operator==(const Agent&) const = default;
};

} // namespace fold
