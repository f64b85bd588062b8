#include <foldspace/render/rasterisers.hpp>

#include <algorithm>

namespace fold {
namespace {

constexpr int most_timed_frames = 6;
constexpr double most_timed_ms = 100;

/// The first frame fills lists and caches, and does not count. Other work on the device only ever adds time.
Result<double> least_frame_ms(Renderer& renderer, const Scene& scene, Eye eye, const RenderSettings& settings) {
    double least = infinity;
    double spent = 0;
    for (int frame = 0; frame <= most_timed_frames && spent < most_timed_ms; ++frame) {
        eye.cut = frame == 0;
        const Result<FrameStats> stats = renderer.draw(scene, eye, settings).and_then([&] { return renderer.stats(); });
        if (!stats) return fail(stats.error());
        if (frame == 0) continue;
        least = std::min(least, stats->gpu_ms);
        spent += stats->gpu_ms;
    }
    return least;
}

} // namespace

Result<RasteriserTimes> time_rasterisers(Renderer& renderer, const Scene& scene, Eye eye, RenderSettings settings) {
    eye.crossed.reset();
    settings.target_seconds = 0;
    RasteriserTimes times;
    for (const bool in_compute : {true, false}) {
        settings.optimisations.compute_raster = in_compute;
        const Result<double> least = least_frame_ms(renderer, scene, eye, settings);
        if (!least) return fail(least.error());
        (in_compute ? times.compute_ms : times.hardware_ms) = *least;
    }
    renderer.finished_frames();
    return times;
}

} // namespace fold
