#include "render/window/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace fold::render {
namespace {

constexpr double least_share = 0.2;
/// A load is a frame's time over its target. Between the light one and 1, nothing changes.
constexpr double light_load = 0.7;
constexpr double aimed_load = 0.85;
constexpr double hopeless_load = 3;
constexpr double most_shrinking = 0.5;
constexpr double most_growth = 1.25;
/// A verdict needs this many frames, and as many as fill this time.
constexpr std::size_t least_frames = 3;
constexpr double judging_seconds = 0.25;

} // namespace

double Pacer::share_for(const RenderSettings& settings) const {
    return settings.target_seconds > 0 ? std::min(share_, settings.resolution) : settings.resolution;
}

void Pacer::note(const RenderSettings& settings, double share, double gpu_seconds) {
    if (settings.target_seconds == 0) overloaded_ = false;
    if (settings.target_seconds == 0 || share != share_for(settings)) return;
    recent_.push_back(gpu_seconds);
    const double pace = std::max(gpu_seconds, settings.target_seconds);
    if (recent_.size() < least_frames || static_cast<double>(recent_.size()) * pace < judging_seconds) return;

    // The median ignores one slow frame.
    std::ranges::sort(recent_);
    const double load = recent_[recent_.size() / 2] / settings.target_seconds;
    recent_.clear();
    overloaded_ = share <= least_share && load > hopeless_load;
    if (load >= light_load && load <= 1) return;
    // A frame's time goes with its area.
    const double change = std::clamp(std::sqrt(aimed_load / load), most_shrinking, most_growth);
    share_ = std::max(share * change, least_share);
}

} // namespace fold::render
