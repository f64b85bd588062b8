#include "render/passes.hpp"

#include "render/common/changed.hpp"
#include "render/occlusion/occlusion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace fold::render {
namespace {

constexpr std::size_t counter_bytes = shader::list_programs * sizeof(shader::List);
/// The history averages many samples, so each may read a sharper level of a texture.
constexpr float jittered_texture_bias = 0.7F;

constexpr bool agree(DebugView view, uint number) {
    return static_cast<uint>(view) == number;
}

static_assert(agree(DebugView::spaces, shader::debug_spaces) && agree(DebugView::routes, shader::debug_routes) &&
              agree(DebugView::hops, shader::debug_hops) && agree(DebugView::depth, shader::debug_depth) &&
              agree(DebugView::normals, shader::debug_normals) && agree(DebugView::tangents, shader::debug_tangents) &&
              agree(DebugView::velocity, shader::debug_velocity) &&
              agree(DebugView::overdraw, shader::debug_overdraw) &&
              agree(DebugView::light_count, shader::debug_light_count));

uint options_of(const RenderSettings& settings) {
    const Optimisations& on = settings.optimisations;
    const bool counting = settings.view_table || settings.debug_view == DebugView::overdraw;
    return (on.frustum_culling ? shader::option_frustum_culling : 0) |
           (on.frustum_culling && on.occlusion_culling ? shader::option_occlusion_culling : 0) |
           (on.route_culling ? shader::option_route_culling : 0) |
           (on.small_triangle_culling ? shader::option_small_triangle_culling : 0) |
           (on.light_culling ? shader::option_light_culling : 0) |
           (on.lods && !settings.plain ? shader::option_lods : 0) |
           (on.compute_raster ? shader::option_compute_raster : 0) | (settings.plain ? shader::option_plain : 0) |
           (settings.live ? 0 : shader::option_repeatable) | (counting ? shader::option_counting : 0);
}

bool any_edit_but_moves(const Changes& changes) {
    const auto is_edit = [](const RowChange& change) {
        return (change.kinds & (RowChange::restructured | RowChange::components)) != 0;
    };
    return changes.environments || !changes.materials.empty() ||
           std::any_of(changes.rows.begin(), changes.rows.end(), is_edit);
}

/// Pixels for each unit of slope, or in an orthographic picture for each metre.
float focal_length(const Camera& camera, uint height) {
    const double span = camera.orthographic_height > 0 ? camera.orthographic_height
                                                       : 2 * std::tan(glm::radians(camera.fov_degrees) / 2);
    return static_cast<float>(height / span);
}

/// Where the camera's axis meets the picture.
vec2 axis_in_picture(const Camera& camera, uvec2 size) {
    return vec2(size) / 2.0F + camera.shift * vec2(-1, 1) * static_cast<float>(size.y);
}

/// All but the views.
shader::ViewportConstants describe_lens(const Shot& shot, const RenderSettings& settings, uint fragment_capacity) {
    const uvec2 size(settings.width, settings.height);
    const vec2 axis = axis_in_picture(shot.camera, size);
    const uvec2 tiles = (size + shader::tile_side - 1U) / shader::tile_side;
    shader::ViewportConstants viewport{
        .block_capacity = tiles.x * tiles.y + shader::groups_for(fragment_capacity),
        .avatar = shot.avatar,
        .held = shot.held,
        .size = size,
        .tiles = tiles,
        .centre = axis - shot.jitter,
        .jitter = shot.jitter,
        .centre_motion = axis - axis_in_picture(shot.previous_camera, size),
        .focal = focal_length(shot.camera, size.y),
        .previous_focal = focal_length(shot.previous_camera, size.y),
        .near = static_cast<float>(shot.camera.near),
        .options = options_of(settings) | (shot.capture ? shader::option_capture : 0) |
                   (shot.camera.orthographic_height > 0 ? shader::option_orthographic : 0),
        .debug_view = static_cast<uint>(settings.debug_view),
        .texture_bias = settings.plain || !settings.anti_aliasing ? 1 : jittered_texture_bias / shot.upscaling,
        .sample_index = shot.sample_index};
    lay_out_pyramids(viewport);
    return viewport;
}

void add_counts(std::span<const shader::List> counters, FrameStats& stats) {
    stats.occurrences += counters[shader::tally_occurrences].count;
    stats.triangles += counters[shader::tally_triangles].count;
    stats.triangles_rasterised += counters[shader::tally_rasterised].count;
    stats.rows_resolved += counters[shader::tally_rows_resolved].count;
    stats.shadow_pages += counters[shader::list_page_requests].count - counters[shader::tally_backdrops].count;
    stats.shadow_pages_drawn += counters[shader::list_missing_pages].count;
    stats.still_pages_drawn += counters[shader::tally_still_pages_drawn].count;
}

void fill_view_table(const Receipt& receipt, std::span<ViewStats> table) {
    const auto* counts = reinterpret_cast<const shader::ViewCounts*>(receipt.counters.mapped() + counter_bytes);
    for (ViewStats& view : table) {
        view.pixels = counts->pixels;
        view.candidates = counts->candidates;
        view.occurrences = counts->occurrences;
        view.triangles = counts->triangles;
        view.fragments_kept = counts->fragments_kept;
        view.fragments_rejected = counts->fragments_rejected;
        ++counts;
    }
}

std::vector<ViewStats> describe(const ViewTree& tree, const Topology& topology) {
    std::vector<ViewStats> table(tree.views.size());
    for (std::size_t index = 0; index < table.size(); ++index) {
        table[index].space = tree.views[index].space;
        if (index == 0) continue;
        table[index].portals = table[tree.views[index].parent].portals;
        table[index].portals.push_back(topology[tree.views[index].entry].portal);
    }
    return table;
}

} // namespace

