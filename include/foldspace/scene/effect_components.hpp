#pragma once

#include <foldspace/scene/scene.hpp>

#include <optional>

/// The built-in components that show particles and lines. They are only seen: nothing collides with them.
/// In each, a `glow` of 0 is lit by the scene, and any other gives off its colour times that.
namespace fold {

/// The most seconds that a particle or a trail lasts.
inline constexpr double longest_effect = 600;
/// The most particles alive in one scene.
inline constexpr int max_particles = 1 << 22;

/// Particles that are born at one instant.
struct Burst {
    double time = 0;
    int count = 30;
    double every = 0;

    bool operator==(const Burst&) const = default;

    static void declare(auto& it) {
        it.field("time", it->time, "Seconds.").range(0);
        it.field("count", it->count, "How many are born.").range(0, max_particles).usable(0, max_particles);
        it.field("every", it->every, "Seconds after which it comes again. 0 is once.").range(0);
    }
};

/// Gives off particles along the object's +Y. Each has a space of its own, and crosses openings as a body does.
/// A pair of numbers is a range, from which each particle draws one. A list is spread evenly over a particle's life.
struct ParticleEmitter {
    enum class Region { sphere, box, disc, ring };
    enum class Picture { dot, puff };

    Region shape = Region::sphere;
    dvec3 size{0.1};
    double rate = 20;
    bool emitting = true;
    std::vector<Burst> bursts;
    dvec2 life{1, 2};
    dvec2 speed{0.5, 1};
    double spread_degrees = 15;
    double inherit = 0;

    double gravity = 0;
    dvec3 acceleration{0};
    double drag = 0;
    dvec3 wind{0};
    double turbulence = 0;
    double turbulence_size = 1;

    std::vector<double> widths{0.1};
    double width_variation = 0.25;
    std::vector<vec4> colors{vec4(1), vec4(1, 1, 1, 0)};
    double glow = 0;
    bool additive = false;
    Picture sprite = Picture::dot;
    std::string texture;
    std::shared_ptr<const Image> pixels; ///< What `texture` names.
    int columns = 1;
    int rows = 1;
    double frame_rate = 0;
    std::optional<double> spin_degrees;
    double stretch = 0;
    double soft = 0.5;
    std::uint32_t seed = 0;
    std::vector<Burst> fired; ///< By `fire_burst`. Their times are the scene's.

    bool operator==(const ParticleEmitter&) const = default;

    static void declare(auto& it) {
        it.component("emitter", "Gives off particles along +Y.");
        declare_births(it);
        declare_forces(it);
        declare_looks(it);
        it.field("seed", it->seed, "Another gives other particles.").rare();
        it.field("fired", it->fired, "The bursts that scripts have lately fired, by the scene's time.").rare();
    }

private:
    static void declare_births(auto& it) {
        it.field("shape", it->shape, "Where they are born. A disc and a ring lie in the XZ plane.")
            .one_of({"sphere", "box", "disc", "ring"});
        it.field("size", it->size, "The shape's full extent.").positive().extent();
        it.field("rate", it->rate, "Particles a second.").range(0, 1e8).usable(0, 1e8);
        it.field("emitting", it->emitting, "False stops the rate and the bursts. Those in flight live on.");
        it.field("bursts", it->bursts, "Timed from when the object enters the world.");
        it.field("life", it->life, "The least and most seconds.")
            .range(0.001, longest_effect)
            .usable(0.001, longest_effect);
        it.field("speed", it->speed, "The least and most metres a second, at birth.");
        it.field("spread_degrees", it->spread_degrees, "How far from +Y they may set off. 180 is every way.")
            .range(0, 180);
        it.field("inherit", it->inherit, "The share of the object's velocity that they start with.").share().rare();
    }

    static void declare_forces(auto& it) {
        it.field("gravity", it->gravity, "The share of gravity that they feel. Below 0 they rise.");
        it.field("acceleration", it->acceleration, "Metres a second squared, in the object's axes.").rare();
        it.field("drag", it->drag, "The rate, per second, at which they take on the wind's velocity.")
            .range(0)
            .usable(0);
        it.field("wind", it->wind, "Metres a second, in the object's axes. It acts through drag.");
        it.field("turbulence", it->turbulence, "Metres a second at which eddies carry them about.").range(0);
        it.field("turbulence_size", it->turbulence_size, "Metres across an eddy.").length().rare();
    }

