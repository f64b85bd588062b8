#pragma once

#include <foldspace/assets/mesh.hpp>
#include <foldspace/scene/column.hpp>

#include <optional>
#include <string>

/// The built-in components that only a running world acts on.
namespace fold {

/// Some of a space's three axes.
struct AxisSet {
    bool x = false;
    bool y = false;
    bool z = false;

    bool operator==(const AxisSet&) const = default;

    static void declare(auto& it) {
        it.field("x", it->x, "The X axis.");
        it.field("y", it->y, "The Y axis.");
        it.field("z", it->z, "The Z axis.");
    }
};

/// A rigid body of the object's shape.
struct Body {
    double mass = 1;
    dvec3 velocity{0};
    dvec3 spin_degrees{0};
    double friction = 0.5;
    double restitution = 0;
    double damping = 0;
    double spin_damping = 0;
    /// These are axes of the space that it starts in. An opening turns them with the body.
    AxisSet lock_position;
    AxisSet lock_rotation;
    int hulls = 1;

    bool operator==(const Body&) const = default;

    static void declare(auto& it) {
        it.component("body", "A rigid body of the object's shape.");
        it.field("mass", it->mass, "Kilograms.").positive();
        it.field("velocity", it->velocity, "Metres a second, at the start.");
        it.field("spin_degrees", it->spin_degrees, "An axis whose length is degrees a second, at the start.");
        it.field("friction", it->friction, "The coefficient of friction.").range(0);
        it.field("restitution", it->restitution, "The share of speed that a bounce keeps.").share();
        it.field("damping", it->damping, "The rate, per second, at which its velocity dies away.").range(0);
        it.field("spin_damping", it->spin_damping, "The rate, per second, at which its spin dies away.").range(0);
        it.field("lock_position", it->lock_position, "The space's axes that it cannot move along.");
        it.field("lock_rotation", it->lock_rotation, "The space's axes that it cannot turn about.");
        it.field("hulls", it->hulls, "The most convex pieces that a model is split into. Over 1 keeps it hollow.")
            .range(1, 256);
    }
};

/// Drives a hinge or a slider.
struct JointMotor {
    double speed = 0;
    double force = 1000;

    bool operator==(const JointMotor&) const = default;

    static void declare(auto& it) {
        it.field("speed", it->speed, "Degrees or metres a second.");
        it.field("force", it->force, "The greatest torque in newton metres, or force in newtons.").range(0);
    }
};

/// Ties the object's body to another object, or to the place where it starts. It holds through openings.
struct Joint {
    enum class Type { fixed, ball, hinge, slider, rope, spring };

    Type type = Type::fixed;
    std::string to;
    dvec3 anchor{0};
    dvec3 axis{0, 1, 0};
    dvec3 to_anchor{0};
    std::optional<dvec2> limits;
    std::optional<JointMotor> motor;
    std::optional<double> length;
    double stiffness = 100;
    double damping = 1;
    std::optional<double> break_force;
    std::optional<bool> collide;

    bool operator==(const Joint&) const = default;

    static void declare(auto& it) {
        it.component("joint", "Ties the body to another object, or to the place where it starts.");
        it.field("type", it->type, "What it leaves free.")
            .one_of({"fixed", "ball", "hinge", "slider", "rope", "spring"})
            .always_written();
        it.field("to", it->to, "The id of the object at the other end.").names_object();
        it.field("anchor", it->anchor, "Where it holds the body, in the body's own axes.");
        it.field("axis", it->axis, "What a hinge turns about or a slider moves along, in the body's own axes.");
        it.field("to_anchor", it->to_anchor, "Where a rope or a spring ends, in the axes of the other end.");
        it.field("limits", it->limits, "The least and most degrees, or metres, from the starting pose.");
        it.field("motor", it->motor, "Drives a hinge or a slider.");
        it.field("length", it->length, "Metres of rope, or of a spring at rest. Unset is as it starts.").range(0);
        it.field("stiffness", it->stiffness, "A spring's newtons for each metre.").range(0);
        it.field("damping", it->damping, "A spring's newtons for each metre a second.").range(0);
        it.field("break_force", it->break_force, "The newtons past which it breaks.").range(0);
        it.field("collide", it->collide, "Whether its two ends touch. Unset is true for a rope or a spring only.");
    }
};

/// Replaces the space's gravity for the bodies and players whose centres are in a box. The smallest box wins.
struct GravityField {
    dvec3 size{1};
    dvec3 gravity{0};

