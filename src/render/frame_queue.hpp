#pragma once

#include "render/common/submission.hpp"
#include "render/passes.hpp"
#include "render/post/post.hpp"
#include "render/surroundings/captures.hpp"

#include <foldspace/render/renderer.hpp>

#include <deque>

namespace fold::render {

/// The renderer's frames in order: what carries on from one to the next, and the two that may be in flight.
/// Every call throws `Failure`.
class FrameQueue {
public:
    explicit FrameQueue(const RendererDef& def);

    const gpu::Device& device() const { return device_; }

    void prime(const Scene& scene, const Eye& eye);
    void draw(const Scene& scene, const Eye& eye, const RenderSettings& settings);
    void refine();

    Image picture();
    Layers layers();
    FrameStats stats();
    std::vector<FrameStats> finished_frames();

private:
    struct Queued : Submission {
        using Submission::Submission;

        FrameStats stats;
        bool has_picture = false;
    };

    void follow(const Scene& scene, const Eye& eye);
    /// With no continuity, only the scene is sent.
    void submit(const Scene* scene, std::optional<Continuity> continuity);
    void record_picture(Recording& recording, Continuity continuity, FrameStats& stats);
    void collect(Queued& submission);
    void collect_all();
    /// Waits until the last frame is finished and whole.
    void settle(Patience patience);
    /// Runs some commands after the last frame, and returns the host memory that they filled.
    const std::byte* read_back(std::size_t bytes, Patience patience,
                               const std::function<void(const Recording&, const gpu::Buffer&)>& record);

    gpu::Device device_;
    Programs programs_{device_};
    std::array<Queued, 2> submissions_{Queued(device_), Queued(device_)};
    std::size_t oldest_ = 0;
    gpu::Scratch scratch_;
    std::unique_ptr<Passes> passes_;
    Captures captures_{device_, programs_, scratch_};
    DepthPyramids depths_;
    Post post_;
    /// Of the last picture, for `layers`.
    Lit lit_;
    shader::ViewportConstants viewport_{};
    gpu::Buffer host_;

    Shot shot_;
    RenderSettings settings_;
    std::pair<uvec2, uint> scratch_sizes_; ///< The picture's, and how many fragments it has room for.
    uint sample_index_ = 0;
    bool continues_ = false; ///< Whether the shot follows on from a picture.
    bool has_picture_ = false;
    bool whole_ = true;
    FrameStats latest_;
    std::deque<FrameStats> finished_;
};

} // namespace fold::render
