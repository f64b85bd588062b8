// How fast the things that are not bodies move: by `Motion`, or by being edited.

#include "collision/state.hpp"
#include "scene/hierarchy.hpp"

#include <foldspace/scene/components.hpp>

#include <utility>

namespace fold::collision {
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

Twist velocity_of(const CollisionWorld& world, ObjectId object) {
    return world.state().member(object) != nullptr ? world.state().group_of(object).velocity() : Twist{};
}

Twist steady_velocity_of(const CollisionWorld& world, ObjectId object) {
    return world.state().group_of(object).motion;
}

void drive(CollisionWorld& world, ObjectId object, const Twist& velocity) {
    world.state().group_of(object).driven = velocity;
}

dvec3 gravity_in(const CollisionWorld& world, SpaceId space) {
    const std::vector<dvec3>& gravity = world.state().gravity;
    return space.slot < gravity.size() ? gravity[space.slot] : dvec3(0);
}

bool follows(const CollisionWorld& world, const Scene& scene) {
    return world.state().identity == scene.identity();
}

void measure_nudges(CollisionWorld& world, double seconds) {
    CollisionWorld::State& state = world.state();
    for (const std::uint32_t index : std::exchange(state.driven_groups, {})) state.groups[index]->driven = {};
    for (const auto& [index, before] : std::exchange(state.nudged, {})) {
        const Placement& now = state.groups[index]->placements[0];
        const dmat3 axes_now(rigid_pose(now.space_from_group));
        const dmat3 axes_before(rigid_pose(before.space_from_local));
        const dquat turn = glm::quat_cast(axes_now * glm::transpose(axes_before));
        const dquat shortest = turn.w < 0 ? -turn : turn;
        const dvec3 origin(now.space_from_group[3]);
        const Twist twist{origin, (origin - before.place().position) / seconds,
                          glm::axis(shortest) * (glm::angle(shortest) / seconds)};
        const bool jumped = now.space != before.space || !(glm::length(twist.linear) <= max_driven_speed);
        if (jumped || !is_finite(twist.angular)) continue;
        state.groups[index]->driven = twist;
        state.driven_groups.push_back(index);
    }
}

Disturbances take_disturbances(CollisionWorld& world) {
    return std::exchange(world.state().disturbances, {});
}

void forget_edits(CollisionWorld& world) {
    world.state().disturbances = {};
    world.state().nudged.clear();
}

} // namespace fold::collision