    static void declare_looks(auto& it) {
        it.field("widths", it->widths, "Metres, from birth to death.").range(0);
        it.field("width_variation", it->width_variation, "The share by which one may be smaller or larger.")
            .share()
            .rare();
        it.field("colors", it->colors, "Linear red, green, blue and alpha, from birth to death.").share();
        it.field("glow", it->glow, "0 is lit by the scene. Any other gives off the colour times this.").range(0);
        it.field("additive", it->additive, "They add their light, and hide nothing.");
        it.field("sprite", it->sprite, "What each looks like without a texture.")
            .one_of({"dot", "puff"})
            .when("texture", {""});
        it.field("texture", it->texture, "An image, or a grid of frames.")
            .names_file({".png", ".jpg", ".jpeg", ".webp"})
            .loaded_into(it->pixels);
        it.field("columns", it->columns, "Frames across the texture.")
            .range(1, 64)
            .usable(1, 64)
            .unless("texture", {""});
        it.field("rows", it->rows, "Frames down the texture.").range(1, 64).usable(1, 64).unless("texture", {""});
        it.field("frame_rate", it->frame_rate, "Frames a second, looping. 0 plays them once over the life.")
            .range(0)
            .unless("texture", {""});
        it.field("spin_degrees", it->spin_degrees,
                 "Each starts at any angle, and turns by up to this each second. Unset keeps a texture upright.");
        it.field("stretch", it->stretch, "Each is drawn out along this many seconds of its motion.").range(0);
        it.field("soft", it->soft, "The share of its width over which one fades before a surface.").range(0).rare();
    }
};

/// Has an object's emitter give off `count` particles now, whether or not it is `emitting`. It is an edit, which saves
/// keep and a server sends. Fails with "bad-value" if the object has no emitter, or for a count out of range.
Result<> fire_burst(Scene& scene, ObjectId object, int count);

/// A beam along the object's −Z. It takes the routes of light, and stops at the first solid.
struct Laser {
    vec3 color{1, 0.04F, 0.02F};
    double glow = 6;
    double width = 0.02;
    double reach = 100;
    std::uint32_t layers = UINT32_MAX;

    bool operator==(const Laser&) const = default;

    static void declare(auto& it) {
        it.component("laser", "A beam along -Z, through openings, to the first solid.");
        it.field("color", it->color, "Linear red, green and blue.").share();
        it.field("glow", it->glow, "It gives off the colour times this.").positive();
        it.field("width", it->width, "Metres across its core.").length();
        it.field("reach", it->reach, "The most metres that it goes.").range(0, 1e5).usable(0, 1e5);
        it.field("layers", it->layers, "A bit mask of the colliders that stop it.").range(0, UINT32_MAX).rare();
    }
};

/// Shows the object's rope or spring `Joint`, or hangs from the object to another.
struct Rope {
    std::string to;
    double slack = 0.05;
    double width = 0.03;
    vec3 color{0.45F, 0.32F, 0.18F};
    double glow = 0;
    bool twisted = true;

    bool operator==(const Rope&) const = default;

    static void declare(auto& it) {
        it.component("rope", "Shows the object's joint, or hangs from the object to another.");
        it.field("to", it->to, "The id of the object at the other end. Empty shows the joint.").names_object();
        it.field("slack", it->slack, "The share by which it is longer than it need be.")
            .range(0, 10)
            .unless("to", {""});
        it.field("width", it->width, "Metres.").length();
        it.field("color", it->color, "Linear red, green and blue.").share();
        it.field("glow", it->glow, "0 is lit by the scene. Any other gives off the colour times this.").range(0);
        it.field("twisted", it->twisted, "False makes a smooth cable.");
    }
};

/// How a `Trail` or a `Polyline` looks. It is flat, and faces the eye. A list is spread evenly from its start to its
/// end.
struct Ribbon {
    std::vector<double> widths{0.05};
    std::vector<vec4> colors{vec4(1)};
    double glow = 1;
    bool additive = false;
    double feather = 0;
    std::string texture;
    std::shared_ptr<const Image> pixels; ///< What `texture` names.
    double texture_length = 1;

    bool operator==(const Ribbon&) const = default;

    static void declare_look(auto& it) {
        it.field("widths", it->widths, "Metres, from its start to its end.").range(0);
        it.field("colors", it->colors, "Linear red, green, blue and alpha, from its start to its end.").share();
        it.field("glow", it->glow, "0 is lit by the scene. Any other gives off the colour times this.").range(0);
        it.field("additive", it->additive, "It adds its light, and hides nothing.");
        it.field("feather", it->feather, "The share of its width that fades toward the edges.").share();
        it.field("texture", it->texture, "An image, whose X runs along it.")
            .names_file({".png", ".jpg", ".jpeg", ".webp"})
            .loaded_into(it->pixels);
        it.field("texture_length", it->texture_length, "The metres that one repeat covers.")
            .length()
            .unless("texture", {""});
    }
};

/// A ribbon along the way that the object has lately come. It starts at the object.
struct Trail : Ribbon {
    double seconds = 1;

    Trail() {
        widths = {0.1, 0.02};
        colors = {vec4(1), vec4(1, 1, 1, 0)};
        feather = 1;
    }
    bool operator==(const Trail&) const = default;

    static void declare(auto& it) {
        it.component("trail", "A ribbon along the way that the object has lately come.");
        it.field("seconds", it->seconds, "How long it lasts.")
            .range(0.001, longest_effect)
            .usable(0.001, longest_effect);
        declare_look(it);
    }
};

/// A ribbon through points. They are in the object's axes as if every opening were a
/// hole in a wall, so where the ribbon enters one, the rest of it goes on from the exit.
struct Polyline : Ribbon {
    std::vector<dvec3> points{{0, 0, 0}, {0, 0, -1}};

    bool operator==(const Polyline&) const = default;

    static void declare(auto& it) {
        it.component("line", "A ribbon through points, which goes on through the openings that it meets.");
        it.field("points", it->points, "In the object's axes, as if openings were holes.");
        declare_look(it);
    }
};

/// For how many seconds what happens now can still be seen in the scene's particles and trails. A renderer learns how
/// things move by being shown them, so a program that jumps to a time primes it over that many seconds before.
double effects_memory(const Scene& scene);

namespace detail {
using EffectComponents = TypeList<ParticleEmitter, Laser, Rope, Trail, Polyline>;
} // namespace detail

} // namespace fold
