#include "render/bounce/ray_passes.hpp"

#include "render/common/recipes.hpp"

#include <algorithm>

namespace fold::render {
namespace {

/// The structure is kept up for this many updates after it was last needed, since a program may draw some pictures
/// with rays and some without.
constexpr uint max_idle_updates = 240;
/// After a change, light may go on changing for this many updates.
constexpr uint unsettled_updates = 120;
constexpr uint live_warming_rounds = 3;
/// A signal has no more texels than this, whatever the picture's shape.
constexpr std::uint64_t max_texels = 2'200'000;

/// How fine a signal's grid is.
struct Fineness {
    uint most_rows = 0;
    uint least_stride = 1;
};

struct QualityLevel {
    Fineness diffuse;
    Fineness reflection;
    uint cell_updates = 0; ///< In a frame.
    /// Each round carries the cache's light one bounce further. A cut takes these at once, so that it does not start
    /// dark.
    uint warming_rounds = 0;
};

QualityLevel level_of(BounceQuality quality) {
    if (quality == BounceQuality::low) return {{180, 4}, {270, 3}, 8192, 8};
    if (quality == BounceQuality::high) return {{540, 1}, {1080, 1}, 65536, 32};
    return {{360, 2}, {540, 1}, 20480, 24};
}

/// Its buffers are still to be filled.
Signal make_signal(const Recording& recording, uint kind, const Fineness& fineness) {
    const uvec2 pixels = recording.viewport.size;
    Signal signal{kind, std::max(shader::groups_for(pixels.y, fineness.most_rows), fineness.least_stride)};
    for (;; ++signal.stride) {
        signal.size = (pixels + signal.stride - 1U) / signal.stride;
        const std::uint64_t rays = std::uint64_t{signal.count()} * (kind == shader::signal_reflection ? 1 : 2);
        if (rays <= max_texels) break;
    }
    signal.guides = recording.scratch.buffer(recording.commands, signal.count() * sizeof(shader::Guide));
    signal.estimates = recording.scratch.buffer(recording.commands, signal.count() * sizeof(shader::Estimate));
    return signal;
}

/// The passes that go over a signal's texels, with their rays.
struct Gathering {
    const RayPicture& picture;
    Waves& waves;
    const Signal& signal;
    uint turn = 0;
    const LightCache* cache = nullptr;

