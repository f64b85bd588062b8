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
/// Where frames would need a smaller share than these, the quality falls from medium, and from low.
constexpr double least_medium_share = 0.7;
constexpr double least_low_share = 0.35;
/// Low rises to medium again under this load, at the full size. Off stays off, since the whole look would change.
constexpr double idle_load = 0.5;

} // namespace

double Pacer::share_for(const RenderSettings& settings) const {
    return settings.target_seconds > 0 ? std::min(share_, settings.resolution) : settings.resolution;
}

BounceQuality Pacer::quality_for(const RenderSettings& settings) const {
    if (settings.bounce != BounceQuality::automatic) return settings.bounce;
    if (settings.target_seconds > 0) return quality_;
    // With no target nothing would turn it down, so a live frame gets what the device is sure to manage.
    return settings.live ? first_quality_ : BounceQuality::medium;
}

bool Pacer::adjust_quality(double load, double most_share) {
    const double share = std::min(share_, most_share);
    const double needed = share / most_share * std::sqrt(aimed_load / load);
    const BounceQuality before = quality_;
    if (quality_ == BounceQuality::medium && needed < least_medium_share)
        quality_ = BounceQuality::low;
    else if (quality_ == BounceQuality::low && load > 1 && share < least_low_share * most_share)
        quality_ = BounceQuality::off;
    else if (quality_ == BounceQuality::low && load < idle_load && share == most_share)
        quality_ = BounceQuality::medium;
    return quality_ != before;
}

void Pacer::note(const RenderSettings& settings, double share, BounceQuality quality, double gpu_seconds) {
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
    const bool chooses_quality = settings.bounce == BounceQuality::automatic && quality == quality_;
    if (chooses_quality && adjust_quality(load, settings.resolution)) return;
    // A frame's time goes with its area.
    const double change = std::clamp(std::sqrt(aimed_load / load), most_shrinking, most_growth);
    share_ = std::max(share * change, least_share);
}

} // namespace fold::render
