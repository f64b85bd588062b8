// How fast the things that are not bodies move: by `Motion`, or by being edited.

#include "collision/state.hpp"
#include "scene/hierarchy.hpp"

#include <foldspace/scene/components.hpp>

namespace fold {
namespace collision {
namespace {

/// Anything moved faster than this by hand has jumped, and drags nothing along.
constexpr double max_driven_speed = 100;

} // namespace

dvec3 Twist::carry(const dvec3& point, double seconds) const {
    if (angular == dvec3(0)) return point + linear * seconds;
    return origin + turn_by(angular * seconds) * (point - origin + linear * seconds);
}

Twist motion_of(const Scene& scene, ObjectId object, const dvec3& origin) {
    Twist twist{origin};
    for (; object && scene.runtime_pose(object) == nullptr; object = carrier_of(scene, object)) {
        const auto* motion = scene.get<Motion>(object);
        if (motion == nullptr) continue;
        const ObjectId parent = carrier_of(scene, object);
        const dmat3 axes(parent ? scene.pose(parent).space_from_local : dmat4(1));
        const dvec3 spin = glm::radians(motion->spin_degrees);
        const dvec3 axis = axes * spin * glm::sign(glm::determinant(axes));
        const double length = glm::length(axis);
        twist = twist + Twist{scene.pose(object).place().position, axes * motion->velocity,
                              length > 0 ? axis * (glm::length(spin) / length) : dvec3(0)};
    }
    return twist;
}

} // namespace collision

void CollisionWorld::State::measure_nudges(double seconds) {
    for (const std::uint32_t index : std::exchange(driven_groups, {})) groups[index]->driven = {};
    for (const auto& [index, before] : std::exchange(nudged, {})) {
        const collision::Placement& now = groups[index]->placements[0];
        const dquat turn = glm::quat_cast(dmat3(rigid_pose(now.space_from_group)) *
                                          glm::transpose(dmat3(rigid_pose(before.space_from_local))));
        const dquat shortest = turn.w < 0 ? -turn : turn;
        const dvec3 origin(now.space_from_group[3]);
        const collision::Twist twist{origin, (origin - before.place().position) / seconds,
                                     glm::axis(shortest) * (glm::angle(shortest) / seconds)};
        if (now.space != before.space || !(glm::length(twist.linear) <= collision::max_driven_speed) ||
            !is_finite(twist.angular))
            continue;
        groups[index]->driven = twist;
        driven_groups.push_back(index);
    }
}

collision::Twist CollisionWorld::State::velocity_of(ObjectId object) const {
    const collision::Member* found = member(object);
    return found != nullptr ? groups[found->group]->velocity() : collision::Twist{};
}

} // namespace fold
