#pragma once

#include <foldspace/assets/texture.hpp>

#include <optional>

namespace fold {

struct Fog {
    vec3 color{0.5F};
    double density = 0;
    bool lit = false;
    double forward = 0.3;

    bool operator==(const Fog&) const = default;

    static void declare(auto& it) {
        it.field("color", it->color, "The radiance that thick fog has.");
        it.field("density", it->density, "Per metre.").range(0);
        it.field("lit", it->lit, "Lights shine on it, so their shafts and shadows show in the air.");
        it.field("forward", it->forward, "How much lit fog scatters light onward: 0 is evenly.").range(-0.9, 0.9);
    }
};

/// An equirectangular image, or with no path an atmosphere that follows the space's first directional light.
struct Sky {
    std::string path;
    std::shared_ptr<const HdrImage> image;
    double intensity = 1;
    double rotation_degrees = 0;
    double haze = 1;
    vec3 ground_color{0.25F};

    bool operator==(const Sky&) const = default;

    static void declare(auto& it) {
        it.shorthand();
        it.field("path", it->path, "An equirectangular image. Without one the sky is an atmosphere.")
            .names_file({".hdr", ".exr", ".png", ".jpg", ".jpeg"})
            .loaded_into(it->image);
        it.field("intensity", it->intensity, "Multiplies its radiance.").range(0);
        it.field("rotation_degrees", it->rotation_degrees, "About +Y.");
        it.field("haze", it->haze, "The atmosphere's dust, relative to a clear day.").range(0);
        it.field("ground_color", it->ground_color, "The albedo below the atmosphere's horizon.").share();
    }
};

/// What surrounds the things in one space.
struct Environment {
    vec3 background{0.32F, 0.38F, 0.48F}; ///< Radiance where a ray hits nothing.
    vec3 ambient{0.45F};                  ///< Uniform radiance that lights surfaces.
    dvec3 gravity{0, -9.81, 0};
    Fog fog;
    std::optional<Sky> sky; ///< Replaces both `background` and `ambient`.
    double reverb = 0;      ///< Seconds in which a sound decays by 60 dB.

    bool operator==(const Environment&) const = default;
};

/// The parts of an environment that an author has set. As a component, it gives the object's descendants a space of
/// their own, where coordinates restart.
struct Space {
    std::optional<vec3> background;
    std::optional<vec3> ambient;
    std::optional<dvec3> gravity;
    std::optional<Fog> fog;
    std::optional<Sky> sky;
    std::optional<double> reverb;

    bool operator==(const Space&) const = default;

    static void declare(auto& it) {
        it.component("space", "The object's descendants live in a space of their own.");
        it.field("background", it->background, "Radiance where a ray hits nothing.");
        it.field("ambient", it->ambient, "Uniform radiance that lights surfaces.");
        it.field("gravity", it->gravity, "Metres a second, each second.");
        it.field("fog", it->fog, "Fills the space.");
        it.field("sky", it->sky, "Replaces both the background and the ambient light.");
        it.field("reverb", it->reverb, "Seconds in which a sound decays by 60 dB.").range(0, 100);
    }
};

} // namespace fold
