#pragma once

#include "render/bounce/ray_passes.hpp"
#include "render/common/samplers.hpp"
#include "render/decals/decals.hpp"
#include "render/lighting/shadows.hpp"
#include "render/lighting/zones.hpp"
#include "render/shading/shading.hpp"
#include "render/splats/effects.hpp"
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

    /// The avatars and held objects of the next instant's eyes.
    void set_owners(std::set<ObjectId> owners) { scene_.set_owners(std::move(owners)); }
    void make_screen(const std::shared_ptr<const Image>& image) { scene_.materials().make_screen(image); }
    /// How the next instant treats new assets.
    Loading& loading() { return scene_.loading(); }
    /// What the last instant did not wait for.
    std::size_t pending() const { return scene_.pending() + surroundings_.pending() + rays_.pending(); }
    /// What the next frame does with rays.
    RayPasses& rays() { return rays_; }
    /// Every viewport starts with this, which gives the recording the scene's tables. With a scene it is a new
    /// instant, and without one the last again.
    void begin(Recording& recording, const Scene* scene, FrameStats& stats);
    /// At most once after each `begin`. It gives the recording the viewport's constants and lights. Without a
    /// `past` it traces no rays.
    Lit draw(Recording& recording, const Shot& shot, const RenderSettings& settings, DepthPyramids& depths,
             FrameStats& stats, RayPast* past = nullptr);
    /// Copies the GPU's counters to the host.
    void end(const Recording& recording, Receipt& receipt);

    /// Takes in a finished submission's receipts. Returns false if it ran out of room, and must be drawn again.
    bool review(std::span<const Receipt> receipts, FrameStats& stats);

    const shader::SceneTables& scene_tables() const { return scene_.tables(); }
    /// Those of the last `draw`.
    const Lists& lists() const { return lists_; }
    /// Whether anything appeared, went or was set at the last instant, beyond moving.
    bool edited() const { return edited_; }
    ObjectId object_at(uint row) const { return scene_.hierarchy().object_at(row); }
    const Materials& materials() const { return scene_.materials(); }
    Probes& probes() { return surroundings_.probes(); }

private:
    /// Completes a recording that has the viewport's lens, with its views and their lights.
    void find_views(Recording& recording, const Shot& shot, const RenderSettings& settings, FrameStats& stats);
    gpu::Image light(const Geometry& geometry, const Samples& samples, const Splats& splats,
                     const RenderSettings& settings, const Signal& bounced);

    std::uint64_t identity_;
    ChangeFeed feed_;
    GpuScene scene_;
    Decals decals_;
    Effects effects_;
    Zones zones_;
    Surroundings surroundings_;
    Sights sights_;
    Lists lists_;
    Shadows shadows_;
    RayPasses rays_;
    /// These two are of the viewport being drawn, until `end`.
    PassBuffer view_counts_;
    ShadowPages pages_;
    std::uint64_t late_arrivals_ = 0;
    bool edited_ = false;
    bool cached_lods_ = false; ///< Whether the shadow pages were drawn with LODs.
};

} // namespace fold::render
