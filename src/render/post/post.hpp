#pragma once

#include "render/post/bloom.hpp"
#include "render/post/history.hpp"

namespace fold::render {

/// Where a viewport's finished pixels go.
struct PictureArea {
    /// It is asked for last, so that it can have memory that earlier passes are done with.
    std::function<const gpu::Image&()> image;
    uvec2 corner{0};
    uvec2 size{0}; ///< With a history it may be larger than the viewport's.
};

/// From the radiance that reaches one eye to its picture, and what that keeps from frame to frame.
class Post {
public:
    /// Where in its pixel a sample is taken, from the centre.
    static vec2 jitter(const RenderSettings& settings, uint sample_index);

    void begin_frame(const Recording& recording, Continuity continuity) { history_.begin_frame(recording, continuity); }
    /// Fills the area. Returns `lit` with the radiance that the picture shows, before bloom and exposure.
    Lit run(const Recording& recording, Lit lit, const Camera& camera, const RenderSettings& settings,
            Continuity continuity, bool edited, const PictureArea& area);

private:
    Meter meter_;
    History history_;
    Bloom bloom_;
};

} // namespace fold::render
