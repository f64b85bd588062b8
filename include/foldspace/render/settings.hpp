#pragma once

#include <array>
#include <cstdint>

namespace fold {

/// What a picture shows in place of the lit scene.
enum class DebugView { none, spaces, routes, hops, depth, normals, tangents, velocity, overdraw, light_count };

/// What the programs call each, in the same order.
inline constexpr std::array debug_view_names{"lit",     "spaces",   "routes",   "hops",     "depth",
                                             "normals", "tangents", "velocity", "overdraw", "light-count"};
static_assert(debug_view_names.size() == static_cast<std::size_t>(DebugView::light_count) + 1);

/// How a scene that is drawn smaller than its picture is enlarged.
enum class Upscaling {
    automatic, ///< Temporal, except on a software driver, where that would cost more than it saves.
    temporal,  ///< Gathers detail from earlier frames. It needs anti-aliasing, and without that it stretches.
    stretch,
};

/// How much work goes into bounced light and reflections, in a scene that has them.
enum class BounceQuality {
    automatic, ///< Medium. With `RenderSettings::target_seconds` it falls as far as it must, down to off.
    off,       ///< The scene is lit as if it had no `bounce`, and fog as if it were not `lit`.
    low,
    medium,
    high,
};

/// What the programs call each, in the same order.
inline constexpr std::array bounce_quality_names{"automatic", "off", "low", "medium", "high"};

/// Switches for the optimisations. None but `lods` and `texture_compression` changes the picture.
struct Optimisations {
    bool frustum_culling = true;
    bool occlusion_culling = true;
    bool route_culling = true; ///< Drops what no pixel's route can reach, and spares uncut triangles the route test.
    bool small_triangle_culling = true;
    /// Rasterises opaque triangles in compute. Otherwise they go to the hardware, by indirect draws.
    bool compute_raster = true;
    bool light_culling = true;
    bool shadow_cache = true;
    bool lods = true;
    bool texture_compression = true;

    bool operator==(const Optimisations&) const = default;
};

struct RenderSettings {
    std::uint32_t width = 1280; ///< Each side up to 16,384, and 37.7 million pixels in all.
    std::uint32_t height = 720;
    int depth = 16;      ///< How many openings sight crosses, up to 64.
    int light_depth = 2; ///< How many openings light crosses, up to 4.
    /// Past this many views the smallest openings close, and the frame's stats say so. Up to 65,535.
    std::uint32_t view_budget = 32768;
    /// One sample at each pixel's centre, and no anti-aliasing, LODs, ambient occlusion, post effects or soft shadows.
    bool plain = false;
    bool anti_aliasing = true;
    bool ambient_occlusion = true;
    bool view_table = false; ///< Fill `FrameStats::view_table`, which slows the frame.
    DebugView debug_view = DebugView::none;
    double frame_seconds = 1.0 / 60; ///< Since the last frame. Exposure adapts by it.
    Optimisations optimisations;
    /// The share of the picture's width and height at which the scene is drawn, from 0.05 to 2.
    double resolution = 1;
    /// Above 0, the resolution falls below that share as far as it must for the GPU to draw a frame in this time.
    double target_seconds = 0;
    Upscaling upscaling = Upscaling::automatic;
    /// For a running game: no frame waits for a new graph, texture or mesh. Until they are ready a material shows its
    /// plain values, and a large model is left out. Call `Renderer::prepare` first.
    bool live = false;
    BounceQuality bounce = BounceQuality::automatic;
    /// Path-traces the picture. `Renderer::draw` takes one path a pixel, and `Renderer::refine` adds more.
    bool trace = false;

    bool operator==(const RenderSettings&) const = default;
};

} // namespace fold
