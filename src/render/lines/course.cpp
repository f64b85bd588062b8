#include "render/lines/course.hpp"

#include "collision/lasers.hpp"
#include "scene/effects.hpp"

namespace fold::render {

Course walk_course(const Topology& topology, const Pose& pose, std::span<const dvec3> points, Traveller traveller) {
    if (points.empty()) return {};
    Pose pen = pose;
    topology.move(pen, transform_vector(pose.space_from_local, points.front()), traveller);
    Course course{{.place = pen.place(), .scale = uniform_scale_of(pen)}};
    dmat4 axes = pen.space_from_local;
    const double own_scale = course.front().scale;
    for (std::size_t index = 1; index < points.size(); ++index) {
        const Waypoint start = course.back();
        const dvec3 step = transform_vector(axes, points[index] - points[index - 1]);
        const double length = glm::length(step) * own_scale / start.scale;
        const std::vector<Stretch> stretches =
            topology.follow({start.place, step}, 1, traveller, collision::laser_depth);
        for (const Stretch& stretch : stretches) {
            const Waypoint end{.place = stretch.ray.at(stretch.end),
                               .along = start.along + length * stretch.end,
                               .scale = course.back().scale};
            if (&stretch == &stretches.back()) {
                course.push_back(end);
                continue;
            }
            cross_opening(topology, stretch.entry, end, course);
            axes = topology[stretch.entry].exit_from_entry * axes;
        }
        if (stretches.back().entry != no_opening) break;
    }
    course.back().joins_next = false;
    for (Waypoint& point : course) point.share = course.back().along > 0 ? point.along / course.back().along : 0;
    return course;
}

} // namespace fold::render
