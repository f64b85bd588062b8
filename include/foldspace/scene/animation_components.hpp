#pragma once

#include <foldspace/core/data.hpp>
#include <foldspace/scene/column.hpp>

#include <optional>
#include <string>

/// The built-in components that animate. `animation.hpp` has the calls that change them without a jump.
namespace fold {

/// Ties a clip to the scene's time, so that a pose follows from the time alone.
struct Playhead {
    double since = 0;
    double offset = 0;
    bool paused = false;
    double began = 0;
    double fade = 0;

    bool operator==(const Playhead&) const = default;

    static void declare(auto& it) {
        it.field("offset", it->offset, "Seconds into the clip, or cycles into a blend.");
        it.field("paused", it->paused, "Whether it stays there.");
        it.field("since", it->since, "The scene's time at which it is at that offset.").rare();
        it.field("began", it->began, "The scene's time at which it began to fade in.").rare();
        it.field("fade", it->fade, "The seconds that it takes to fade in.").range(0).rare();
    }
};

/// One playing of a clip or a blend.
struct AnimationTrack {
    std::string clip;
    std::string part;
    double weight = 1;
    double speed = 1;
    bool loop = true;
    Playhead playhead;

    bool operator==(const AnimationTrack&) const = default;

    static void declare(auto& it) {
        it.field("clip", it->clip, "One of the model's animations, or a blend. Empty shows what lies under it.");
        it.field("part", it->part, "The node that it moves, with its descendants. Empty is the whole model.");
        it.field("weight", it->weight, "How much of what lies under it is replaced.").share().usable(0, 1);
        it.field("speed", it->speed, "How fast it plays.");
        it.field("loop", it->loop, "Whether it starts again at its end.");
        it.field("playhead", it->playhead, "Where it has got to.").rare();
    }
};

struct BlendPoint {
    std::string clip;
    double at = 0;

    bool operator==(const BlendPoint&) const = default;

    static void declare(auto& it) {
        it.field("clip", it->clip, "One of the model's animations.").always_written();
        it.field("at", it->at, "The value at which it plays alone.").always_written();
    }
};

/// Clips that are mixed by one number, and kept in step. It is played by its name, as a clip is.
struct AnimationBlend {
    enum class Source { value, speed };

    std::string name;
    std::vector<BlendPoint> clips;
    Source by = Source::value;
    double value = 0;
    double ease = 0.25;
    std::optional<double> from;
    double since = 0;

    bool operator==(const AnimationBlend&) const = default;

    static void declare(auto& it) {
        it.field("name", it->name, "What it is played by.").always_written();
        it.field("clips", it->clips, "The two on either side of the value are mixed.");
        it.field("by", it->by, "With speed, the value follows the agent, player or body, in metres a second.")
            .one_of({"value", "speed"});
        it.field("value", it->value, "What chooses among the clips.");
        it.field("ease", it->ease, "The seconds that a new value takes to arrive.").range(0).usable(0);
        it.field("from", it->from, "The value that it is easing from.").rare();
        it.field("since", it->since, "The scene's time at which it began to.").rare();
    }
};

/// What an object's model plays, besides the one clip that `ModelInstance` names.
struct Animator {
    std::vector<AnimationBlend> blends;
    std::vector<AnimationTrack> layers;
    Playhead playhead;
    std::vector<AnimationTrack> earlier;

    bool operator==(const Animator&) const = default;

    static void declare(auto& it) {
        it.component("animator", "Blends, layers and timing for the object's model.");
        it.field("blends", it->blends, "Clips that are mixed by a number.");
        it.field("layers", it->layers, "Clips that play on parts of the model, over its own, in this order.");
        it.field("playhead", it->playhead, "Where the model's own clip has got to.");
        it.field("earlier", it->earlier, "What that clip is fading in from.").rare();
    }
};

/// The object's transform is relative to a node of its parent's model, wherever animation puts that.
struct Bone {
    std::string name;

    bool operator==(const Bone&) const = default;

    static void declare(auto& it) {
        it.component("bone", "Attaches the object to a node of its parent's model.");
        it.shorthand();
        it.field("name", it->name, "The node's name.");
    }
};

enum class Easing { linear, in, out, in_out, back, bounce, elastic };

/// Takes keys to new values over some time.
struct Tween {
    enum class Repeat { never, loop, to_and_fro };

    Data to;
    double seconds = 1;
    Easing easing = Easing::in_out;
    Repeat repeats = Repeat::never;
    double delay = 0;
    std::string name;
    Data from;
    std::string material;
    bool environment = false;
    std::optional<double> began;

    bool operator==(const Tween&) const = default;

    static void declare(auto& it) {
        it.field("to", it->to, "Numbers or lists of numbers, by dotted key, such as position or light.intensity.");
        it.field("seconds", it->seconds, "How long it takes.").range(0).usable(0);
        it.field("easing", it->easing, "How it gathers and loses speed.")
            .one_of({"linear", "in", "out", "in_out", "back", "bounce", "elastic"});
        it.field("repeats", it->repeats, "What it does at its end.").one_of({"never", "loop", "to_and_fro"});
        it.field("delay", it->delay, "Seconds to wait first.").range(0).usable(0);
        it.field("name", it->name, "What the event tweened is given.").rare();
        it.field("from", it->from, "Where keys start. The others start as they are after the delay.").rare();
        it.field("material", it->material, "A material whose keys they are, in place of the object's.")
            .names_material()
            .rare();
        it.field("environment", it->environment, "Whether they are the root environment's keys.").rare();
        it.field("began", it->began, "The scene's time at which it began. Unset is the next step.").rare();
    }
};

/// A `Playthrough` runs these on the fixed step, and removes each at its end.
struct Tweens {
    std::vector<Tween> tweens;

    bool operator==(const Tweens&) const = default;

    static void declare(auto& it) {
        it.component("tweens", "Takes keys to new values over time, while the game runs.");
        it.shorthand(true);
        it.field("tweens", it->tweens, "They act in this order.");
    }
};

namespace detail {
using AnimationComponents = TypeList<Animator, Bone, Tweens>;
} // namespace detail

} // namespace fold
