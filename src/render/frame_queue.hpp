#pragma once

#include "render/surroundings/captures.hpp"
#include "render/viewport.hpp"
#include "render/window/pacer.hpp"
#include "render/window/presenter.hpp"

#include <deque>

namespace fold::render {

/// The renderer's frames in order: what carries on from one to the next, and the two that may be in flight.
/// Every call throws `Failure`.
class FrameQueue {
public:
    explicit FrameQueue(const RendererDef& def);

    gpu::Device& device() { return device_; }

    double prepare(const Scene& scene, const RenderSettings& settings);
    void prime(const Scene& scene, std::span<const ViewportDef> viewports);
    void draw(const Scene& scene, std::span<const ViewportDef> viewports, const RenderSettings& settings);
    void refine();

    bool attach(WindowDef window) { return presenter_.attach(std::move(window)); }
    void clear(uvec2 size) { blank_size_ = size; }
    void present(const Overlay& overlay, bool vsync);
    /// Records what `present` would show, into an image of the same size.
    void compose(gpu::Commands& commands, const Overlay& overlay, const gpu::Image& target);

    Image picture();
    Image screenshot(const Overlay& overlay);
    Layers layers();
    FrameStats stats();
    std::vector<FrameStats> finished_frames();

private:
    struct Queued : Submission {
        using Submission::Submission;

        FrameStats stats;
        bool has_picture = false;
    };

    void hold(const Scene& scene);
    void follow(const Scene& scene, std::span<const ViewportDef> viewports);
    /// With no continuity, only the scene is sent. With `gather`, the layers go to the host.
    void submit(const Scene* scene, std::optional<Continuity> continuity, bool gather = false);
    void record_picture(Queued& submission, const Scene* scene, Continuity continuity, bool gather, FrameStats& stats);
    /// Starts the scratch memory afresh if the viewports' sizes have changed.
    void lay_out();
    void gather_layers(const Recording& recording, const Lit& lit, uvec2 corner);
    void redraw(bool gather);
    void collect(Queued& submission);
    void collect_all();
    /// Waits until the last frame is finished and whole.
    void settle(Patience patience);
    /// The same, but a running game does not wait for probes.
    void settle_for_picture();
    /// Lists grow ahead of steady motion, but a jump can overflow them, and what is shown should be whole.
    void settle_if_at_risk();
    Backdrop backdrop() const;
    void size_host_buffer(std::size_t bytes);
    /// Runs some commands after the last frame, and waits for them.
    void run_now(const std::function<void(const Recording&)>& record);
    const Shot& any_shot() const { return viewports_.front().shot(); }

    gpu::Device device_;
    Programs programs_{device_};
    std::array<Queued, 2> submissions_{Queued(device_), Queued(device_)};
    std::size_t oldest_ = 0;
    gpu::Scratch scratch_;
    std::unique_ptr<Passes> passes_;
    Captures captures_{device_, programs_, scratch_};
    std::deque<Viewport> viewports_;
    gpu::Image picture_;
    gpu::Buffer host_;
    /// For `layers`, where one viewport filled the last picture.
    std::optional<std::pair<Lit, shader::ViewportConstants>> whole_picture_;

    Presenter presenter_{device_, programs_, scratch_};
    Pacer pacer_;
    std::optional<uvec2> blank_size_; ///< While the picture is cleared.
    bool was_cut_ = false;            ///< Some eye of the last frame jumped.
    bool has_new_portals_ = false;    ///< Some portal was made, removed or edited for it.
    std::uint64_t portals_version_ = 0;

    RenderSettings settings_;
    double share_ = 1;               ///< The resolution of the last frame.
    std::vector<glm::uvec4> layout_; ///< The picture's rectangle, and each viewport's.
    bool has_picture_ = false;
    bool has_drawn_scene_ = false;
    std::size_t most_unready_ = 0; ///< Pipelines and assets, since the scene was first prepared.
    bool whole_ = true;
    FrameStats latest_;
    std::deque<FrameStats> finished_;
};

} // namespace fold::render