    void run(const char* name) const {
        Pass pass = picture.pass();
        const shader::GatherPush push{.ports = waves.ports(pass),
                                      .cache = cache != nullptr ? cache->ports(pass) : shader::CachePorts{},
                                      .grid = signal.grid(pass.output(signal.guides)),
                                      .landings = pass.output(signal.estimates),
                                      .samples = pass.output(signal.estimates),
                                      .turn = turn,
                                      .has_fragments = picture.fragment_heads.buffer ? 1U : 0U};
        pass.run_over(signal.size, picture.recording.programs.compute(name), push);
    }
};

/// Has workers make them. Returns how many are not ready yet.
std::size_t start_ray_pipelines(Programs& programs, const Materials& materials, bool with_paths) {
    std::size_t unready = programs.start(ray_recipes()) + (with_paths ? programs.start(path_recipes()) : 0);
    for (Materials::Program* program : materials.programs().subspan(1))
        if (program != nullptr) unready += programs.start(graph_recipes({.rays = true}), &program->graph);
    return unready;
}

} // namespace

void RayPasses::ask(const RenderSettings& settings, BounceQuality quality) {
    asks_paths_ = is_traced(settings);
    quality_ = has_effects(settings) ? quality : BounceQuality::off;
    is_live_ = settings.live;
    light_depth_ = settings.light_depth;
}

void RayPasses::update(const Recording& recording, const Scene& scene, const Changes& changes, GpuScene& geometry,
                       const Zones& zones, FrameStats& stats) {
    const bool is_on = quality_ != BounceQuality::off;
    const bool had_work = work_.any();
    work_ = {.paths = asks_paths_,
             .bounces = is_on && !asks_paths_ && scene.bounces(),
             .lit_fog = (is_on || asks_paths_) && zones.any_lit_fog()};
    const bool must_get_ready = work_.any() && !had_work && !geometry.loading().waits;
    unready_pipelines_ =
        must_get_ready ? start_ray_pipelines(recording.programs, geometry.materials(), work_.paths) : 0;
    if (unready_pipelines_ > 0) work_ = {};
    idle_updates_ = work_.any() ? 0 : idle_updates_ + 1;
    if (idle_updates_ > max_idle_updates) scene_.reset();
    if (!work_.bounces) cache_.reset();
    if (!scene_ && work_.any()) scene_ = std::make_unique<RayScene>();
    if (!scene_) return;
    recording.commands.mark("ray structure");
    scene_->update(recording, scene, changes, geometry, light_depth_);
    calm_updates_ = scene_->has_changed() ? 0 : calm_updates_ + 1;
    stats.ray_upload_bytes = scene_->bytes_sent();
}

void RayPasses::begin_frame() {
    if (cache_) cache_->begin_frame();
}

RayWork RayPasses::prepare(Recording& recording, RayPast& past, Surroundings& surroundings, Zones& zones,
                           FrameStats& stats) {
    RayWork work = work_;
    work.lit_fog = work.lit_fog && zones.any_lit_fog_in_view();
    if (!work.paths) past.tracer = {};
    if (!work.bounces) past.diffuse = past.reflection = {};
    if (!work.lit_fog) past.fog = {};
    if (!work_.any()) return {};
    if (past.continuity != Continuity::redrawn) is_first_picture_ = !cache_;
    if (past.continuity == Continuity::redrawn && work.bounces && !cache_) past.continuity = Continuity::cut;
    // A still must not keep the light from before a change.
    if (past.may_lag && past.continuity == Continuity::refined && !work.paths) past.continuity = Continuity::cut;
    if (past.continuity != Continuity::redrawn) past.may_lag = watches(past);
    past.turn = past.continuity == Continuity::cut ? 0 : past.turn + 1;
    recording.rays = scene_->tables_with_skies(recording, surroundings, zones);
    if (!work.paths) stats.bounce = quality_;
    return work;
}

void RayPasses::disown_picture() {
    if (is_first_picture_ && !is_live_) cache_.reset();
}

bool RayPasses::watches(const RayPast& past) const {
    return calm_updates_ < unsettled_updates && past.continuity == Continuity::next;
}

BouncedLight RayPasses::find_bounced_light(const RayPicture& picture, RayPast& past) {
    const Recording& recording = picture.recording;
    const QualityLevel level = level_of(quality_);
    const bool is_cold = !cache_;
    if (is_cold) cache_.emplace(recording);
    past.may_lag = past.may_lag && !is_cold;
    uint warming = 0;
    if (is_cold || past.continuity == Continuity::cut) warming = is_live_ ? live_warming_rounds : level.warming_rounds;

    BouncedLight light{make_signal(recording, shader::signal_diffuse, level.diffuse),
                       make_signal(recording, shader::signal_reflection, level.reflection)};
    {
        // The diffuse rays go first. The reflections then take their records, and the cells' rays come after those.
        const uint first_cell_ray = light.reflection.count();
        const uint capacity =
            std::max(2 * light.diffuse.count(), first_cell_ray + level.cell_updates * shader::rays_of_a_cell);
        Waves waves(recording, picture.surfaces, capacity, (3 + warming) * Waves::waves_to_finish);
        const auto gather = [&](const Signal& signal, const char* name) {
            recording.commands.mark(name);
            const Gathering gathering{picture, waves, signal, past.turn, &*cache_};
            gathering.run("bounce/gather.comp");
            waves.finish(past.turn);
            gathering.run("bounce/land.comp");
            return gathering;
        };
        const Gathering diffuse = gather(light.diffuse, "diffuse rays");
        const Gathering reflection = gather(light.reflection, "reflected rays");
        for (uint round = 0; round <= warming; ++round)
            cache_->update(recording, waves, {level.cell_updates, first_cell_ray, round < warming});
        diffuse.run("bounce/resolve.comp");
        reflection.run("bounce/resolve.comp");
    }
    past.diffuse.run(picture, light.diffuse, past.continuity, watches(past));
    past.reflection.run(picture, light.reflection, past.continuity, watches(past));
    return light;
}

Signal RayPasses::light_fog(const RayPicture& picture, RayPast& past) const {
    const Recording& recording = picture.recording;
    recording.commands.mark("lit fog");
    Signal fog =
        make_signal(recording, shader::signal_fog, level_of(work_.paths ? BounceQuality::high : quality_).diffuse);
    {
        Waves waves(recording, picture.surfaces, 2 * fog.count(), Waves::waves_to_finish);
        const Gathering gathering{picture, waves, fog, past.turn};
        gathering.run("bounce/fog_rays.comp");
        waves.finish(past.turn);
        gathering.run("bounce/resolve.comp");
    }
    past.fog.run(picture, fog, past.continuity, watches(past));
    return fog;
}

void add_bounced_light(const RayPicture& picture, const BouncedLight& light, const gpu::Image& radiance) {
    const Recording& recording = picture.recording;
    recording.commands.mark("bounced light");
    Pass pass = picture.pass().writes(picture.samples.blended);
    shader::ApplyPush push{.diffuse = light.diffuse.as_input_of(pass),
                           .reflection = light.reflection.as_input_of(pass),
                           .radiance_image = pass.input(radiance),
                           .target = pass.output(radiance)};
    const gpu::Pipeline& pipeline = recording.programs.compute("bounce/apply.comp");
    pass.run(pipeline, push, std::min(recording.viewport.tiles.x * recording.viewport.tiles.y, shader::max_groups));
    push.blended = 1;
    if (picture.fragment_heads.buffer) picture.lists.run(pass, shader::list_fragments, pipeline, push);
}

void add_lit_fog(const RayPicture& picture, const Signal& fog, const gpu::Image& radiance) {
    picture.recording.commands.mark("lit fog");
    Pass pass = picture.pass();
    const shader::ApplyPush push{
        .diffuse = fog.as_input_of(pass), .radiance_image = pass.input(radiance), .target = pass.output(radiance)};
    pass.run_over(picture.recording.viewport.size, picture.recording.programs.compute("bounce/add_fog.comp"), push);
}

} // namespace fold::render