Lit Passes::draw(Recording& recording, const Shot& shot, const RenderSettings& settings, DepthPyramids& depths,
                 FrameStats& stats, RayPast* past) {
    assert(recording.viewport.view_count == 0);
    recording.commands.mark("routes");
    recording.viewport = describe_lens(shot, settings, lists_.fragment_capacity());
    lists_.fit_fragments(recording);
    find_views(recording, shot, settings, stats);
    const Geometry geometry{recording, lists_, scene_};
    const Shading shading{recording, lists_, scene_.materials()};

    const Counts counts = start_counting(recording);
    Routes routes = find_routes(recording, counts);
    const PassBuffer visible = geometry.draw_opaque(routes, depths, counts);
    const PassBuffer fragment_heads = geometry.draw_blended(routes, visible, counts);
    const Splats splats = effects_.find(recording, lists_, sights_.views(), {routes.pyramid, depths.now});
    const Samples samples = shading.evaluate_materials(visible, std::exchange(routes, {}));
    decals_.paint(recording, samples);

    const RayWork work = past != nullptr ? rays_.prepare(recording, *past, surroundings_, zones_, stats) : RayWork{};
    const RayPicture picture{recording,
                             {scene_.materials(), decals_.tables(), static_cast<uint>(settings.depth)},
                             lists_,
                             samples,
                             fragment_heads};
    gpu::Image radiance;
    if (work.paths) {
        radiance = past->tracer.trace(recording, picture.surfaces, past->continuity);
    } else {
        const BouncedLight bounced = work.bounces ? rays_.find_bounced_light(picture, *past) : BouncedLight{};
        radiance = light(geometry, samples, splats, settings, bounced.diffuse);
        if (work.bounces) add_bounced_light(picture, bounced, radiance);
    }
    const Signal shafts = work.lit_fog ? rays_.light_fog(picture, *past) : Signal{};
    if (!work.paths) shading.composite(samples, fragment_heads, splats.buffers(), zones_.any_fog(), radiance);
    if (work.lit_fog) add_lit_fog(picture, shafts, radiance);

    view_counts_ = counts.by_view;
    return {radiance, samples.velocity, visible, samples.surfaces, counts.by_pixel};
}

gpu::Image Passes::light(const Geometry& geometry, const Samples& samples, const Splats& splats,
                         const RenderSettings& settings, const Signal& bounced) {
    const bool bounces = bounced.stride != 0;
    const Recording& recording = geometry.recording;
    const Shading shading{recording, lists_, scene_.materials()};
    Shading::Lighting lighting{.domes = surroundings_.any_domes(), .bounces = bounces};
    if (!bounces) lighting.occlusion = find_occlusion(recording, settings, samples.surfaces);
    if (!zones_.any_shadows()) {
        light_splats(recording, lists_, splats, {}, lighting.domes, bounced, false);
        return shading.light(samples, lighting);
    }

    if (changed(cached_lods_, recording.option(shader::option_lods)) || !settings.optimisations.shadow_cache)
        shadows_.forget_pages();
    lighting.pages = pages_ = shadows_.keep_pages(recording, lists_);
    gpu::Image radiance = shading.light(samples, lighting);
    light_splats(recording, lists_, splats, lighting.pages, lighting.domes, bounced, false);
    shadows_.draw_missing(geometry, lighting.pages);
    light_splats(recording, lists_, splats, lighting.pages, lighting.domes, bounced, true);
    shading.light_waiting(samples, lighting, radiance);
    return radiance;
}