    bool operator==(const GravityField&) const = default;

    static void declare(auto& it) {
        it.component("field", "Replaces gravity inside a box.");
        it.field("size", it->size, "The box's full extent.").extent();
        it.field("gravity", it->gravity, "Metres a second squared, in the object's axes.");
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
    double mass = 70;
    double crouch_height = 1;
    double crouch_speed = 1.5;
    double push_force = 600;
    double carry_force = 1200;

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
        it.field("mass", it->mass, "The kilograms with which it weighs on bodies.").range(0);
        it.field("crouch_height", it->crouch_height, "Metres.").length();
        it.field("crouch_speed", it->crouch_speed, "Metres a second.").range(0);
        it.field("push_force", it->push_force, "The most newtons with which it shoves a body.").range(0);
        it.field("carry_force", it->carry_force, "The most newtons with which it holds a body.").range(0);
    }
};

/// Ties a sound to the scene's time. `sounds.hpp` has the calls that set it.
struct SoundCue {
    double offset = 0;
    std::optional<double> since;
    std::optional<double> stops;
    double stop_fade = 0;
    std::uint32_t replays = 0;

    bool operator==(const SoundCue&) const = default;

    static void declare(auto& it) {
        it.field("offset", it->offset, "Seconds into the file.").range(0).usable(0);
        it.field("since", it->since, "The scene's time at which it is there. Unset is when the object appears.");
        it.field("stops", it->stops, "The scene's time from which it is silent.");
        it.field("stop_fade", it->stop_fade, "The seconds over which it fades out before that.").range(0).usable(0);
        it.field("replays", it->replays, "It starts again whenever this changes.").range(0, UINT32_MAX);
    }
};

/// A file that plays at the object, mixed down to one channel, or with no place in stereo.
struct Sound {
    std::string path;
    std::string file; ///< Where `path` leads. Empty uses `path` as it is.
    double gain = 1;
    bool loop = true;
    double range = 50;
    double pitch = 1;
    double fade_in = 0;
    double fade_out = 0;
    std::string bus = "effects";
    bool placed = true;
    bool paused = false;
    bool transient = false;
    SoundCue cue;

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
        it.field("pitch", it->pitch, "How fast it plays. 2 is an octave up.").range(0.125, 8).usable(0.125, 8);
        it.field("fade_in", it->fade_in, "The seconds over which it rises at its start.").range(0).usable(0);
        it.field("fade_out", it->fade_out, "The seconds over which it falls at its end.")
            .range(0)
            .usable(0)
            .when("loop", {"false"});
        it.field("bus", it->bus, "The volume that it obeys: effects, music, interface, or any other name.");
        it.field("placed", it->placed, "False streams it from disk, and plays it in stereo everywhere.");
        it.field("paused", it->paused, "Whether it waits where it has got to.");
        it.field("transient", it->transient, "Whether the object is removed when the sound has ended.").rare();
        it.field("cue", it->cue, "Where it has got to.").rare();
    }
};

/// Scales every sound on a bus. The volumes that a person has chosen apply as well.
struct SoundBus {
    std::string name = "effects";
    double gain = 1;

    bool operator==(const SoundBus&) const = default;

    static void declare(auto& it) {
        it.component("bus", "Scales every sound on a bus.");
        it.field("name", it->name, "The bus.").always_written();
        it.field("gain", it->gain, "Multiplies their amplitudes.").range(0).usable(0);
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
using SimulationComponents = TypeList<Body, Joint, GravityField, Collider, Player, Agent, Sound, SoundBus>;
} // namespace detail

} // namespace fold
