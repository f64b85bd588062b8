#pragma once

#include <foldspace/render/settings.hpp>

#include <vector>

namespace fold::render {

/// Chooses the resolution and the quality of bounced light at which frames meet their target. It goes by the GPU's own
/// time, which neither vsync nor a slow game adds to.
class Pacer {
public:
    /// The share of the picture's width and height to draw at first, and the quality.
    explicit Pacer(double first_share, BounceQuality first_quality = BounceQuality::medium)
        : share_(first_share), first_quality_(first_quality), quality_(first_quality) {}

    double share_for(const RenderSettings& settings) const;
    /// It is never automatic.
    BounceQuality quality_for(const RenderSettings& settings) const;
    /// Takes in a finished frame, and the share and the quality that it had.
    void note(const RenderSettings& settings, double share, BounceQuality quality, double gpu_seconds);
    /// Frames are far too slow even at the least share.
    bool overloaded() const { return overloaded_; }

private:
    /// Returns whether it has changed the quality.
    bool adjust_quality(double load, double most_share);

    double share_;
    BounceQuality first_quality_;
    BounceQuality quality_;
    bool overloaded_ = false;
    std::vector<double> recent_; ///< Seconds, of frames at this share.
};

} // namespace fold::render