void Passes::begin(Recording& recording, const Scene* scene, FrameStats& stats) {
    recording.commands.mark("scene");
    Changes changes;
    if (scene != nullptr) {
        changes = feed_.take();
        edited_ = any_edit_but_moves(changes);
        loading().with_rays = rays_.need_graphs();
        effects_.update(recording, *scene, changes, scene_.materials(), !loading().waits);
        scene_.update(recording, *scene, changes);
        decals_.update(recording, *scene, changes, scene_.materials());
        zones_.update(*scene, changes);
        surroundings_.update(recording, *scene, changes, loading());
    }
    shadows_.prepare(lists_, scene_);
    effects_.prepare(lists_);
    lists_.begin(recording, static_cast<uint>(scene_.materials().programs().size()));
    if (scene != nullptr) {
        scene_.send(recording, lists_);
        stats.rows_uploaded = scene_.hierarchy().rows_uploaded();
        stats.scene_upload_bytes = scene_.bytes_sent();
        if (changed(late_arrivals_, scene_.late_arrivals())) {
            edited_ = true;
            probes().invalidate();
        }
    }
    recording.scene = scene_.tables();
    effects_.simulate(recording);
    if (scene != nullptr) rays_.update(recording, *scene, changes, scene_, zones_, stats);
    stats.assets_pending = pending();
    stats.image_upload_bytes = loading().image_bytes;
}

void Passes::find_views(Recording& recording, const Shot& shot, const RenderSettings& settings, FrameStats& stats) {
    shader::ViewportConstants& viewport = recording.viewport;
    const Lens lens{viewport.size, viewport.centre, viewport.focal, recording.option(shader::option_orthographic)};
    const ViewTree tree = build_view_tree(*shot.topology, shot.eye, lens, settings.depth, settings.view_budget);
    const std::vector<ZoneOfView> zones = zones_.upload(recording, tree, settings.light_depth);
    const Sights::Tables tables = sights_.upload(recording, shot, tree, zones);
    viewport.views = tables.views;
    viewport.sights = tables.sights;
    viewport.cells = tables.cells;
    viewport.view_count = static_cast<uint>(tree.views.size());
    recording.lights = surroundings_.upload(recording, tree, zones, zones_, !rays_.replace_probes(), stats);

    stats.views += tree.views.size();
    stats.lights = zones_.beam_count();
    stats.lights_updated += zones_.take_updated();
    if (tree.over_budget)
        stats.warnings.push_back(fmt::format("The picture needs more than {} views, so the smallest openings are "
                                             "closed. Raise the view budget or lower the depth.",
                                             settings.view_budget));
    if (zones_.over_budget())
        stats.warnings.emplace_back("Light takes more routes than the limit allows, so some stops at openings. Give "
                                    "lights a range, or lower the light depth.");
    if (settings.view_table) std::ranges::move(describe(tree, *shot.topology), std::back_inserter(stats.view_table));
}

void Passes::end(const Recording& recording, Receipt& receipt) {
    const ShadowPages pages = std::exchange(pages_, {});
    // Pages that did not see this submission's disturbances can no longer be trusted.
    if (!pages) shadows_.forget_pages();
    receipt.page_count = pages.count;
    receipt.shadow_texel = pages.texel;
    receipt.capture = recording.option(shader::option_capture);

    const gpu::Buffer view_counts = std::exchange(view_counts_, {}).buffer;
    receipt.counted_views = view_counts ? recording.viewport.view_count : 0;
    const std::size_t bytes = counter_bytes + view_counts.size();
    if (receipt.counters.size() < bytes) receipt.counters = gpu::Buffer(recording.device(), bytes, gpu::Memory::host);
    recording.commands.copy(lists_.counters.buffer, receipt.counters, counter_bytes);
    recording.commands.copy(view_counts, receipt.counters, view_counts.size(), counter_bytes);
}

bool Passes::review(std::span<const Receipt> receipts, FrameStats& stats) {
    bool geometry_fitted = true;
    Shadows::Demand demand;
    std::span unfilled(stats.view_table);
    for (const Receipt& receipt : receipts) {
        const std::span counters(reinterpret_cast<const shader::List*>(receipt.counters.mapped()),
                                 shader::list_programs);
        add_counts(counters, stats);
        if (!unfilled.empty()) {
            fill_view_table(receipt, unfilled.first(receipt.counted_views));
            unfilled = unfilled.subspan(receipt.counted_views);
        }
        geometry_fitted &= lists_.review(counters, !loading().waits);
        geometry_fitted &= effects_.review(counters, stats.warnings);
        demand.add(counters[shader::list_page_requests].count, counters[shader::tally_shared_pages].count, receipt);
    }
    if (!geometry_fitted) shadows_.forget_pages();
    // The few pages of a capture say nothing about how sharp the picture's can be.
    if (receipts.front().capture && demand.most <= demand.page_count) return geometry_fitted;
    const bool pages_fitted = shadows_.review(demand);
    if (shadows_.dropping())
        stats.warnings.emplace_back("The shadow atlas is full, and some shadows are missing. Turn some lights' shadows "
                                    "off, or give the lights a range.");
    else if (shadows_.coarsening() > 1 && stats.shadow_pages > 0)
        stats.warnings.push_back(fmt::format("The shadow atlas is full, so shadows have 1/{} of their sharpness. Turn "
                                             "some lights' shadows off, or give the lights a range.",
                                             shadows_.coarsening()));
    const bool is_whole = geometry_fitted && pages_fitted;
    if (!is_whole) rays_.disown_picture();
    return is_whole;
}

} // namespace fold::render
