#pragma once

#include <foldspace/render/renderer.hpp>

namespace fold {

/// The GPU's milliseconds for one frame, with `Optimisations::compute_raster` on and off.
struct RasteriserTimes {
    double compute_ms = 0;
    double hardware_ms = 0;

    /// The hardware must win clearly, since compute copes better with whatever crowded view comes later.
    bool compute_is_best() const { return hardware_ms > 0.9 * compute_ms; }
};

/// Draws a few frames each way, for about a tenth of a second each at most, or two frames on a slow device.
/// The eye of the next frame should `cut`.
Result<RasteriserTimes> time_rasterisers(Renderer& renderer, const Scene& scene, Eye eye, RenderSettings settings);

} // namespace fold
