#include "render/frame_queue.hpp"

#include "render/common/changed.hpp"

#include <chrono>
#include <utility>

namespace fold::render {
namespace {

constexpr std::size_t max_kept_stats = 1024;
/// Each redraw makes room in at least one more list, or halves the shadows' sharpness.
constexpr int max_redraws = 32;

} // namespace

FrameQueue::FrameQueue(const RendererDef& def) : device_(def.device, def.validate) {
    add_samplers(device_);
}

void FrameQueue::follow(const Scene& scene, const Eye& eye) {
    if (!passes_ || !passes_->holds(scene)) {
        collect_all();
        captures_.abandon();
        passes_ = std::make_unique<Passes>(scene);
        shot_ = {};
    }
    const Shot last = std::move(shot_);
    const bool same_projection = (last.camera.orthographic_height > 0) == (eye.camera.orthographic_height > 0);
    const bool carries_on =
        last.topology && !eye.cut && same_projection && (eye.crossed || last.eye.space == eye.pose.space);
    shot_ = {.topology = scene.topology(),
             .previous_topology = last.topology ? last.topology : scene.topology(),
             .eye = eye.pose,
             .previous_space_from_eye =
                 carries_on ? eye.crossed.value_or(dmat4(1)) * last.eye.space_from_local : eye.pose.space_from_local,
             .camera = eye.camera,
             .previous_camera = carries_on ? last.camera : eye.camera};
    continues_ = carries_on && has_picture_;
}

void FrameQueue::prime(const Scene& scene, const Eye& eye) {
    follow(scene, eye);
    has_picture_ = false;
    submit(&scene, std::nullopt);
}

void FrameQueue::draw(const Scene& scene, const Eye& eye, const RenderSettings& settings) {
    if (has_picture_ && passes_->holds(scene)) captures_.advance(*passes_, shot_, settings_);
    follow(scene, eye);
    if (settings.light_depth != settings_.light_depth) passes_->probes().invalidate();
    settings_ = settings;
    has_picture_ = true;
    submit(&scene, continues_ ? Continuity::next : Continuity::cut);
    if (!continues_ && passes_->probes().owes(Patience::for_all)) settle(Patience::for_all);
}

void FrameQueue::refine() {
    settle(Patience::for_all);
    submit(nullptr, Continuity::refined);
}

void FrameQueue::submit(const Scene* scene, std::optional<Continuity> continuity) {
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
        stats.pipelines_compiled = latest_.pipelines_compiled;
        stats.probe_faces_drawn = latest_.probe_faces_drawn;
    } else {
        sample_index_ = continuity == Continuity::cut ? 0 : sample_index_ + 1;
    }

    Recording recording{submission.commands, programs_, scratch_};
    submission.commands.begin();
    passes_->begin(recording, scene, stats);
    if (continuity) record_picture(recording, *continuity, stats);
    passes_->end(recording, submission.receipt);
    submission.start();
    scratch_.age();

    stats.pipelines_compiled += programs_.compiled() - compiled;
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

void FrameQueue::record_picture(Recording& recording, Continuity continuity, FrameStats& stats) {
    lit_ = {};
    const uvec2 size(settings_.width, settings_.height);
    if (changed(scratch_sizes_, std::pair(size, passes_->lists().capacity_of(shader::list_fragments))))
        scratch_.clear();
    if (continuity == Continuity::cut) depths_.forget();
    shot_.sample_index = sample_index_;
    shot_.jitter = Post::jitter(settings_, sample_index_);
    Lit lit = passes_->draw(recording, shot_, settings_, depths_, stats);
    lit_ = post_.run(recording, std::move(lit), shot_.camera, settings_, continuity, passes_->edited());
    viewport_ = recording.viewport;
}

void FrameQueue::collect(Queued& submission) {
    if (!submission.finish() || !submission.has_picture) return;
    latest_ = std::move(submission.stats);
    for (const gpu::Timing& timing : submission.commands.timings()) {
        latest_.passes.push_back({timing.name, timing.milliseconds});
        latest_.gpu_ms += timing.milliseconds;
    }
    whole_ = passes_->review(submission.receipt, latest_);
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
        if (whole_ && !captures_.finish(*passes_, shot_, settings_, patience)) return;
        if (redraws == max_redraws)
            throw Failure("frame-too-large", "The frame does not fit. Simplify what is in view.");
        if (!finished_.empty()) finished_.pop_back();
        submit(nullptr, Continuity::redrawn);
    }
}

const std::byte* FrameQueue::read_back(std::size_t bytes, Patience patience,
                                       const std::function<void(const Recording&, const gpu::Buffer&)>& record) {
    settle(patience);
    if (host_.size() != std::max<VkDeviceSize>(bytes, gpu::Buffer::min_size))
        host_ = gpu::Buffer(device_, bytes, gpu::Memory::host);
    const Recording recording{submissions_[oldest_].commands, programs_, scratch_,
                              passes_->scene_tables(),        {},        viewport_};
    recording.commands.begin();
    record(recording, host_);
    recording.commands.submit();
    recording.commands.wait();
    return host_.mapped();
}

Image FrameQueue::picture() {
    const std::size_t bytes = std::size_t{settings_.width} * settings_.height * 4;
    // A running game takes a picture of every frame, and must not wait for probes.
    const bool running = has_picture_ && passes_->probes().clock_runs();
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(read_back(
        bytes, running ? Patience::for_none : Patience::for_missing,
        [&](const Recording& recording, const gpu::Buffer& to) { recording.commands.copy(post_.picture(), to); }));
    return {settings_.width, settings_.height, {pixels, pixels + bytes}};
}

Layers FrameQueue::layers() {
    const std::size_t count = std::size_t{settings_.width} * settings_.height;
    const auto gather = [&](const Recording& recording, const gpu::Buffer& to) {
        const Lists& lists = passes_->lists();
        Pass pass = Pass(recording).reads(lit_.surfaces, lit_.visible, lists.items, lists.occurrences);
        const shader::LayersPush push{.pixels = pass.output(to),
                                      .radiance = pass.input(lit_.radiance),
                                      .velocity_image = pass.input(lit_.velocity)};
        pass.run_over(viewport_.size, programs_.compute("shading/layers.comp"), push);
    };
    const auto* pixels = reinterpret_cast<const shader::LayerPixel*>(
        read_back(count * sizeof(shader::LayerPixel), Patience::for_all, gather));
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
