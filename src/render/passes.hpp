#pragma once

#include "render/common/samplers.hpp"
#include "render/decals/decals.hpp"
#include "render/lighting/shadows.hpp"
#include "render/lighting/zones.hpp"
#include "render/occlusion/occlusion.hpp"
#include "render/shading/shading.hpp"
#include "render/surroundings/surroundings.hpp"

#include <foldspace/render/frame_stats.hpp>
#include <foldspace/render/settings.hpp>

namespace fold::render {

/// All that the renderer keeps of one scene, and the passes that turn it into the radiance that reaches an eye.
/// The device must have been given `add_samplers`.
class Passes {
public:
    explicit Passes(const Scene& scene) : identity_(scene.identity()), feed_(scene.subscribe()) {}

    bool holds(const Scene& scene) const { return scene.identity() == identity_; }

    /// Every submission starts with this. With a scene it is a new instant, and without one the last again.
    void begin(const Recording& recording, const Scene* scene, FrameStats& stats);
    /// At most once a submission.
    gpu::Image draw(const Recording& recording, const Shot& shot, const RenderSettings& settings, vec2 jitter,
                    Targets& targets, FrameStats& stats);
    /// Copies the GPU's counters to the host, and makes `results` larger if need be.
    void end(const Recording& recording, gpu::Buffer& results);

    /// Takes in a finished submission's results. Returns false if it ran out of room, and must be drawn again.
    bool review(const gpu::Buffer& results, const shader::Constants& constants, FrameStats& stats);

    /// Whether anything appeared, went or was set at the last instant, beyond moving.
    bool edited() const { return edited_; }
    ObjectId object_at(uint row) const { return scene_.hierarchy().object_at(row); }
    Probes& probes() { return surroundings_.probes(); }

private:
    void set_up(const Recording& recording, const Shot& shot, const RenderSettings& settings, vec2 jitter,
                Targets& targets);
    void find_views(const Recording& recording, const Shot& shot, const RenderSettings& settings, FrameStats& stats);
    void start_counting(const Recording& recording, Targets& targets);

    std::uint64_t identity_;
    ChangeFeed feed_;
    GpuScene scene_;
    Decals decals_;
    Occlusion occlusion_;
    Zones zones_;
    Surroundings surroundings_;
    Sights sights_;
    Lists lists_;
    Shadows shadows_;
    Store program_blocks_;
    Store view_counts_;
    bool edited_ = false;
    bool shadows_drawn_ = false;
    bool cached_lods_ = false; ///< Whether the shadow pages were drawn with LODs.
};

} // namespace fold::render
