#include "collision/state.hpp"
#include "scene/hierarchy.hpp"
#include "scene/posing.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>
#include <cassert>
#include <map>
#include <unordered_set>
#include <utility>

namespace fold {
namespace collision {
namespace {

using State = CollisionWorld::State;

constexpr double moving_slack = 0.3;

bool is_carrier(const Scene& scene, ObjectId object) {
    const bool moves = scene.runtime_pose(object) != nullptr || scene.get<Motion>(object) != nullptr ||
                       scene.get<Body>(object) != nullptr || scene.get<Bone>(object) != nullptr;
    const bool is_rigid_frame = scene.own_frame(object) && scene.get<Space>(object) == nullptr;
    return moves || is_rigid_frame;
}

std::unique_ptr<Form> replacement(const Collider& collider, const Form& drawn) {
    if (!collider.shape && !collider.size && !(collider.trigger && drawn.empty())) return nullptr;
    auto form = std::make_unique<Form>();
    const bool fits_model = drawn.model && !drawn.shape && !collider.size;
    form->shape = collider.shape.value_or(drawn.shape.value_or(Shape::box));
    form->size = fits_model ? drawn.model->bounds.size() : collider.size.value_or(drawn.size);
    if (fits_model) form->offset = drawn.model->bounds.centre();
    return form;
}

/// One call of `State::update`.
class Update {
public:
    Update(State& state, const Scene& scene) : state_(state), scene_(scene), same_time_(scene.time() == state.time) {}

    void run() {
        const Changes changes = state_.feed.take();
        const std::shared_ptr<const Topology> topology = scene_.topology();
        if (changes.empty() && topology == state_.topology && (same_time_ || state_.animated_rows.empty())) {
            state_.time = scene_.time();
            return;
        }
        if (topology != state_.topology) take_topology(topology);
        state_.stamp += 2;
        state_.members.resize(std::max<std::size_t>(state_.members.size(), scene_.row_count()));
        for (const RowChange& change : changes.rows) note(change);
        if (!same_time_)
            for (const std::uint32_t row : state_.animated_rows) mark(row);
        if (!changes.materials.empty()) refresh_sidedness(changes.materials);
        for (const std::uint32_t row : marked_) resolve_with_ancestors(row);
        for (auto& [group, entries] : arrivals_) state_.groups[group]->members.add(entries);
        for (const std::uint32_t row : marked_)
            if (state_.members[row].group != no_group) touch(state_.members[row]);
        for (const std::uint32_t index : state_.nested_groups) {
            const Group& group = *state_.groups[index];
            if (scene_.contains(group.carrier) && scene_.pose_version(group.carrier) != group.pose_version)
                moved_.push_back(index);
        }
        std::sort(moved_.begin(), moved_.end());
        moved_.erase(std::unique(moved_.begin(), moved_.end()), moved_.end());
        // Trees that are being filled need a scattered order, and otherwise memory is read faster in a straight one.
        if (arrivals_.empty())
            for (const std::uint32_t index : moved_) place(index);
        else
            for (const std::uint32_t index : scattered(moved_.size())) place(moved_[index]);
        if (changes.environments || spaces_changed_) read_gravity();
        read_fields(state_, scene_);
        state_.time = scene_.time();
    }

private:
    void disturb(SpaceId space, const Bounds& bounds) { state_.disturb(space, bounds); }

    void note_nudge(ObjectId object, const Pose& before) {
        Nudge& nudge = state_.nudges[object];
        if (nudge.moved_at != scene_.time()) nudge.moved_earlier_at = std::exchange(nudge.moved_at, scene_.time());
        if (same_time_ && !nudge.before) nudge.before = before;
    }

    void disturb_openings(const Topology& some, const Topology& others) {
        const auto same = [](const Opening& a, const Opening& b) {
            return a.space == b.space && a.space_from_opening == b.space_from_opening && a.half_size == b.half_size &&
                   a.exit_from_entry == b.exit_from_entry && a.shape == b.shape && a.enterable == b.enterable &&
                   a.passes_bodies == b.passes_bodies;
        };
        for (const Opening& opening : some.openings()) {
            const OpeningIndex other = others.find(opening.portal);
            if (other != no_opening && same(opening, others[other])) continue;
            const dvec3 half(opening.half_size, 0);
            disturb(opening.space, transform_bounds(opening.space_from_opening, {-half, half}));
        }
    }

