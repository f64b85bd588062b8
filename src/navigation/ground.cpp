#include "navigation/ground.hpp"

#include "collision/motion.hpp"

#include <foldspace/scene/animation_components.hpp>
#include <foldspace/scene/simulation_components.hpp>

namespace fold::navigation {
namespace {

constexpr double least_upright_cosine = 0.7;

bool nearly_equal(const dmat4& first, const dmat4& second) {
    for (int column = 0; column < 4; ++column)
        if (glm::distance(first[column], second[column]) > 1e-6) return false;
    return true;
}

bool moves_with(const CollisionWorld& world, ObjectId inner, ObjectId outer) {
    const collision::Twist first = collision::velocity_of(world, inner);
    const collision::Twist second = collision::velocity_of(world, outer);
    constexpr double slowest = 0.02;
    return glm::distance(first.linear, second.at(first.origin)) + glm::distance(first.angular, second.angular) <
           slowest;
}

/// A frame on one that moves is moved too. It is part of that one, unless it also moves in a way of its own.
ObjectId mover_of(const Scene& scene, const CollisionWorld& world, ObjectId carrier) {
    ObjectId mover;
    for (ObjectId object = carrier; object && !scene.get<Space>(object); object = scene.parent(object)) {
        if (const auto* motion = scene.get<Motion>(object); motion && *motion != Motion{})
            return mover ? mover : object;
        if (!scene.own_frame(object) || !collision::keeps_moving(world, object)) continue;
        if (mover && !moves_with(world, mover, object)) break;
        mover = object;
    }
    return mover;
}

} // namespace

bool roams(const Scene& scene, ObjectId object) {
    for (; object; object = scene.parent(object)) {
        if (scene.runtime_pose(object) || scene.get<Agent>(object) || scene.get<Player>(object)) return true;
        if (scene.get<Bone>(object) != nullptr) return true;
        if (const ObjectId parent = scene.parent(object); parent && scene.get<Space>(parent)) break;
    }
    return false;
}

Bounds Ground::bounds() const {
    Bounds all;
    for (const Member& member : members) all.add(transform_bounds(member.ground_from_group, member.bounds));
    return all;
}

bool Ground::same_shape(const Ground& other) const {
    return std::equal(members.begin(), members.end(), other.members.begin(), other.members.end(),
                      [](const Member& left, const Member& right) {
                          return left.carrier == right.carrier && left.version == right.version &&
                                 nearly_equal(left.ground_from_group, right.ground_from_group);
                      });
}

std::vector<Triangle> Ground::triangles(const Scene& scene, const CollisionWorld& world, const dmat4& box_from_ground,
                                        const Bounds& box) const {
    std::vector<Triangle> found;
    for (const Member& member : members) {
        const dmat4 box_from_group = box_from_ground * member.ground_from_group;
        const Bounds whole = transform_bounds(box_from_group, member.bounds);
        if (!overlaps(whole, box)) continue;
        const Bounds shared{glm::max(whole.low, box.low) - flush_distance,
                            glm::min(whole.high, box.high) + flush_distance};
        ObjectId object;
        bool skipped = false;
        for (const ColliderTriangle& triangle :
             world.triangles(pose.space, member.carrier, transform_bounds(inverse_affine(box_from_group), shared))) {
            if (triangle.object != object) skipped = roams(scene, triangle.object);
            object = triangle.object;
            if (skipped) continue;
            Triangle mapped{{}, object};
            Bounds bounds;
            for (int corner = 0; corner < 3; ++corner) {
                mapped[corner] = transform_point(box_from_group, triangle.corners[corner]);
                bounds.add(mapped[corner]);
            }
            if (overlaps(bounds, box)) found.push_back(mapped);
        }
    }
    return found;
}

dvec3 up_in(const Scene& scene, SpaceId space) {
    const dvec3 gravity = scene.environment(space).gravity;
    return glm::length(gravity) > 0 ? -glm::normalize(gravity) : dvec3(0, 1, 0);
}

std::vector<Ground> grounds_in(const Scene& scene, const CollisionWorld& world, SpaceId space) {
    const dvec3 up = up_in(scene, space);
    std::vector<Ground> found;
    for (const ColliderGroup& group : world.groups(space)) {
        if (roams(scene, group.carrier)) continue;
        const ObjectId mover = mover_of(scene, world, group.carrier);
        auto ground = std::find_if(found.begin(), found.end(), [&](const Ground& one) { return one.mover == mover; });
        if (ground == found.end()) {
            const dmat4 space_from_ground =
                mover ? rigid_pose(scene.pose(mover).space_from_local) : glm::mat4_cast(dquat(dvec3(0, 1, 0), up));
            const bool upright = glm::dot(dvec3(space_from_ground[1]), up) > least_upright_cosine;
            ground = found.insert(found.end(), {mover, {space_from_ground, space}, upright});
        }
        ground->members.push_back({group.carrier,
                                   inverse_affine(ground->pose.space_from_local) * group.pose.space_from_local,
                                   group.bounds, group.version});
    }
    return found;
}

} // namespace fold::navigation
