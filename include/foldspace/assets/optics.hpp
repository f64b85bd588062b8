#pragma once

#include <foldspace/core/math.hpp>

namespace fold {

enum class LightType { point, spot, directional };

/// A light with the units and falloff of KHR_lights_punctual. It shines along −Z.
struct Light {
    LightType type = LightType::point;
    vec3 color{1};
    double intensity = 1; ///< Candela, or lux for a directional light.
    double range = infinity;
    double inner_degrees = 0;
    double outer_degrees = 45;
    bool shadows = true;

    bool operator==(const Light&) const = default;
};

/// A camera that looks along −Z. There is no far plane.
struct Camera {
    double fov_degrees = 60; ///< Vertical.
    double near = 0.05;
    double exposure = 1;        ///< Multiplies radiance before the tone map.
    bool auto_exposure = false; ///< Adapts to the picture first; `exposure` then adjusts the result.
    double bloom = 0.04;        ///< The share of light that is scattered.
    double aperture = 0;        ///< The lens's diameter in metres. Above 0 it gives depth of field.
    double focus_distance = 5;
    double motion_blur = 0; ///< The share of a frame for which the shutter is open.
    /// The most exposed radiance that is added to what is dim, so that ambient light, skies and glowing things still
    /// show under a low exposure. A radiance of 1 gets half of it.
    double lift = 0;

    bool operator==(const Camera&) const = default;
};

} // namespace fold
