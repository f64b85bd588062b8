// The one table of rigid frames and spaces.
#include "scene/state.hpp"
#include "scene/values.hpp"

#include <algorithm>
#include <stdexcept>

namespace fold {
namespace {

void lay_over(Environment& environment, const Space& settings) {
    environment.background = settings.background.value_or(environment.background);
    environment.ambient = settings.ambient.value_or(environment.ambient);
    environment.gravity = settings.gravity.value_or(environment.gravity);
    environment.fog = settings.fog.value_or(environment.fog);
    environment.reverb = settings.reverb.value_or(environment.reverb);
    if (settings.sky) environment.sky = settings.sky;
}

} // namespace

void Scene::State::derive(ObjectId object) {
    Node& at = nodes[object.row];
    at.depth = 0;
    at.frame = 0;
    at.in_world = at.visible;
    if (at.parent) {
        const Node& above = nodes[at.parent.row];
        at.depth = above.depth + 1;
        at.frame = above.own_frame != no_index ? above.own_frame : above.frame;
        at.in_world = at.visible && above.in_world;
    }
    if (at.has_runtime_pose) at.frame = runtime_poses.at(object.row).pose.space.slot;
    if (at.own_frame != no_index && !frames[at.own_frame].is_space) frames[at.own_frame].space = frames[at.frame].space;
    at.moved_at = ++clock;
}

void Scene::State::restructure(ObjectId object) {
    for (const ObjectId each : subtree(object)) {
        derive(each);
        mark(each.row, RowChange::restructured);
        for (const auto& held : columns)
            if (held->has(each.row)) held->version = clock;
    }
}

void Scene::State::update_own_frame(ObjectId object) {
    Node& at = nodes[object.row];
    const bool is_space = spaces->has(object.row);
    const bool is_frame = std::any_of(columns.begin(), columns.end(),
                                      [&](const auto& each) { return each->defines_frame && each->has(object.row); });
    const bool was_frame = at.own_frame != no_index;
    const bool was_space = was_frame && frames[at.own_frame].is_space;
    if (is_frame == was_frame && is_space == was_space) return;

    if (was_space) {
        std::vector<ObjectId> visitors;
        for (const auto& [row, laid_over] : runtime_poses)
            if (laid_over.pose.space.slot == at.own_frame) visitors.push_back({row, nodes[row].generation});
        for (const ObjectId visitor : visitors) clear_runtime_pose(visitor);
    }
    if (!was_frame) {
        if (free_frames.empty()) {
            free_frames.push_back(static_cast<FrameSlot>(frames.size()));
            frames.emplace_back();
        }
        at.own_frame = free_frames.back();
        free_frames.pop_back();
    }
    if (is_frame) {
        frames[at.own_frame] = {object, SpaceId{at.own_frame}, is_space};
    } else {
        frames[at.own_frame] = {};
        free_frames.push_back(std::exchange(at.own_frame, no_index));
    }
    restructure(object);
}

void Scene::State::set_root_environment(const Space& settings) {
    if (settings == root_environment) return;
    note_environment();
    if (records()) journal.record([old = root_environment](State& state) { state.set_root_environment(old); });
    root_environment = settings;
    mark_environments();
}

void Scene::State::set_bounces(bool on) {
    if (on == bounces) return;
    if (records()) journal.record([on](State& state) { state.set_bounces(!on); });
    bounces = on;
    mark_environments();
}

void Scene::State::set_shown_environment(ObjectId owner, const Space* settings) {
    if (settings != nullptr)
        shown_environments[owner.row] = *settings;
    else
        shown_environments.erase(owner.row);
    if (spaces->has(owner.row)) mark_environments();
}

void Scene::register_frame_erased(const detail::ComponentType& type) {
    Column& column = state_->column(type);
    if (std::exchange(column.defines_frame, true)) return;
    for (const ObjectId object : column.objects) state_->update_own_frame(object);
}

FrameSlot Scene::frame(ObjectId object) const {
    return state_->node(object).frame;
}

std::optional<FrameSlot> Scene::own_frame(ObjectId object) const {
    const FrameSlot slot = state_->node(object).own_frame;
    return slot == no_index ? std::nullopt : std::optional(slot);
}

FrameSlot Scene::frame_count() const {
    return static_cast<FrameSlot>(state_->frames.size());
}

ObjectId Scene::frame_owner(FrameSlot slot) const {
    return state_->frames.at(slot).owner;
}

Pose Scene::frame_pose(FrameSlot slot) const {
    const Frame& frame = state_->frames.at(slot);
    return frame.is_space || !frame.owner ? Pose{.space = frame.space} : pose(frame.owner);
}

SpaceId Scene::space(ObjectId object) const {
    return state_->frames[frame(object)].space;
}

bool Scene::has_space(SpaceId space) const {
    return space.slot < frame_count() && state_->frames[space.slot].is_space;
}

std::vector<SpaceId> Scene::spaces() const {
    std::vector<SpaceId> found{SpaceId{}};
    for (const ObjectId owner : state_->spaces->objects) found.push_back({state_->nodes[owner.row].own_frame});
    std::sort(found.begin(), found.end());
    return found;
}

const std::string& Scene::space_name(SpaceId space) const {
    static const std::string root;
    if (!has_space(space)) throw std::out_of_range(stale_space().value().message);
    return space == SpaceId{} ? root : id(frame_owner(space.slot));
}

std::optional<SpaceId> Scene::find_space(std::string_view name) const {
    if (name.empty()) return SpaceId{};
    const ObjectId owner = find(name);
    if (!owner || !state_->spaces->has(owner.row)) return std::nullopt;
    return SpaceId{state_->nodes[owner.row].own_frame};
}

Environment Scene::environment(SpaceId space) const {
    Environment result;
    if (space == SpaceId{}) lay_over(result, state_->root_environment);
    if (space.slot >= frame_count()) return result;
    const ObjectId owner = frame_owner(space.slot);
    if (const Space* own = get<Space>(owner)) {
        if (const auto shown = state_->shown_environments.find(owner.row); shown != state_->shown_environments.end())
            lay_over(result, shown->second);
        lay_over(result, *own);
    }
    return result;
}

const Space& Scene::root_environment() const {
    return state_->root_environment;
}

bool Scene::bounces() const {
    return state_->bounces;
}

void Scene::set_bounces(bool on) {
    state_->set_bounces(on);
}

Result<> Scene::set_root_environment(const Space& settings) {
    return check_fields(environment_record(), &settings).map([&] { state_->set_root_environment(settings); });
}

} // namespace fold
