#pragma once

#include <foldspace/core/math.hpp>

#include <algorithm>
#include <vector>

namespace fold::player {

/// Chooses the share of a window's width and height to render, so that frames take about a twentieth of a second.
/// It changes seldom, since each change restarts anti-aliasing.
class Resolution {
public:
    explicit Resolution(double share) : share_(share) {}

    uvec2 size_for(const uvec2& window) const { return glm::max(uvec2(glm::round(dvec2(window) * share_)), 1U); }

    /// Frames have been far too slow even at the least share.
    bool exhausted() const { return exhausted_; }

    void note_frame(double seconds) {
        recent_.push_back(seconds);
        elapsed_ += seconds;
        if (recent_.size() < 3 || elapsed_ < 1) return;
        // The median ignores the frame that compiled a pipeline.
        std::sort(recent_.begin(), recent_.end());
        const double load = recent_[recent_.size() / 2] / wanted_seconds;
        exhausted_ = exhausted_ || (share_ == least_share && load > hopeless_load);
        // A frame's time goes with its area.
        const double change = std::clamp(1 / std::sqrt(load), most_shrinking, most_growth);
        if (load > heavy_load || load < light_load) share_ = std::clamp(share_ * change, least_share, 1.0);
        recent_.clear();
        elapsed_ = 0;
    }

private:
    static constexpr double wanted_seconds = 0.05;
    static constexpr double least_share = 0.2;
    /// A frame's time over that wanted.
    static constexpr double light_load = 0.6;
    static constexpr double heavy_load = 1.4;
    static constexpr double hopeless_load = 3;
    static constexpr double most_shrinking = 0.5;
    static constexpr double most_growth = 1.25;

    double share_;
    double elapsed_ = 0;
    bool exhausted_ = false;
    std::vector<double> recent_;
};

} // namespace fold::player
