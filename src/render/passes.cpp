#include "render/passes.hpp"

#include "render/common/changed.hpp"

#include <fmt/core.h>

#include <algorithm>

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
           (counting ? shader::option_counting : 0);
}

bool any_edit_but_moves(const Changes& changes) {
    const auto is_edit = [](const RowChange& change) {
        return (change.kinds & (RowChange::restructured | RowChange::components)) != 0;
    };
    return changes.environments || !changes.materials.empty() ||
           std::any_of(changes.rows.begin(), changes.rows.end(), is_edit);
}

double focal_length(double fov_degrees, uint height) {
    return height / 2.0 / std::tan(glm::radians(fov_degrees) / 2);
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

gpu::Image Passes::draw(const Recording& recording, const Shot& shot, const RenderSettings& settings, vec2 jitter,
                        Targets& targets, FrameStats& stats) {
    gpu::Commands& commands = recording.commands;
    const Geometry geometry{recording, lists_, scene_};
    const Shading shading{recording, lists_, scene_.materials()};

    commands.mark("routes");
    set_up(recording, shot, settings, jitter, targets);
    find_views(recording, shot, settings, stats);
    if (recording.option(shader::option_counting)) start_counting(recording, targets);
    commands.barrier();
    if (stats.views > 1 || settings.view_table) {
        recording.run_over(recording.constants.size, recording.programs.compute("views/routes.comp"));
        targets.build_route_pyramid(recording);
    }

    commands.mark("cull");
    geometry.cull(shader::early_phase);
    commands.mark("draw");
    geometry.draw(shader::early_phase);
    if (recording.option(shader::option_occlusion_culling)) {
        commands.mark("late cull");
        targets.build_depth_pyramid(recording);
        geometry.cull(shader::late_phase);
        commands.mark("late draw");
        geometry.draw(shader::late_phase);
    } else {
        targets.forget_depth();
    }
    if (scene_.materials().any_blended()) {
        commands.mark("blended");
        geometry.draw_blended(targets);
    }

    commands.mark("surfaces");
    shading.fill_surfaces(program_blocks_);
    decals_.paint(recording);
    occlusion_.find(recording, settings, targets.occlusion);
    shadows_drawn_ = zones_.any_shadows();
    if (shadows_drawn_) shadows_.keep_pages(recording, settings.plain);
    commands.mark("light");
    shading.light(shadows_drawn_, surroundings_.any_domes());
    if (shadows_drawn_) {
        shadows_.draw_missing(geometry);
        commands.mark("late light");
        shading.light_waiting(surroundings_.any_domes());
    }
    surroundings_.draw_background(recording);
    commands.mark("composite");
    return shading.composite(targets, zones_.any_fog());
}

void Passes::begin(const Recording& recording, const Scene* scene, FrameStats& stats) {
    recording.commands.mark("scene");
    if (scene != nullptr) {
        const Changes changes = feed_.take();
        edited_ = any_edit_but_moves(changes);
        scene_.update(recording, *scene, changes);
        decals_.update(recording, *scene, changes, scene_.materials());
        zones_.update(*scene, changes);
        surroundings_.update(recording, *scene, changes);
        if (scene_.casters_replaced()) shadows_.forget_pages();
    }
    shadows_.prepare(lists_, scene_);
    lists_.begin(recording, static_cast<uint>(scene_.materials().programs().size()));
    shadows_drawn_ = false;
    if (scene == nullptr) return;
    scene_.send(recording, lists_);
    stats.rows_uploaded = scene_.hierarchy().rows_uploaded();
    stats.scene_upload_bytes = scene_.bytes_sent();
}

void Passes::set_up(const Recording& recording, const Shot& shot, const RenderSettings& settings, vec2 jitter,
                    Targets& targets) {
    targets.begin(recording, {settings.width, settings.height}, lists_.start_of(shader::list_fragments).capacity);
    shader::Constants& constants = recording.constants;
    constants.centre = vec2(constants.size) / 2.0F - jitter;
    constants.focal = static_cast<float>(focal_length(shot.fov_degrees, settings.height));
    constants.previous_focal = static_cast<float>(focal_length(shot.previous_fov_degrees, settings.height));
    constants.near = static_cast<float>(shot.near);
    constants.options = options_of(settings) | (shot.capture ? shader::option_capture : 0);
    constants.debug_view = static_cast<uint>(settings.debug_view);
    constants.texture_bias = settings.plain || !settings.anti_aliasing ? 1 : jittered_texture_bias;
    if (changed(cached_lods_, recording.option(shader::option_lods)) || !settings.optimisations.shadow_cache)
        shadows_.forget_pages();
}

void Passes::find_views(const Recording& recording, const Shot& shot, const RenderSettings& settings,
                        FrameStats& stats) {
    shader::Constants& constants = recording.constants;
    const Lens lens{constants.size, constants.centre, constants.focal};
    const ViewTree tree = build_view_tree(*shot.topology, shot.eye, lens, settings.depth, settings.view_budget);
    const std::vector<ZoneOfView> zones = zones_.upload(recording, tree, settings.light_depth);
    sights_.upload(recording, shot, tree, zones);
    surroundings_.upload(recording, tree, zones, zones_, stats);
    stats.views = tree.views.size();
    stats.lights = zones_.beam_count();
    if (tree.over_budget)
        stats.warnings.push_back(fmt::format("The picture needs more than {} views, so the smallest openings are "
                                             "closed. Raise the view budget or lower the depth.",
                                             settings.view_budget));
    if (zones_.over_budget())
        stats.warnings.emplace_back("Light takes more routes than the limit allows, so some stops at openings. Give "
                                    "lights a range, or lower the light depth.");
    if (settings.view_table) stats.view_table = describe(tree, *shot.topology);
}

void Passes::start_counting(const Recording& recording, Targets& targets) {
    shader::Constants& constants = recording.constants;
    constants.view_counts = view_counts_.make_room(recording, constants.view_count * sizeof(shader::ViewCounts));
    constants.overdraw =
        targets.overdraw.make_room(recording, std::size_t{constants.size.x} * constants.size.y * sizeof(uint));
    recording.commands.fill(view_counts_.buffer(), 0);
    recording.commands.fill(targets.overdraw.buffer(), 0);
}

void Passes::end(const Recording& recording, gpu::Buffer& results) {
    // Pages that did not see this submission's disturbances can no longer be trusted.
    if (!shadows_drawn_) shadows_.forget_pages();
    const bool counted = recording.option(shader::option_counting) && view_counts_.buffer().size() > 0;
    const std::size_t view_bytes = counted ? recording.constants.view_count * sizeof(shader::ViewCounts) : 0;
    if (results.size() < counter_bytes + view_bytes)
        results = gpu::Buffer(recording.device(), counter_bytes + view_bytes, gpu::Memory::host);
    recording.commands.barrier();
    recording.commands.copy(lists_.counters(), results, counter_bytes);
    if (counted) recording.commands.copy(view_counts_.buffer(), results, view_bytes, counter_bytes);
}

bool Passes::review(const gpu::Buffer& results, const shader::Constants& constants, FrameStats& stats) {
    const std::span counters(reinterpret_cast<const shader::List*>(results.mapped()), shader::list_programs);
    stats.occurrences = counters[shader::tally_occurrences].count;
    stats.triangles = counters[shader::tally_triangles].count;
    stats.triangles_rasterised = counters[shader::tally_rasterised].count;
    stats.rows_resolved += counters[shader::tally_rows_resolved].count;
    stats.shadow_pages = counters[shader::list_page_requests].count;
    stats.shadow_pages_drawn = counters[shader::list_missing_pages].count;
    const auto* counts = reinterpret_cast<const shader::ViewCounts*>(results.mapped() + counter_bytes);
    for (ViewStats& view : stats.view_table) {
        view.pixels = counts->pixels;
        view.candidates = counts->candidates;
        view.occurrences = counts->occurrences;
        view.triangles = counts->triangles;
        view.fragments_kept = counts->fragments_kept;
        view.fragments_rejected = counts->fragments_rejected;
        ++counts;
    }

    const bool geometry_fitted = lists_.review(counters);
    if (!geometry_fitted) shadows_.forget_pages();
    // The few pages of a capture say nothing about how sharp the picture's can be.
    if ((constants.options & shader::option_capture) != 0 && stats.shadow_pages <= constants.page_count)
        return geometry_fitted;
    const bool pages_fitted = shadows_.review(counters, constants);
    if (shadows_.dropping())
        stats.warnings.emplace_back("The shadow atlas is full, and some shadows are missing. Turn some lights' shadows "
                                    "off, or give the lights a range.");
    else if (shadows_.coarsening() > 1 && stats.shadow_pages > 0)
        stats.warnings.push_back(fmt::format("The shadow atlas is full, so shadows have 1/{} of their sharpness. Turn "
                                             "some lights' shadows off, or give the lights a range.",
                                             shadows_.coarsening()));
    return geometry_fitted && pages_fitted;
}

} // namespace fold::render
