#include "render/lines/trails.hpp"

#include "render/splats/ways.hpp"
#include "scene/effects.hpp"

namespace fold::render {

void Wake::follow(const Topology& topology, const Pose& pose, const Tick& tick, double seconds) {
    Waypoint now{.place = pose.place(), .share = tick.now, .scale = uniform_scale_of(pose)};
    if (tick.restarts || (tick.seconds == 0 && !points_.empty() && points_.back().place != now.place)) points_.clear();
    if (points_.empty()) return points_.push_back(now);
    if (tick.seconds == 0) return;

    const Waypoint last = points_.back();
    const std::optional<ShortWay> way = way_between(topology, last.place, now.place, tick.seconds);
    const dvec3 end = way ? transform_point(way->start_from_end, now.place.position) : last.place.position;
    now.along = last.along + glm::distance(last.place.position, end);
    // However quick the frames are, a trail has about so many points at most.
    constexpr double most_points = 256;
    const Waypoint* earlier = points_.size() > 1 ? &points_[points_.size() - 2] : nullptr;
    if (!way) {
        points_.back().joins_next = false;
    } else if (way->entry != no_opening) {
        cross_opening(topology, way->entry,
                      {.place = {glm::mix(last.place.position, end, way->share), last.place.space},
                       .along = std::lerp(last.along, now.along, way->share),
                       .share = std::lerp(last.share, now.share, way->share),
                       .scale = last.scale},
                      points_);
    } else if (earlier != nullptr && earlier->joins_next && last.share - earlier->share < seconds / most_points) {
        points_.pop_back();
    }
    points_.push_back(now);
    const auto young = std::ranges::lower_bound(points_, tick.now - seconds, {}, &Waypoint::share);
    if (young != points_.begin()) points_.erase(points_.begin(), young - 1);
}

Course Wake::course(double now, double seconds) const {
    Course course(points_.rbegin(), points_.rend());
    for (std::size_t index = 0; index < course.size(); ++index) {
        course[index].share = (now - course[index].share) / seconds;
        course[index].joins_next = index + 1 < course.size() && course[index + 1].joins_next;
    }
    if (course.size() < 2 || course.back().share <= 1) return course;
    Waypoint& tail = course.back();
    const Waypoint& next = course[course.size() - 2];
    if (!next.joins_next) return course;
    const double kept = (1 - next.share) / (tail.share - next.share);
    tail.place.position = glm::mix(next.place.position, tail.place.position, kept);
    tail.along = std::lerp(next.along, tail.along, kept);
    tail.share = 1;
    return course;
}

} // namespace fold::render
