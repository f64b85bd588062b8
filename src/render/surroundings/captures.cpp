#include "render/surroundings/captures.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {
namespace {

/// Enough for the faces of the two frames that may be in flight.
constexpr std::size_t max_in_flight = 6;
constexpr int max_depth = 4;
constexpr std::uint32_t max_views = 256;
constexpr int max_overflows = 32;

RenderSettings settings_for(const Face& face, const RenderSettings& picture) {
    // `plain` and the LODs stay the picture's, since its cached shadows depend on them.
    RenderSettings settings{.width = face.side,
                            .height = face.side,
                            .depth = std::min(picture.depth, max_depth),
                            .light_depth = picture.light_depth,
                            .view_budget = max_views,
                            .plain = picture.plain,
                            .anti_aliasing = false,
                            .ambient_occlusion = false,
                            .optimisations = picture.optimisations};
    settings.optimisations.occlusion_culling = false;
    return settings;
}

} // namespace

bool Captures::draw_face(Passes& passes, const Shot& shot, const RenderSettings& settings, Patience patience) {
    if (next_ < submissions_.size()) collect(passes, submissions_[next_]);
    const std::optional<Face> face = passes.probes().next_face(patience);
    if (!face) return false;
    if (next_ == submissions_.size()) submissions_.emplace_back(device_);
    Submission& submission = submissions_[next_];
    next_ = (next_ + 1) % max_in_flight;

    const Shot sideways{.topology = shot.topology,
                        .previous_topology = shot.topology,
                        .eye = face->eye,
                        .previous_space_from_eye = face->eye.space_from_local,
                        .camera = {.fov_degrees = 90},
                        .previous_camera = {.fov_degrees = 90},
                        .capture = true};
    Recording recording{submission.commands, programs_, scratch_};
    FrameStats unused;
    submission.commands.begin();
    passes.begin(recording, nullptr, unused);
    const Lit lit = passes.draw(recording, sideways, settings_for(*face, settings), depths_, unused);
    passes.probes().take(recording, *face, lit.radiance);
    passes.end(recording, submission.receipts.front());
    submission.start();
    ++count_;
    return true;
}

void Captures::collect(Passes& passes, Submission& submission) {
    if (!submission.finish()) return;
    FrameStats unused;
    if (passes.review(submission.receipts, unused)) return;
    // The others in flight had the same room, and are drawn again with this one.
    abandon();
    passes.probes().start_again();
    ++overflows_;
}

void Captures::advance(Passes& passes, const Shot& shot, const RenderSettings& settings) {
    for (Submission& submission : submissions_)
        if (submission.pending && submission.commands.done()) collect(passes, submission);
    for (int left = passes.probes().faces_per_frame(); left > 0; --left)
        if (!draw_face(passes, shot, settings, Patience::for_none)) return;
}

bool Captures::finish(Passes& passes, const Shot& shot, const RenderSettings& settings, Patience patience) {
    if (!passes.probes().owes(patience)) return false;
    for (overflows_ = 0; overflows_ < max_overflows;) {
        const int before = overflows_;
        passes.probes().hurry(patience);
        while (overflows_ == before && draw_face(passes, shot, settings, patience)) {
        }
        for (Submission& submission : submissions_) collect(passes, submission);
        if (overflows_ != before) continue;
        passes.probes().hurry(patience);
        return true;
    }
    throw Failure("frame-too-large", "What a probe sees does not fit. Simplify it, or move the probe.");
}

void Captures::abandon() {
    for (Submission& submission : submissions_) submission.pending = false;
}

std::uint64_t Captures::take_count() {
    return std::exchange(count_, 0);
}

} // namespace fold::render
