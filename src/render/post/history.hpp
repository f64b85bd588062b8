#pragma once

#include "render/post/exposure.hpp"
#include "render/shading/samples.hpp"

namespace fold::render {

/// Temporal anti-aliasing: each pixel's mean over the samples of earlier pictures.
///
/// A picture's own record is in scratch memory that its surfaces had before. It is copied out only when the next
/// picture begins, so that a picture can be drawn again from the record before it.
class History {
public:
    /// Comes before any pass of a frame, and gives the scratch memory back.
    void begin_frame(const Recording& recording, Continuity continuity);
    /// Returns the mean with this sample in it, at a size that is no less than the viewport's. `edited` is
    /// `Passes::edited`.
    const gpu::Image& add(const Recording& recording, const Lit& lit, const Exposure& exposure, Continuity continuity,
                          bool edited, uvec2 size);
    void forget() { now_ = before_ = {}; }

private:
    struct Record {
        gpu::Image mean;
        gpu::Image trace;
    };

    Record now_;
    Record before_;
    Continuity step_ = Continuity::cut;
    float most_ = 0; ///< How many samples the picture before counts for, at most.
};

} // namespace fold::render
