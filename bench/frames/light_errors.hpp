#pragma once

#include <foldspace/render/renderer.hpp>

namespace fold::bench {

/// Relative errors of the mean radiance of 16 by 9 blocks.
struct LightErrors {
    double whole = 0;
    double median = 0;
    double nearly_worst = 0; ///< The 95th percentile.

    bool are_tolerable() const { return whole <= 0.10 && median <= 0.12 && nearly_worst <= 0.35; }
};

/// The 90th frame of a still eye, against a path-traced picture of 320 by 180 pixels.
LightErrors errors_of_live_light(const Scene& scene, Eye eye, const RenderSettings& settings);

} // namespace fold::bench
