#pragma once

#include "render/common/submission.hpp"
#include "render/passes.hpp"

#include <deque>

namespace fold::render {

/// Draws the probes' faces, each as a small frame of its own at the scene's last instant. A capture overwrites the
/// views and lists of the picture before it, so a picture must follow before anything reads those.
class Captures {
public:
    Captures(gpu::Device& device, Programs& programs, gpu::Scratch& scratch)
        : device_(device), programs_(programs), scratch_(scratch) {}

    /// Draws a running frame's share of what is out of date, and does not wait for it.
    void advance(Passes& passes, const Shot& shot, const RenderSettings& settings);
    /// Draws all that the last picture lacked. Returns whether there was any.
    bool finish(Passes& passes, const Shot& shot, const RenderSettings& settings, Patience patience);
    /// Lets go of what is in flight, since its passes are about to be replaced.
    void abandon();

    /// How many faces were drawn since the last call.
    std::uint64_t take_count();

private:
    bool draw_face(Passes& passes, const Shot& shot, const RenderSettings& settings, Patience patience);
    void collect(Passes& passes, Submission& submission);

    gpu::Device& device_;
    Programs& programs_;
    gpu::Scratch& scratch_;
    std::deque<Submission> submissions_;
    std::size_t next_ = 0;
    DepthPyramids depths_; ///< Nothing is culled by them.
    std::uint64_t count_ = 0;
    int overflows_ = 0;
};

} // namespace fold::render
