#include "render/rays/groups.hpp"

#include "render/rays/placements.hpp"

namespace fold::render {
namespace {

/// Within half of this from its pivot, a float is exact to 0.03 mm.
constexpr double group_side = 1024;

} // namespace

uint RayGroups::root_of(SpaceId space) {
    if (space.slot >= space_roots_.size()) space_roots_.resize(space.slot + 1, none);
    if (space_roots_[space.slot] == none) space_roots_[space.slot] = forest_.plant();
    return space_roots_[space.slot];
}

uint RayGroups::join(FrameSlot frame, const dvec3& position) {
    const dvec3 pivot = glm::round(position / group_side) * group_side;
    const auto [entry, is_new] = by_key_.try_emplace({frame, pivot.x, pivot.y, pivot.z});
    if (is_new) {
        entry->second = table_.ranges.allocate(1);
        groups_.resize(table_.ranges.end());
        groups_[entry->second] = {.frame = frame, .pivot = pivot, .root = forest_.plant()};
    }
    ++groups_[entry->second].members;
    return entry->second;
}

void RayGroups::leave(uint group) {
    Group& left = groups_[group];
    if (--left.members > 0) return;
    forest_.take(child_of(shader::child_group, group));
    forest_.fell(left.root);
    by_key_.erase({left.frame, left.pivot.x, left.pivot.y, left.pivot.z});
    table_.ranges.free(group, 1);
}

void RayGroups::place(const Scene& scene) {
    for (const auto& entry : by_key_) {
        const uint index = entry.second;
        Group& group = groups_[index];
        const ObjectId owner = scene.frame_owner(group.frame);
        const Bounds bounds = forest_.bounds(group.root);
        if (owner == group.owner && scene.pose_version(owner) == group.pose_version &&
            scene.space(owner) == group.space && bounds.low == group.bounds.low && bounds.high == group.bounds.high)
            continue;
        const Pose pose = scene.frame_pose(group.frame);
        group.owner = owner;
        group.pose_version = scene.pose_version(owner);
        group.space = pose.space;
        group.bounds = bounds;

        const dmat4 space_from_group = pose.space_from_local * to_matrix({.position = group.pivot});
        const std::optional<shader::RayPlacement> placement = place_tree(space_from_group, group.root);
        const uint child = child_of(shader::child_group, index);
        if (placement) {
            table_.set(index, {*placement, pose.space.slot});
            forest_.put(root_of(pose.space), child, transform_bounds(space_from_group, bounds));
        } else {
            forest_.take(child);
        }
    }
}

} // namespace fold::render
