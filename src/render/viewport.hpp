#pragma once

#include "render/passes.hpp"
#include "render/post/post.hpp"

#include <foldspace/render/renderer.hpp>

namespace fold::render {

inline constexpr std::size_t max_viewports = 16;

inline uvec2 size_of(const ViewportDef& def) {
    return def.screen ? uvec2(def.screen->width, def.screen->height) : def.size;
}

/// One eye's picture: its lens, and all that it keeps from frame to frame.
class Viewport {
public:
    /// Takes in a new instant. With `has_picture`, the last was drawn.
    void follow(const Scene& scene, const ViewportDef& def, bool has_picture);
    /// Nothing carries on from the last instant.
    void forget() { shot_ = {}; }

    /// Records its passes, into its rectangle of `picture` or into its screen. The recording must have begun. A
    /// continuity of `next` becomes `cut` if this eye has jumped. The scene is drawn at `settings.resolution`.
    Lit record(Recording& recording, Passes& passes, RenderSettings settings, Continuity continuity,
               const gpu::Image& picture, FrameStats& stats);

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
    Post post_;
};

} // namespace fold::render