    void take_topology(const std::shared_ptr<const Topology>& topology) {
        disturb_openings(*topology, *state_.topology);
        disturb_openings(*state_.topology, *topology);
        state_.topology = topology;
        index_openings(state_);
        moved_.assign(state_.straddling_groups.begin(), state_.straddling_groups.end());
    }

    void read_gravity() {
        std::vector<dvec3> gravity(scene_.frame_count(), dvec3(0));
        for (const SpaceId space : scene_.spaces()) gravity[space.slot] = scene_.environment(space).gravity;
        if (gravity != state_.gravity) state_.disturbances.everywhere = true;
        state_.gravity = std::move(gravity);
    }

    bool double_sided(const Primitive& primitive) const {
        const auto material = scene_.material(primitive.material);
        return material && material->double_sided;
    }

    void refresh_sidedness(const std::vector<std::string>& materials) {
        const std::set<std::string> changed(materials.begin(), materials.end());
        for (const ObjectId object : scene_.with<Primitive>()) {
            const Primitive& primitive = *scene_.get<Primitive>(object);
            if (changed.contains(primitive.material))
                state_.members[object.row].drawn.double_sided = double_sided(primitive);
        }
    }

    bool carries(const Member& member) const {
        return member.group != no_group && state_.groups[member.group]->carrier == member.object;
    }

    bool mark(std::uint32_t row) {
        if (std::exchange(state_.members[row].stamp, state_.stamp) == state_.stamp) return false;
        marked_.push_back(row);
        return true;
    }

    void note(const RowChange& change) {
        if (change.row >= state_.members.size() || change.kinds == RowChange::renamed) return;
        const Member& member = state_.members[change.row];
        const ObjectId object = scene_.at_row(change.row);
        const bool carried_before = object && member.object == object && carries(member);
        if (carried_before && change.kinds == RowChange::moved) return moved_.push_back(member.group);
        mark(change.row);
        if (!object) return;
        if (scene_.get<Space>(object) != nullptr) {
            spaces_changed_ = true;
            return;
        }
        if (change.kinds == RowChange::components && !carried_before && !is_carrier(scene_, object)) return;
        if (scene_.children(object).empty() || !descended_.insert(change.row).second) return;
        for (std::vector<ObjectId> stack{object}; !stack.empty();) {
            const ObjectId above = stack.back();
            stack.pop_back();
            for (const ObjectId child : scene_.children(above)) {
                mark(child.row);
                if (!scene_.children(child).empty() && scene_.get<Space>(child) == nullptr &&
                    descended_.insert(child.row).second)
                    stack.push_back(child);
            }
        }
    }

    void resolve_with_ancestors(std::uint32_t row) {
        chain_.clear();
        while (state_.members[row].stamp == state_.stamp) {
            state_.members[row].stamp = state_.stamp + 1;
            chain_.push_back(row);
            const ObjectId object = scene_.at_row(row);
            const ObjectId parent = object ? carrier_of(scene_, object) : ObjectId{};
            if (parent) row = parent.row;
        }
        for (std::size_t index = chain_.size(); index-- > 0;) resolve(chain_[index]);
    }

    State::SpaceTrees& trees(SpaceId space) {
        if (space.slot >= state_.spaces.size()) state_.spaces.resize(space.slot + 1);
        auto& trees = state_.spaces[space.slot];
        if (!trees) trees = std::make_unique<State::SpaceTrees>();
        return *trees;
    }

    std::uint32_t new_group(ObjectId carrier) {
        if (state_.free_groups.empty()) {
            state_.free_groups.push_back(static_cast<std::uint32_t>(state_.groups.size()));
            state_.groups.emplace_back();
        }
        const std::uint32_t index = state_.free_groups.back();
        state_.free_groups.pop_back();
        state_.groups[index] = std::make_unique<Group>();
        state_.groups[index]->carrier = carrier;
        state_.driven.resize(state_.groups.size());
        state_.driven[index] = {};
        return index;
    }

    std::uint32_t fixed_group(SpaceId space) {
        std::uint32_t& index = trees(space).fixed_group;
        if (index == no_group) {
            index = new_group({});
            state_.groups[index]->placements[0].space = space;
        }
        return index;
    }

    /// Notes that a member's shape is about to go, or has just come.
    void touch(const Member& member) {
        Group& group = *state_.groups[member.group];
        group.members_changed = true;
        if (moved_.empty() || moved_.back() != member.group) moved_.push_back(member.group);
        if (member.leaf == nullptr || !(member.solid || member.trigger || group.body)) return;
        group.version = ++state_.last_version;
        const Placement& placement = group.placements[0];
        if (!group.body && !state_.disturbances.everywhere)
            disturb(placement.space, member.touched().bounds(placement.space_from_group * member.group_from_object));
    }

