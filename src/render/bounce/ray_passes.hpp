#pragma once

#include "render/bounce/denoiser.hpp"
#include "render/bounce/light_cache.hpp"
#include "render/rays/ray_scene.hpp"
#include "render/trace/tracer.hpp"

namespace fold::render {

/// What one viewport's rays have found in earlier frames.
struct RayPast {
    Continuity continuity = Continuity::cut; ///< How the picture being drawn stands to them.
    bool may_lag = false;                    ///< The last frame came while the light was changing.
    uint turn = 0;
    Tracer tracer;
    Denoiser diffuse;
    Denoiser reflection;
    Denoiser fog;
};

/// What a picture traces rays for.
struct RayWork {
    bool paths = false;
    bool bounces = false;
    bool lit_fog = false;

    bool any() const { return paths || bounces || lit_fog; }
};

struct BouncedLight {
    Signal diffuse;
    Signal reflection;
};

/// The passes that trace rays, and what a scene's viewports share of them. A scene that needs no rays pays nothing.
class RayPasses {
public:
    /// For the next instant. `quality` is not automatic.
    void ask(const RenderSettings& settings, BounceQuality quality);
    /// The recording must have the scene's tables, and `geometry` must have sent the same changes.
    void update(const Recording& recording, const Scene& scene, const Changes& changes, GpuScene& geometry,
                const Zones& zones, FrameStats& stats);
    bool replace_probes() const { return work_.paths || work_.bounces; }
    /// The pipelines and the meshes that the last update did not wait for. Until the first are ready it has no work.
    std::size_t pending() const { return unready_pipelines_ + (scene_ && work_.any() ? scene_->pending() : 0); }
    /// Whether a new graph needs its pipeline for rays too.
    bool need_graphs() const { return work_.any(); }

    /// For a still that carries on from no picture. It then owes nothing to those before it, and finds room in the
    /// cache.
    void forget_light() { cache_.reset(); }
    /// Before a frame's viewports.
    void begin_frame();
    /// Gives a viewport's recording the ray tables, if it has any work.
    RayWork prepare(Recording& recording, RayPast& past, Surroundings& surroundings, Zones& zones, FrameStats& stats);
    BouncedLight find_bounced_light(const RayPicture& picture, RayPast& past);
    /// A picture lacked geometry or shadows, by chance, and will be drawn again. A first still then starts afresh, so
    /// as to repeat.
    void disown_picture();
    /// The light that lit fog scatters toward the eye. The fragments' lists must not have been sorted yet.
    Signal light_fog(const RayPicture& picture, RayPast& past) const;

private:
    bool watches(const RayPast& past) const;

    BounceQuality quality_ = BounceQuality::off;
    bool asks_paths_ = false;
    bool is_live_ = false;
    int light_depth_ = 0;
    RayWork work_;
    std::unique_ptr<RayScene> scene_;
    std::optional<LightCache> cache_;
    bool is_first_picture_ = false; ///< Of the cache.
    std::size_t unready_pipelines_ = 0;
    uint idle_updates_ = 0;
    uint calm_updates_ = 0; ///< Since anything changed.
};

/// Adds what the lit samples reflect of it: to the radiance, and to the fragments' light.
void add_bounced_light(const RayPicture& picture, const BouncedLight& light, const gpu::Image& radiance);
void add_lit_fog(const RayPicture& picture, const Signal& fog, const gpu::Image& radiance);

} // namespace fold::render
