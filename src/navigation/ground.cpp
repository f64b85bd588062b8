#include "navigation/ground.hpp"

#include <foldspace/scene/simulation_components.hpp>

namespace fold::navigation {
namespace {

constexpr double least_upright_cosine = 0.7;

bool nearly_equal(const dmat4& first, const dmat4& second) {
    for (int column = 0; column < 4; ++column)
        if (glm::distance(first[column], second[column]) > 1e-6) return false;
    return true;
}

/// Whether an object is, or is part of, something that goes about by itself.
bool roams(const Scene& scene, ObjectId object) {
    for (; object; object = scene.parent(object)) {
        if (scene.runtime_pose(object) || scene.get<Agent>(object) || scene.get<Player>(object)) return true;
        if (const ObjectId parent = scene.parent(object); parent && scene.get<Space>(parent)) break;
    }
    return false;
}

} // namespace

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
            Triangle mapped;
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

ObjectId GroundFinder::mover_of(const Scene& scene, ObjectId carrier) {
    for (ObjectId object = carrier; object && !scene.get<Space>(object); object = scene.parent(object)) {
        if (const auto* motion = scene.get<Motion>(object); motion && *motion != Motion{}) return object;
        if (!scene.own_frame(object)) continue;
        const Transform& transform = scene.transform(object);
        Track& track = tracks_.try_emplace(object, Track{transform, scene.time()}).first->second;
        track = {transform, scene.time(), track.moves || (track.transform != transform && track.time != scene.time())};
        if (track.moves) return object;
    }
    return {};
}

std::vector<Ground> GroundFinder::grounds(const Scene& scene, const CollisionWorld& world, SpaceId space) {
    const dvec3 up = up_in(scene, space);
    std::vector<Ground> found;
    for (const ColliderGroup& group : world.groups(space)) {
        if (roams(scene, group.carrier)) continue;
        const ObjectId mover = mover_of(scene, group.carrier);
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
