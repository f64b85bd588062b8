#pragma once

#include <foldspace/assets/overlay.hpp>

#include <deque>

namespace fold::game {

/// A bar for each of the last frames, in the window's upper right corner.
class FrameGraph {
public:
    void add(double frame_ms, double gpu_ms);
    /// A line half-way up marks the target, or with none a sixtieth of a second.
    void draw(Overlay& overlay, uvec2 window, double target_ms) const;

private:
    struct Bar {
        double frame_ms;
        double gpu_ms;
    };

    std::deque<Bar> bars_;
};

} // namespace fold::game
