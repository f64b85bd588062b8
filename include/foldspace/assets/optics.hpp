#pragma once

#include <foldspace/core/math.hpp>

#include <cmath>

namespace fold {

enum class LightType { point, spot, directional };

/// A light with the units and falloff of KHR_lights_punctual. It shines along −Z.
struct Light {
    LightType type = LightType::point;
    vec3 color{1};
    double intensity = 1;
    double range = infinity;
    double inner_degrees = 0;
    double outer_degrees = 45;
    bool shadows = true;

    bool operator==(const Light&) const = default;

    static void declare(auto& it) {
        it.component("light", "A light that shines along -Z.");
        it.shorthand();
        it.field("type", it->type, "Its kind.").one_of({"point", "spot", "directional"}).always_written();
        it.field("color", it->color, "Linear red, green and blue.");
        it.field("intensity", it->intensity, "Candela, or lux for a directional light.").range(0);
        it.field("range", it->range, "Metres at which it has faded to nothing.")
            .positive()
            .usable(std::numeric_limits<double>::denorm_min(), infinity)
            .optional()
            .unless("type", {"directional"});
        it.field("inner_degrees", it->inner_degrees, "The angle from a spot's axis at which it starts to fade.")
            .range(0, 90)
            .when("type", {"spot"});
        it.field("outer_degrees", it->outer_degrees, "The angle from a spot's axis at which it ends.")
            .range(0.001, 90)
            .when("type", {"spot"});
        it.field("shadows", it->shadows, "Whether it casts shadows.");
    }
};

/// A camera that looks along −Z. There is no far plane.
struct Camera {
    double fov_degrees = 60;
    double near = 0.05;
    double exposure = 1;
    bool auto_exposure = false;
    double bloom = 0.04;
    double aperture = 0;
    double focus_distance = 5;
    double motion_blur = 0;
    /// The most exposed radiance that is added to what is dim, so that ambient light, skies and glowing things still
    /// show under a low exposure. A radiance of 1 gets half of it.
    double lift = 0;
    double orthographic_height = 0;
    vec2 shift{0};

    bool operator==(const Camera&) const = default;

    static void declare(auto& it) {
        it.component("camera", "A camera that looks along -Z.");
        it.field("fov_degrees", it->fov_degrees, "The vertical field of view.")
            .range(0.001, 179)
            .usable(1e-12, std::nextafter(180.0, 0.0))
            .when("orthographic_height", {"0"});
        it.field("near", it->near, "Metres within which surfaces are clipped.").length().rare();
        it.field("exposure", it->exposure, "Multiplies radiance before the tone map.").positive();
        it.field("auto_exposure", it->auto_exposure, "Adapt to the picture first.");
        it.field("bloom", it->bloom, "The share of light that is scattered.").share().rare();
        it.field("aperture", it->aperture, "The lens's diameter in metres. Above 0 it gives depth of field.").range(0);
        it.field("focus_distance", it->focus_distance, "Metres to what is sharp.").positive().unless("aperture", {"0"});
        it.field("motion_blur", it->motion_blur, "The share of a frame for which the shutter is open.").share().rare();
        it.field("lift", it->lift, "Keeps what is dim visible under a low exposure.").range(0).rare();
        it.field("orthographic_height", it->orthographic_height,
                 "Above 0, rays are parallel and the picture is this many metres high.")
            .range(0, 1e12)
            .rare();
        it.field("shift", it->shift, "Moves the picture right and up without turning the camera, in its heights.")
            .range(-100, 100)
            .rare();
    }
};

} // namespace fold
