// How fast the things that are not bodies move: by `Motion`, by an animation, or by being edited.

#include "collision/state.hpp"
#include "scene/hierarchy.hpp"

#include <foldspace/scene/components.hpp>

#include <utility>

namespace fold::collision {
namespace {

/// What an edit speeds up by more than this at once, in metres or radians a second, has jumped. It drags nothing along.
constexpr double most_sudden_speed = 10;
/// The same for a part of a model, as when its animation starts again.
constexpr double most_animated_speed = 30;
/// Edits that come at least this often are one steady motion.
constexpr double longest_pause = 0.06;
constexpr double seconds_until_settled = 0.5;

Twist twist_between(const dmat4& before, const dmat4& now, double seconds) {
    const dquat turn = glm::quat_cast(dmat3(rigid_pose(now)) * glm::transpose(dmat3(rigid_pose(before))));
    const dvec3 axis = dvec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0 : 1.0);
    const double sine = glm::length(axis);
    const dvec3 angle = sine > 1e-12 ? axis * (2 * std::atan2(sine, std::abs(turn.w)) / sine) : dvec3(0);
    return {dvec3(now[3]), dvec3(now[3] - before[3]) / seconds, angle / seconds};
}

Pose pose_of_member(const CollisionWorld::State& state, const Member& member) {
    const Placement& placement = state.groups[member.group]->placements[0];
    return {placement.space_from_group * member.group_from_object, placement.space};
}

Twist animated_velocity(const CollisionWorld::State& state, const Member& member, std::uint32_t index) {
    const ModelForm* model = member.touched().model.get();
    if (model == nullptr || index >= model->parts.size()) return {};
    const ModelForm::Part& part = model->parts[index];
    if (!part.earlier_model_from_mesh) return {};
    const dmat4 space_from_model = pose_of_member(state, member).space_from_local;
    const Twist twist = twist_between(space_from_model * *part.earlier_model_from_mesh,
                                      space_from_model * part.model_from_mesh, ModelForm::animation_lag);
    return glm::length(twist.linear) + glm::length(twist.angular) <= most_animated_speed ? twist : Twist{};
}

void measure_nudge(Nudge& nudge, const Pose& now, double time, double seconds) {
    const std::optional<Pose> before = std::exchange(nudge.before, std::nullopt);
    const bool paused = std::exchange(nudge.paused, !before);
    if (!before) {
        if (time + seconds / 2 > nudge.lasts_until) nudge.velocity = {};
        if (time - nudge.moved_at > longest_pause) nudge.measured = {};
        return;
    }
    // A program that edits once a frame moves it for several steps at a time.
    const double interval = nudge.moved_at - nudge.moved_earlier_at;
    const double span = paused && interval <= longest_pause ? std::max(interval, seconds) : seconds;
    const Twist twist = twist_between(before->space_from_local, now.space_from_local, span);
    const bool smooth = glm::distance(twist.linear, nudge.measured.linear) <= most_sudden_speed &&
                        glm::distance(twist.angular, nudge.measured.angular) <= most_sudden_speed;
    const bool usable = now.space == before->space && is_finite(twist.linear + twist.angular);
    nudge.measured = usable ? twist : Twist{};
    nudge.velocity = usable && smooth ? twist : Twist{};
    nudge.lasts_until = time + span;
}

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

Twist velocity_of(const CollisionWorld& world, ObjectId object, std::uint32_t part) {
    const CollisionWorld::State& state = world.state();
    const Member* member = state.member(object);
    if (member == nullptr) return {};
    const Group& group = *state.groups[member->group];
    Twist velocity = group.body ? group.motion + state.driven[member->group] : group.motion;
    if (!group.body && !state.nudges.empty()) {
        // A member's own nudge includes its group's.
        auto nudge = state.nudges.find(object);
        if (nudge == state.nudges.end() || nudge->second.velocity.still()) nudge = state.nudges.find(group.carrier);
        if (nudge != state.nudges.end())
            velocity = velocity.still() ? nudge->second.velocity : velocity + nudge->second.velocity;
    }
    if (part == 0) return velocity;
    return animated_velocity(state, *member, part - 1) + velocity;
}

Twist steady_velocity_of(const CollisionWorld& world, ObjectId object) {
    return world.state().group_of(object).motion;
}

void drive(CollisionWorld& world, ObjectId object, const Twist& velocity) {
    world.state().driven[world.state().members[object.row].group] = velocity;
}

double resizing_of(const Scene& scene, ObjectId object) {
    const RuntimePose* running = scene.runtime_pose(object);
    if (running == nullptr) return 1;
    dvec3 authored(0, 1, 0);
    for (ObjectId above = object; above && (above == object || !scene.get<Space>(above)); above = scene.parent(above))
        authored = scene.transform(above).rotation * (scene.transform(above).scale * authored);
    const double ratio = glm::length(dvec3(running->pose.space_from_local[1])) / glm::length(authored);
    return std::abs(ratio - 1) < 1e-9 ? 1 : ratio;
}

bool follows(const CollisionWorld& world, const Scene& scene) {
    return world.state().identity == scene.identity();
}

void measure_nudges(CollisionWorld& world, double seconds) {
    CollisionWorld::State& state = world.state();
    std::erase_if(state.nudges, [&](const auto& entry) {
        const bool settled =
            !entry.second.before && std::abs(state.time - entry.second.moved_at) > seconds_until_settled;
        return settled || state.member(entry.first) == nullptr;
    });
    for (auto& [object, nudge] : state.nudges)
        measure_nudge(nudge, pose_of_member(state, *state.member(object)), state.time, seconds);
    measure_openings(world);
}

bool keeps_moving(const CollisionWorld& world, ObjectId object) {
    const auto nudge = world.state().nudges.find(object);
    return nudge != world.state().nudges.end() &&
           std::abs(world.state().time - nudge->second.moved_earlier_at) <= seconds_until_settled;
}

Disturbances take_disturbances(CollisionWorld& world) {
    return std::exchange(world.state().disturbances, {});
}

PendingEdits pending_edits(const CollisionWorld& world) {
    return {world.state().disturbances, world.state().nudges};
}

void set_pending_edits(CollisionWorld& world, PendingEdits edits) {
    world.state().disturbances = std::move(edits.disturbances);
    world.state().nudges = std::move(edits.nudges);
    measure_openings(world);
}

} // namespace fold::collision