    void resolve(std::uint32_t row) {
        Member& member = state_.members[row];
        const ObjectId object = scene_.at_row(row);
        const std::uint32_t own_group = member.object == object && carries(member) ? member.group : no_group;
        const std::uint32_t old_group = member.object == object ? member.group : no_group;
        const dmat4 old_group_from_object = member.group_from_object;
        if (member.group != no_group) {
            touch(member);
            state_.groups[member.group]->members.remove(member.leaf);
            --state_.groups[member.group]->population;
            if (member.trigger) state_.trigger_rows.erase(row);
            state_.animated_rows.erase(row);
        }
        member = {.stamp = member.stamp};
        if (!object || !scene_.in_world(object)) return;
        member.object = object;
        member.parent = scene_.parent(object);
        const ObjectId parent = carrier_of(scene_, object);
        const Member* above = parent ? &state_.members[parent.row] : nullptr;
        if (is_carrier(scene_, object)) {
            member.group = own_group != no_group ? own_group : new_group(object);
            Group& group = *state_.groups[member.group];
            const Group* outer = above != nullptr ? state_.groups[above->group].get() : nullptr;
            group.body = scene_.get<Body>(object) != nullptr || (outer != nullptr && outer->body);
            group.posed = scene_.runtime_pose(object) != nullptr || (outer != nullptr && outer->posed);
            state_.nested_groups.erase(member.group);
            if (outer != nullptr && outer->carrier) state_.nested_groups.insert(member.group);
        } else {
            member.group = above != nullptr ? above->group : fixed_group(scene_.space(object));
            member.group_from_object = scene_.parent_from_object(object);
            if (above != nullptr) member.group_from_object = above->group_from_object * member.group_from_object;
            const Group& group = *state_.groups[member.group];
            const Placement& placed = group.placements[0];
            if (member.group == old_group && !group.body && member.group_from_object != old_group_from_object)
                note_nudge(object, {placed.space_from_group * old_group_from_object, placed.space});
        }
        ++state_.groups[member.group]->population;
        read_shape(member);
    }

    /// What a brush with unseen faces collides as, or null.
    std::unique_ptr<Form> solid_form(const ModelInstance* instance) {
        if (instance == nullptr || !instance->model || !instance->model->solid) return nullptr;
        return std::make_unique<Form>(Form{.model = state_.models.get(instance->model->solid)});
    }

    void read_shape(Member& member) {
        const auto* primitive = scene_.get<Primitive>(member.object);
        // A tiled box's model only gives it other UVs.
        const auto* instance = scene_.get<ModelInstance>(member.object);
        if (primitive != nullptr && primitive->is_tiled() && instance != nullptr && instance->path.empty())
            instance = nullptr;
        if (primitive != nullptr) member.drawn = {primitive->shape, double_sided(*primitive), primitive->size};
        if (instance != nullptr) {
            // A body keeps one shape, whatever its model does, and so does a part that deforms.
            const bool animated = is_animated(scene_, member.object) && !state_.groups[member.group]->body &&
                                  !std::ranges::all_of(instance->model->parts, deforms);
            member.drawn.model = animated ? state_.models.get(playing_of(scene_, member.object), scene_.time())
                                          : state_.models.get(instance->model);
            if (animated) state_.animated_rows.insert(member.object.row);
        }
        if (const auto* collider = scene_.get<Collider>(member.object)) {
            member.replaced = replacement(*collider, member.drawn);
            member.layers = collider->layers;
            member.solid = collider->solid && !collider->trigger;
            member.trigger = collider->trigger;
            member.friction = collider->friction;
            member.restitution = collider->restitution;
            if (member.trigger) state_.trigger_rows.insert(member.object.row);
        }
        if (!member.replaced) member.replaced = solid_form(instance);
        Bounds bounds = member.drawn.bounds(member.group_from_object);
        if (member.replaced) bounds.add(member.replaced->bounds(member.group_from_object));
        if (bounds.empty() || !is_finite(bounds.size()) || glm::determinant(dmat3(member.group_from_object)) == 0)
            return;
        arrivals_[member.group].push_back({grown(bounds, 1e-9), member.object.row, &member.leaf});
    }

