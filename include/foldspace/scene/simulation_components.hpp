#pragma once

#include <foldspace/assets/mesh.hpp>
#include <foldspace/scene/column.hpp>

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

    static void declare(auto& it) {
        it.component("body", "A rigid body of the object's shape.");
        it.field("mass", it->mass, "Kilograms.").positive();
        it.field("velocity", it->velocity, "Metres a second, at the start.");
        it.field("spin_degrees", it->spin_degrees, "An axis whose length is degrees a second, at the start.");
        it.field("friction", it->friction, "The coefficient of friction.").range(0);
        it.field("restitution", it->restitution, "The share of speed that a bounce keeps.").share();
    }
};

/// Overrides how an object collides. Without one, primitives and models are solid.
struct Collider {
    std::optional<Shape> shape;
    std::optional<dvec3> size;
    bool solid = true;
    bool trigger = false;
    std::uint32_t layers = UINT32_MAX;
    std::optional<double> friction;
    std::optional<double> restitution;

    bool operator==(const Collider&) const = default;

    static void declare(auto& it) {
        it.component("collider", "Overrides how the object collides.");
        it.field("shape", it->shape, "Unset keeps the shape that is drawn.")
            .one_of({"box", "sphere", "cylinder", "plane"});
        it.field("size", it->size, "Its full extent.").extent();
        it.field("solid", it->solid, "False makes decoration that nothing touches.");
        it.field("trigger", it->trigger, "Report what enters, and stop nothing.");
        it.field("layers", it->layers, "A bit mask. Two things touch when they share a layer.").range(0, UINT32_MAX);
        it.field("friction", it->friction, "The coefficient of friction.").range(0);
        it.field("restitution", it->restitution, "The share of speed that a bounce keeps.").share();
    }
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

    static void declare(auto& it) {
        it.component("player", "Where play starts, with the feet at the object.");
        it.field("height", it->height, "Metres.").length();
        it.field("radius", it->radius, "Metres.").length();
        it.field("eye_height", it->eye_height, "Metres above the feet.").range(0);
        it.field("walk_speed", it->walk_speed, "Metres a second.").range(0);
        it.field("run_speed", it->run_speed, "Metres a second.").range(0);
        it.field("jump_speed", it->jump_speed, "Metres a second, upward.").range(0);
        it.field("step_height", it->step_height, "The highest step that it walks up.").range(0);
        it.field("max_slope_degrees", it->max_slope_degrees, "The steepest slope that it walks up.").range(0, 90);
    }
};

/// A file that plays at the object, mixed down to one channel.
struct Sound {
    std::string path;
    std::string file; ///< Where `path` leads. Empty uses `path` as it is.
    double gain = 1;
    bool loop = true;
    double range = 50;

    bool operator==(const Sound&) const = default;

    static void declare(auto& it) {
        it.component("sound", "A sound that plays at the object.");
        it.shorthand();
        it.field("path", it->path, "A sound file.")
            .names_file({".wav", ".ogg", ".flac", ".mp3"})
            .needed()
            .loaded_into(it->file);
        it.field("gain", it->gain, "Multiplies its amplitude.").range(0);
        it.field("loop", it->loop, "Whether it starts again at its end.");
        it.field("range", it->range, "Metres along a route, past which it is silent.").positive().usable(0, infinity);
    }
};

/// Walks to a target, with its feet at the object.
struct Agent {
    std::string target;
    double speed = 1.5;
    double radius = 0.3;
    double height = 1.7;
    double stop_distance = 0.5;

    bool operator==(const Agent&) const = default;

    static void declare(auto& it) {
        it.component("agent", "Walks to a target, with its feet at the object.");
        it.field("target", it->target, "The id of the object to walk to.").names_object();
        it.field("speed", it->speed, "Metres a second.").range(0);
        it.field("radius", it->radius, "Metres.").length();
        it.field("height", it->height, "Metres.").length();
        it.field("stop_distance", it->stop_distance, "Metres from the target at which it stops.").range(0);
    }
};

namespace detail {
/// The components above, in the order in which a level saves them.
using SimulationComponents = TypeList<Body, Collider, Player, Agent, Sound>;
} // namespace detail

} // namespace fold
