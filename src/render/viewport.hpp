#pragma once

#include "render/passes.hpp"
#include "render/post/post.hpp"

#include <foldspace/render/renderer.hpp>

namespace fold::render {

inline constexpr std::size_t max_viewports = 16;

inline uvec2 size_of(const ViewportDef& def) {
    return def.screen ? uvec2(def.screen->width, def.screen->height) : def.size;
}

/// Where a frame's viewports put their results.
struct Destination {
    std::function<const gpu::Image&()> picture;
    bool needs_surfaces = false; ///< Whether `Lit::surfaces` must be kept in a picture with a history.
};

/// One eye's picture: its lens, and all that it keeps from frame to frame.
class Viewport {
public:
    /// Takes in a new instant. With `has_picture`, the last was drawn.
    void follow(const Scene& scene, const ViewportDef& def, bool has_picture);
    /// Nothing carries on from the last instant.
    void forget() { shot_ = {}; }

    /// Comes before any viewport's passes.
    void begin_frame(const Recording& recording, Continuity continuity) { post_.begin_frame(recording, continuity); }
    /// Records its passes, into its rectangle of the picture or into its screen. The recording must have begun. A
    /// continuity of `next` becomes `cut` if this eye has jumped. The scene is drawn at `settings.resolution`.
    Lit record(Recording& recording, Passes& passes, RenderSettings settings, Continuity continuity,
               const Destination& destination, FrameStats& stats);

    const ViewportDef& def() const { return def_; }
    const Shot& shot() const { return shot_; }
    /// Whether the instant follows on from a picture.
    bool continues() const { return continues_; }

private:
    ViewportDef def_;
    Shot shot_;
    bool continues_ = false;
    uint sample_index_ = 0;
    DepthPyramids depths_;
    RayPast ray_past_;
    Post post_;
};

} // namespace fold::render
