#pragma once

#include "reference.hpp"

#include <foldspace/scene/scene.hpp>

namespace fold::bench {

struct DeviceResult {
    std::string device;
    double seconds = 0; ///< The median of some rounds.
    std::vector<float> distances;
};

/// Traces rays of the root space with the renderer's own structure and shader, and evaluates no material.
DeviceResult trace_on_device(const Scene& scene, std::span<const PlainRay> rays);

} // namespace fold::bench
