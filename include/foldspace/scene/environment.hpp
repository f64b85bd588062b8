#pragma once

#include <foldspace/assets/texture.hpp>

#include <optional>

namespace fold {

struct Fog {
    vec3 color{0.5F};
    double density = 0; ///< Per metre.

    bool operator==(const Fog&) const = default;
};

/// An equirectangular image, or with no path an atmosphere that follows the space's first directional light.
struct Sky {
    std::string path;
    std::shared_ptr<const HdrImage> image;
    double intensity = 1;
    double rotation_degrees = 0; ///< About +Y.
    double haze = 1;             ///< The atmosphere's dust, relative to a clear day.
    vec3 ground_color{0.25F};    ///< The albedo below the atmosphere's horizon.

    bool operator==(const Sky&) const = default;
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
};

} // namespace fold
