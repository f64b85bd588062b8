#pragma once

#include <foldspace/render/settings.hpp>

#include <vector>

namespace fold::render {

/// Chooses the resolution at which frames meet their target. It goes by the GPU's own time, which neither vsync nor a
/// slow game adds to.
class Pacer {
public:
    /// The share of the picture's width and height to draw at first.
    explicit Pacer(double first_share) : share_(first_share) {}

    double share_for(const RenderSettings& settings) const;
    /// Takes in a finished frame.
    void note(const RenderSettings& settings, double share, double gpu_seconds);
    /// Frames are far too slow even at the least share.
    bool overloaded() const { return overloaded_; }

private:
    double share_;
    bool overloaded_ = false;
    std::vector<double> recent_; ///< Seconds, of frames at this share.
};

} // namespace fold::render
