// Where objects are: transforms, time and run-time poses.
#include "core/geometry.hpp"
#include "scene/posing.hpp"
#include "scene/state.hpp"
#include "scene/values.hpp"

#include <algorithm>
#include <stdexcept>

namespace fold {

Transform after_motion(Transform transform, const Motion& motion, double seconds) {
    transform.position += motion.velocity * seconds;
    if (const double rate = glm::length(motion.spin_degrees); rate > 0)
        transform.rotation =
            glm::angleAxis(glm::radians(rate * seconds), motion.spin_degrees / rate) * transform.rotation;
    return transform;
}

ObjectId Scene::State::carrier(ObjectId object) const {
    const Node& at = nodes[object.row];
    return at.has_runtime_pose || !at.parent || spaces->has(at.parent.row) ? ObjectId{} : at.parent;
}

void Scene::State::prefetch_transform(std::uint32_t row) const {
    __builtin_prefetch(&nodes[row]);
    __builtin_prefetch(&transforms[row].position);
    __builtin_prefetch(&transforms[row].scale.z);
    if (row < motions->index_of_row.size()) __builtin_prefetch(&motions->index_of_row[row]);
}

void Scene::State::set_transform(ObjectId object, const Transform& transform) {
    if (transforms[object.row] == transform) return;
    note_edit(object);
    if (records(object))
        journal.record([object, old = transforms[object.row]](State& state) {
            if (state.contains(object)) state.set_transform(object, old);
        });
    transforms[object.row] = transform;
    mark_moved(object.row);
}

void Scene::State::clear_runtime_pose(ObjectId object) {
    if (runtime_poses.erase(object.row) == 0) return;
    nodes[object.row].has_runtime_pose = false;
    restructure(object);
    mark_moved(object.row);
}

const Transform& Scene::transform(ObjectId object) const {
    state_->node(object);
    return state_->transforms[object.row];
}

Result<> Scene::set_transform(ObjectId object, const Transform& transform) {
    if (!contains(object)) return stale_id();
    const auto checked = checked_transform(transform);
    if (!checked) return fail(checked.error());
    const Transform before = state_->transforms[object.row];
    state_->set_transform(object, *checked);
    const RuntimePose* running = runtime_pose(object);
    if (running == nullptr) return {};
    RuntimePose kept = *running;
    clear_runtime_pose(object);
    if (checked->position != before.position || *checked == before) return {};

    // Only its rotation or its scale was set, so it stays where the running world has put it.
    dmat4& matrix = kept.pose.space_from_local;
    if (checked->rotation == before.rotation) {
        matrix *= to_matrix({.scale = checked->scale / before.scale});
    } else {
        const dvec4 position = matrix[3];
        matrix = pose(object).space_from_local;
        matrix[3] = position;
    }
    return set_runtime_pose(object, kept);
}

double Scene::time() const {
    return state_->time;
}

void Scene::set_time(double seconds) {
    if (!(std::abs(seconds) <= largest_number))
        throw std::invalid_argument("The time must be finite, and within 1e12 s.");
    if (seconds == state_->time) return;
    state_->time = seconds;
    state_->mark_motions_moved();
    for (const ObjectId attached : state_->bones->objects)
        if (is_animated(*this, state_->carrier(attached))) state_->mark_moved(attached.row);
}

dmat4 Scene::parent_from_object(ObjectId object) const {
    if (state_->node(object).has_runtime_pose) return state_->runtime_poses.at(object.row).pose.space_from_local;
    const Transform& authored = state_->transforms[object.row];
    const auto* motion = static_cast<const Motion*>(state_->motions->find(object.row));
    const dmat4 own = to_matrix(motion != nullptr ? after_motion(authored, *motion, state_->time) : authored);
    return state_->bones->has(object.row) ? parent_from_bone(*this, object) * own : own;
}

ObjectId Scene::effective_parent(ObjectId object) const {
    const Node& node = state_->node(object);
    return node.has_runtime_pose ? state_->frames[node.frame].owner : node.parent;
}

Pose Scene::pose(ObjectId object) const {
    Pose result{parent_from_object(object), space(object)};
    for (ObjectId above = state_->carrier(object); above; above = state_->carrier(above))
        result.space_from_local = parent_from_object(above) * result.space_from_local;
    return result;
}

std::uint64_t Scene::pose_version(ObjectId object) const {
    std::uint64_t latest = state_->node(object).moved_at;
    for (ObjectId above = state_->carrier(object); above; above = state_->carrier(above))
        latest = std::max(latest, state_->nodes[above.row].moved_at);
    return latest;
}

const RuntimePose* Scene::runtime_pose(ObjectId object) const {
    return contains(object) && state_->nodes[object.row].has_runtime_pose ? &state_->runtime_poses.at(object.row)
                                                                          : nullptr;
}

Result<> Scene::set_runtime_pose(ObjectId object, const RuntimePose& pose) {
    if (!contains(object)) return stale_id();
    const FrameSlot slot = pose.pose.space.slot;
    if (!has_space(pose.pose.space)) return stale_space();
    if (!is_finite(pose.pose.space_from_local) || !is_finite(pose.last_transition) ||
        glm::determinant(dmat3(pose.pose.space_from_local)) == 0)
        return fail("bad-value", "A pose must be finite, and its scale not zero.");

    Node& node = state_->nodes[object.row];
    const auto [entry, added] = state_->runtime_poses.try_emplace(object.row, pose);
    if (!added && entry->second == pose) return {};
    entry->second = pose;
    node.has_runtime_pose = true;
    if (added || node.frame != slot) state_->restructure(object);
    state_->mark_moved(object.row);
    return {};
}

void Scene::clear_runtime_pose(ObjectId object) {
    if (contains(object)) state_->clear_runtime_pose(object);
}

void Scene::clear_runtime_poses() {
    while (!state_->runtime_poses.empty()) state_->clear_runtime_pose(at_row(state_->runtime_poses.begin()->first));
}

} // namespace fold