    void put(std::uint32_t index, std::uint32_t side, const std::optional<Pose>& pose, OpeningIndex cut) {
        Group& group = *state_.groups[index];
        Placement& placement = group.placements[side];
        if (std::exchange(group.members_changed, false)) group.bounds = group.members.bounds();
        const Bounds& bounds = group.bounds;
        BoundsTree* tree = nullptr;
        if (pose) {
            placement.space = pose->space;
            placement.space_from_group = pose->space_from_local;
            placement.group_from_space = inverse_affine(pose->space_from_local);
            placement.cut = cut;
            if (!bounds.empty() && is_finite(placement.group_from_space))
                tree = group.body ? &trees(pose->space).bodies : &trees(pose->space).others;
        }
        if (placement.tree != nullptr && placement.tree != tree) placement.tree->remove(placement.leaf);
        placement.tree = tree;
        if (tree != nullptr)
            tree->place(placement.leaf, index * 2 + side, transform_bounds(placement.space_from_group, bounds),
                        group.carrier ? moving_slack : 0);
    }

    void release(std::uint32_t index) {
        for (const std::uint32_t side : {0U, 1U}) put(index, side, std::nullopt, no_opening);
        state_.nested_groups.erase(index);
        state_.straddling_groups.erase(index);
        *state_.groups[index] = {};
        state_.free_groups.push_back(index);
    }

    ObjectId straddled_portal(const Group& group) const {
        if (!group.posed) return {};
        for (ObjectId object = group.carrier; object; object = carrier_of(scene_, object))
            if (const RuntimePose* pose = scene_.runtime_pose(object)) return pose->straddles;
        return {};
    }

    void place(std::uint32_t index) {
        Group& group = *state_.groups[index];
        const Pose before{group.placements[0].space_from_group, group.placements[0].space};
        if (!group.carrier) return put(index, 0, before, no_opening);
        if (group.population == 0) return release(index);
        const RuntimePose* running = group.posed ? scene_.runtime_pose(group.carrier) : nullptr;
        const Pose pose = running != nullptr ? running->pose : scene_.pose(group.carrier);
        const bool known = std::exchange(group.pose_version, scene_.pose_version(group.carrier)) != 0;
        if (!group.body && pose != before) {
            if (known && (same_time_ || group.motion.still())) note_nudge(group.carrier, before);
            if (known) disturb(before.space, transform_bounds(before.space_from_local, group.members.bounds()));
            disturb(pose.space, transform_bounds(pose.space_from_local, group.members.bounds()));
        }
        const dvec3 origin = pose.place().position;
        group.motion = running != nullptr ? Twist{origin} : motion_of(scene_, group.carrier, origin);
        const ObjectId straddled =
            std::exchange(group.straddles, running != nullptr ? running->straddles : straddled_portal(group));
        if (group.straddles) state_.straddling_groups.insert(index);
        if (straddled && !group.straddles) state_.straddling_groups.erase(index);
        const Topology& topology = *state_.topology;
        const OpeningIndex entry = group.straddles ? topology.find(group.straddles) : no_opening;
        put(index, 0, pose, entry);
        if (entry == no_opening) return put(index, 1, std::nullopt, no_opening);
        put(index, 1, Pose{topology[entry].exit_from_entry * pose.space_from_local, topology.exit_of(entry).space},
            topology[entry].partner);
    }

    State& state_;
    const Scene& scene_;
    bool same_time_;
    bool spaces_changed_ = false;
    std::vector<std::uint32_t> marked_;
    std::unordered_set<std::uint32_t> descended_;
    std::vector<std::uint32_t> chain_;
    std::map<std::uint32_t, std::vector<BoundsTree::Entry>> arrivals_; ///< By group.
    std::vector<std::uint32_t> moved_;                                 ///< Groups.
};

} // namespace

} // namespace collision

void CollisionWorld::State::update(const Scene& scene) {
    if (identity != scene.identity()) {
        *this = {};
        identity = scene.identity();
        feed = scene.subscribe();
    }
    collision::Update(*this, scene).run();
}

void CollisionWorld::State::disturb(SpaceId space, const Bounds& bounds) {
    constexpr std::size_t max_disturbances = 4096;
    if (disturbances.everywhere || bounds.empty()) return;
    disturbances.regions.push_back({space, bounds});
    if (disturbances.regions.size() > max_disturbances) disturbances = {.everywhere = true};
}

const collision::Member* CollisionWorld::State::member(ObjectId object) const {
    return object.row < members.size() && members[object.row].object == object ? &members[object.row] : nullptr;
}

collision::Group& CollisionWorld::State::group_of(ObjectId object) const {
    assert(member(object) != nullptr);
    return *groups[members[object.row].group];
}

} // namespace fold
