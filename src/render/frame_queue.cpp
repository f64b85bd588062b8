#include "render/frame_queue.hpp"

#include "render/common/changed.hpp"
#include "render/common/recipes.hpp"

#include <foldspace/core/profile.hpp>

#include <chrono>
#include <set>
#include <utility>

namespace fold::render {
namespace {

constexpr std::size_t max_kept_stats = 1024;
/// Each redraw makes room in at least one more list, or halves the shadows' sharpness.
constexpr int max_redraws = 32;
/// Of the picture's size, what a software driver starts by drawing when frames have a target.
constexpr double first_software_share = 0.4;
/// What a live frame at 60 a second, and a frame of a loading screen, may send of new assets.
constexpr std::size_t live_frame_bytes = 1 << 20;
constexpr std::size_t loading_frame_bytes = 24 << 20;

/// A slower game sends as much in a second.
std::size_t live_bytes_for(const RenderSettings& settings) {
    const double sixtieths = settings.frame_seconds * 60;
    if (!(sixtieths > 1)) return live_frame_bytes;
    return static_cast<std::size_t>(std::min<double>(sixtieths * live_frame_bytes, loading_frame_bytes));
}

/// Whether a frame may well show much that the one before did not, as far as the CPU can tell.
bool may_show_much_more(const FrameStats& frame, const FrameStats& before) {
    constexpr std::uint64_t few = 16;
    return frame.views > 2 * before.views + few || frame.rows_uploaded > 2 * before.rows_uploaded + few ||
           frame.assets_pending < before.assets_pending;
}

Loading loading_for(const RenderSettings& settings, bool waits, std::size_t bytes) {
    const bool exact = settings.plain || !settings.optimisations.texture_compression;
    return {.textures = exact ? Loading::Textures::exact : Loading::Textures::compressed,
            .waits = waits,
            .spare_bytes = bytes};
}

/// Whether the first rectangle is covered by the others, with none on top of another. Each is a corner and a size.
bool is_tiled(std::span<const glm::uvec4> layout) {
    std::uint64_t area = 0;
    for (std::size_t index = 1; index < layout.size(); ++index) {
        const glm::uvec4& one = layout[index];
        if (one.x == none) continue;
        area += std::uint64_t{one.z} * one.w;
        for (const glm::uvec4& other : layout.subspan(index + 1)) {
            const bool beside = other.x >= one.x + one.z || one.x >= other.x + other.z;
            const bool above_or_below = other.y >= one.y + one.w || one.y >= other.y + other.w;
            if (!beside && !above_or_below) return false;
        }
    }
    return area == std::uint64_t{layout[0].z} * layout[0].w;
}

void drop_repeats(std::vector<std::string>& warnings) {
    std::set<std::string> said;
    std::erase_if(warnings, [&](const std::string& warning) { return !said.insert(warning).second; });
}

} // namespace

FrameQueue::FrameQueue(const RendererDef& def)
    : device_(def.device, def.validate, def.presents),
      pacer_(device_.is_software() ? Pacer(first_software_share, BounceQuality::off)
                                   : Pacer(1, BounceQuality::medium)) {
    add_samplers(device_);
    // A software driver does most of its compiling when a pipeline is first run, and needs its cores for drawing.
    if (device_.is_software()) return;
    programs_.start(scene_recipes());
    programs_.start(picture_recipes());
}

void FrameQueue::hold(const Scene& scene) {
    if (passes_ && passes_->holds(scene)) return;
    collect_all();
    captures_.abandon();
    passes_ = std::make_unique<Passes>(scene);
    for (Viewport& viewport : viewports_) viewport.forget();
    most_unready_ = 0;
    has_drawn_scene_ = false;
}

double FrameQueue::prepare(const Scene& scene, const RenderSettings& settings) {
    hold(scene);
    has_picture_ = false;
    passes_->set_owners({});
    const std::size_t unready_for_scene = programs_.start(scene_recipes());
    std::size_t unready = unready_for_scene + programs_.start(picture_recipes());
    if (unready_for_scene == 0) {
        passes_->loading() = loading_for(settings, false, loading_frame_bytes);
        passes_->rays().ask(settings, pacer_.quality_for(settings));
        submit(&scene, std::nullopt);
        unready += passes_->pending();
    }
    most_unready_ = std::max(most_unready_, unready);
    return unready == 0 ? 1 : 1 - static_cast<double>(unready) / static_cast<double>(most_unready_);
}

void FrameQueue::follow(const Scene& scene, std::span<const ViewportDef> viewports) {
    hold(scene);
    for (const ViewportDef& viewport : viewports)
        if (viewport.screen) passes_->make_screen(viewport.screen);
    std::set<ObjectId> owners;
    for (const ViewportDef& viewport : viewports) owners.insert({viewport.eye.avatar, viewport.eye.held});
    owners.erase(ObjectId{});
    passes_->set_owners(std::move(owners));
    viewports_.resize(viewports.size());
    for (std::size_t index = 0; index < viewports.size(); ++index)
        viewports_[index].follow(scene, viewports[index], has_picture_);
}

void FrameQueue::prime(const Scene& scene, std::span<const ViewportDef> viewports) {
    follow(scene, viewports);
    has_picture_ = false;
    submit(&scene, std::nullopt);
}

void FrameQueue::draw(const Scene& scene, std::span<const ViewportDef> viewports, const RenderSettings& settings) {
    if (has_picture_ && passes_->holds(scene)) captures_.advance(*passes_, any_shot(), settings_);
    follow(scene, viewports);
    if (settings.light_depth != settings_.light_depth) passes_->probes().invalidate();
    settings_ = settings;
    passes_->loading() = loading_for(settings, !settings.live, live_bytes_for(settings));
    share_ = pacer_.share_for(settings);
    passes_->rays().ask(settings, pacer_.quality_for(settings));
    if (!settings.live && std::ranges::none_of(viewports_, &Viewport::continues)) passes_->rays().forget_light();
    has_picture_ = true;
    blank_size_.reset();
    submit(&scene, Continuity::next);
    was_cut_ = !std::ranges::all_of(viewports_, &Viewport::continues);
    has_new_portals_ = changed(portals_version_, scene.version<Portal>());
    const bool may_wait = !std::exchange(has_drawn_scene_, true) || !settings.live;
    if (may_wait && was_cut_ && passes_->probes().owes(Patience::for_all)) settle(Patience::for_all);
}

void FrameQueue::refine() {
    settle(Patience::for_all);
    submit(nullptr, Continuity::refined);
}

void FrameQueue::submit(const Scene* scene, std::optional<Continuity> continuity, bool gather) {
    const ProfileSpan span("record a frame");
    Queued& submission = submissions_[oldest_];
    collect(submission);
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t compiled = programs_.compiled();
    FrameStats stats;
    if (continuity == Continuity::redrawn) {
        stats.rows_resolved = latest_.rows_resolved;
        stats.rows_uploaded = latest_.rows_uploaded;
        stats.lights_updated = latest_.lights_updated;
        stats.scene_upload_bytes = latest_.scene_upload_bytes;
        stats.ray_upload_bytes = latest_.ray_upload_bytes;
        stats.pipelines_compiled = latest_.pipelines_compiled;
        stats.probe_faces_drawn = latest_.probe_faces_drawn;
    }

    submission.commands.begin();
    if (continuity) {
        record_picture(submission, scene, *continuity, gather, stats);
    } else {
        Recording recording{submission.commands, programs_, scratch_};
        passes_->begin(recording, scene, stats);
        passes_->end(recording, submission.receipts.front());
    }
    submission.start();
    scratch_.age();

    stats.pipelines_compiled += programs_.compiled() - compiled;
    stats.resolution = share_;
    stats.probe_faces_drawn += captures_.take_count();
    stats.video_memory_bytes = device_.allocator().used_bytes();
    if (device_.allocator().spilled_bytes() > 0)
        stats.warnings.emplace_back("Video memory is full, so frames are slowed by using the host's. Use a smaller "
                                    "picture or smaller textures, or close other programs.");
    stats.cpu_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    submission.stats = std::move(stats);
    submission.has_picture = continuity.has_value();
    oldest_ = 1 - oldest_;
}

void FrameQueue::lay_out() {
    std::vector layout{glm::uvec4(0, 0, settings_.width, settings_.height)};
    for (const Viewport& viewport : viewports_)
        layout.emplace_back(viewport.def().screen ? uvec2(none) : viewport.def().corner, size_of(viewport.def()));
    if (changed(layout_, layout)) scratch_.clear();
}

void FrameQueue::record_picture(Queued& submission, const Scene* scene, Continuity continuity, bool gather,
                                FrameStats& stats) {
    whole_picture_.reset();
    picture_ = {};
    lay_out();
    const bool one_fills_it = layout_.size() == 2 && layout_[0] == layout_[1];
    const Recording whole_frame{submission.commands, programs_, scratch_};
    for (Viewport& viewport : viewports_) viewport.begin_frame(whole_frame, continuity);
    const auto picture = [&]() -> const gpu::Image& {
        if (picture_) return picture_;
        picture_ = whole_frame.scratch_image({settings_.width, settings_.height}, picture_format);
        if (!is_tiled(layout_)) submission.commands.clear(picture_, opaque_black);
        return picture_;
    };
    RenderSettings settings = settings_;
    settings.resolution = share_;
    passes_->probes().begin_picture();
    passes_->rays().begin_frame();
    submission.receipts.resize(viewports_.size());
    auto receipt = submission.receipts.begin();
    for (const bool screens : {true, false}) {
        for (Viewport& viewport : viewports_) {
            if ((viewport.def().screen != nullptr) != screens) continue;
            Recording recording{submission.commands, programs_, scratch_};
            passes_->begin(recording, std::exchange(scene, nullptr), stats);
            const Lit lit = viewport.record(recording, *passes_, settings, continuity, {picture, gather}, stats);
            if (gather && !screens) gather_layers(recording, lit, viewport.def().corner);
            passes_->end(recording, *receipt++);
            if (one_fills_it && lit.surfaces.buffer) whole_picture_.emplace(lit, recording.viewport);
        }
    }
    picture();
    drop_repeats(stats.warnings);
}

void FrameQueue::collect(Queued& submission) {
    if (!submission.finish() || !submission.has_picture) return;
    latest_ = std::move(submission.stats);
    for (const gpu::Timing& timing : submission.commands.timings()) {
        latest_.passes.push_back({timing.name, timing.milliseconds});
        latest_.gpu_ms += timing.milliseconds;
    }
    pacer_.note(settings_, latest_.resolution, latest_.bounce, latest_.gpu_ms / 1000);
    latest_.overloaded = pacer_.overloaded();
    whole_ = passes_->review(submission.receipts, latest_);
    if (!whole_) latest_.warnings.emplace_back("The frame ran out of room in a list, which has been made larger.");
    if (!device_.warning().empty()) latest_.warnings.push_back(device_.warning());
    finished_.push_back(latest_);
    if (finished_.size() > max_kept_stats) finished_.pop_front();
}

void FrameQueue::collect_all() {
    collect(submissions_[oldest_]);
    collect(submissions_[1 - oldest_]);
}

void FrameQueue::settle(Patience patience) {
    if (!has_picture_) throw Failure("no-frame", "No frame has been drawn yet. Call draw first.");
    for (int redraws = 0;; ++redraws) {
        collect_all();
        if (whole_ && !captures_.finish(*passes_, any_shot(), settings_, patience)) return;
        if (redraws == max_redraws)
            throw Failure("frame-too-large", "The frame does not fit. Simplify what is in view.");
        redraw(false);
    }
}

void FrameQueue::redraw(bool gather) {
    if (!finished_.empty()) finished_.pop_back();
    submit(nullptr, Continuity::redrawn, gather);
}

void FrameQueue::size_host_buffer(std::size_t bytes) {
    if (host_.size() != std::max<VkDeviceSize>(bytes, gpu::Buffer::min_size))
        host_ = gpu::Buffer(device_, bytes, gpu::Memory::host);
}

void FrameQueue::run_now(const std::function<void(const Recording&)>& record) {
    Recording recording{submissions_[oldest_].commands, programs_, scratch_, passes_->scene_tables()};
    if (whole_picture_) recording.viewport = whole_picture_->second;
    recording.commands.begin();
    record(recording);
    recording.commands.submit();
    recording.commands.wait();
}

void FrameQueue::settle_for_picture() {
    const bool running = has_picture_ && passes_->probes().clock_runs();
    settle(running ? Patience::for_none : Patience::for_missing);
}

Backdrop FrameQueue::backdrop() const {
    return blank_size_ ? Backdrop{.size = *blank_size_} : Backdrop{picture_, {settings_.width, settings_.height}};
}

void FrameQueue::settle_if_at_risk() {
    // The GPU has the new frame to go on with, so waiting for the one before costs it nothing.
    collect(submissions_[oldest_]);
    const Queued& newest = submissions_[1 - oldest_];
    const bool has_opened = std::exchange(has_new_portals_, false) && newest.stats.views != latest_.views;
    const bool is_at_risk =
        std::exchange(was_cut_, false) || has_opened || !whole_ || may_show_much_more(newest.stats, latest_);
    if (is_at_risk || !has_picture_) settle(Patience::for_none);
}

void FrameQueue::present(const Overlay& overlay, bool vsync) {
    const ProfileSpan span("present");
    if (!blank_size_) presenter_.is_direct() ? settle_if_at_risk() : settle(Patience::for_none);
    presenter_.present(backdrop(), overlay, vsync);
    if (blank_size_) scratch_.age();
}

void FrameQueue::compose(gpu::Commands& commands, const Overlay& overlay, const gpu::Image& target) {
    if (!blank_size_) settle_if_at_risk();
    presenter_.compose(commands, backdrop(), overlay, target);
}

Image FrameQueue::picture() {
    settle_for_picture();
    return presenter_.read_back({picture_, {settings_.width, settings_.height}}, {});
}

Image FrameQueue::screenshot(const Overlay& overlay) {
    if (!blank_size_) settle_for_picture();
    return presenter_.read_back(backdrop(), overlay);
}

void FrameQueue::gather_layers(const Recording& recording, const Lit& lit, uvec2 corner) {
    const Lists& lists = passes_->lists();
    Pass pass = Pass(recording).reads(lit.surfaces, lit.visible, lit.velocity, lists.items, lists.occurrences);
    const shader::LayersPush push{.pixels = pass.output(host_),
                                  .radiance = pass.input(lit.radiance),
                                  .corner = corner,
                                  .picture_width = settings_.width};
    pass.run_over(recording.viewport.size, programs_.compute("shading/layers.comp"), push);
}

Layers FrameQueue::layers() {
    settle(Patience::for_all);
    if (changed(share_, 1.0)) {
        redraw(false);
        settle(Patience::for_all);
    }
    const std::size_t count = std::size_t{settings_.width} * settings_.height;
    size_host_buffer(count * sizeof(shader::LayerPixel));
    auto* pixels = reinterpret_cast<shader::LayerPixel*>(host_.mapped());
    if (whole_picture_) {
        run_now([&](const Recording& recording) { gather_layers(recording, whole_picture_->first, uvec2(0)); });
    } else {
        // The surfaces' memory has been given to later passes, so the frame is drawn again.
        std::fill_n(pixels, count, shader::LayerPixel{.depth = std::numeric_limits<float>::infinity(), .row = none});
        redraw(true);
        collect_all();
    }
    Layers layers{settings_.width, settings_.height};
    for (const shader::LayerPixel& pixel : std::span(pixels, count)) {
        layers.radiance.push_back(pixel.radiance);
        layers.depth.push_back(pixel.depth);
        layers.object.push_back(passes_->object_at(pixel.row));
        layers.hops.push_back(pixel.hops);
        layers.normal.push_back(pixel.normal);
        layers.velocity.push_back(pixel.velocity);
    }
    return layers;
}

FrameStats FrameQueue::stats() {
    settle(Patience::for_none);
    return latest_;
}

std::vector<FrameStats> FrameQueue::finished_frames() {
    for (const std::size_t age : {0, 1}) {
        Queued& submission = submissions_[(oldest_ + age) % 2];
        if (!submission.commands.done()) break;
        collect(submission);
    }
    std::vector<FrameStats> frames(std::make_move_iterator(finished_.begin()),
                                   std::make_move_iterator(finished_.end()));
    finished_.clear();
    return frames;
}

} // namespace fold::render
