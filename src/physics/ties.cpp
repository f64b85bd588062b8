// Joints: following their components, finding their ends, and keeping their routes.
#include "physics/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

// Error "joint-loose": A joint has no body, no other end, or no way between its ends, and holds nothing.

namespace fold {
namespace {

using namespace physics;

/// Whether two joints hold the same things in the same way. The other keys can change while it holds.
bool same_hold(const Joint& a, const Joint& b) {
    return a.type == b.type && a.anchor == b.anchor && a.axis == b.axis && a.to_anchor == b.to_anchor &&
           a.to.empty() == b.to.empty();
}

/// From an object of a body's to the body's axes about its centre.
dmat4 body_from_member(const RigidBody& body, const Scene& scene, ObjectId member) {
    dmat4 object_from_member(1);
    for (; member && member != body.object; member = scene.parent(member))
        object_from_member = scene.parent_from_object(member) * object_from_member;
    dmat4 body_from_object(body.body_from_object);
    body_from_object[3] = dvec4(body.origin, 1);
    return body_from_object * object_from_member;
}

dquat rotation_of(const dmat4& matrix) {
    return glm::normalize(glm::quat_cast(dmat3(rigid_pose(matrix))));
}

Twist mapped_twist(const Twist& twist, const dmat4& to_from_from, double scale) {
    return {transform_point(to_from_from, twist.origin), transform_vector(to_from_from, twist.linear),
            transform_vector(to_from_from, twist.angular) / scale};
}

/// An end of the route has gone through an opening. It has come one opening nearer to the other end, or gone one
/// further.
void follow_crossing(std::vector<ObjectId>& route, bool far_end, ObjectId entry, ObjectId exit) {
    if (far_end && !route.empty() && route.back() == exit)
        route.pop_back();
    else if (far_end)
        route.push_back(entry);
    else if (!route.empty() && route.front() == entry)
        route.erase(route.begin());
    else
        route.insert(route.begin(), exit);
}

/// Gets one joint ready for a step.
class TieRigger {
public:
    TieRigger(Physics::State& state, const Scene& scene, const CollisionWorld& world, Tie& tie)
        : state_(state), scene_(scene), world_(world), topology_(world.topology()), tie_(tie) {}

    /// Returns whether it holds in this step.
    bool run() {
        if (tie_.broken || !scene_.in_world(tie_.object)) return false;
        tie_.body = state_.owner_of(world_, tie_.object);
        if (tie_.body == nullptr) return loose("is on an object that is no body and no part of one. Give it a `body`.");
        if (tie_.body->lost || (!tie_.tied && !choose_other())) return false;
        if (tie_.has_other ? !scene_.contains(tie_.other) : !scene_.has_space(tie_.home)) return snap();
        if (tie_.has_other && !scene_.in_world(tie_.other)) return false;
        find_ends();
        if (tie_.other_body != nullptr && tie_.other_body->lost) return false;
        if (tie_.other_body == tie_.body) return loose("ties a body to itself. Name another object in `to`.");
        if (tie_.tied) follow_roamer();
        if (!route_is_open()) return snap();
        if (!route_joins_ends() && !find_route()) return tie_.tied ? snap() : loose(no_way);
        const dmat4 own_from_far = unfold_route();
        if (!tie_.tied) take_starting_pose(own_from_far);
        place_far_end(own_from_far);
        if (!std::exchange(tie_.tied, true)) begin();
        return true;
    }

private:
    static constexpr const char* no_way = "has ends in spaces that no openings join. Link them, or move an end.";

    bool loose(std::string_view problem) {
        state_.warn_once("joint-loose", fmt::format("The joint of \"{}\" {}", scene_.id(tie_.object), problem));
        return false;
    }

    bool snap() {
        state_.break_tie(tie_, tie_.body->now.centre);
        return false;
    }

    bool choose_other() {
        tie_.home = tie_.body->now.centre.space;
        if (!tie_.def.to.empty()) {
            tie_.other = scene_.find(tie_.def.to);
            tie_.has_other = true;
            return tie_.other || loose(fmt::format("names \"{}\", and there is no such object.", tie_.def.to));
        }
        // The place where it starts moves with the parent, as on a train.
        const ObjectId parent = scene_.parent(tie_.body->object);
        const std::optional<collision::Traits> traits = collision::traits_of(world_, parent);
        tie_.has_other = traits && !traits->in_body && !scene_.get<Space>(parent) && scene_.space(parent) == tie_.home;
        tie_.other = tie_.has_other ? parent : ObjectId{};
        return true;
    }

    void find_ends() {
        own_from_joint_ = body_from_member(*tie_.body, scene_, tie_.object);
        tie_.anchor = transform_point(own_from_joint_, tie_.def.anchor);
        const dvec3 axis = transform_vector(own_from_joint_, tie_.def.axis);
        tie_.axis = glm::length(axis) > 0 ? glm::normalize(axis) : dvec3(0, 1, 0);
        tie_.other_body = state_.owner_of(world_, tie_.other);
        if (const RigidBody* other = tie_.other_body)
            far_pose_ = {other->now.space_from_body() * body_from_member(*other, scene_, tie_.other),
                         other->now.centre.space};
        else
            far_pose_ = tie_.has_other ? scene_.pose(tie_.other) : Pose{dmat4(1), tie_.home};
    }

    /// The run-time pose of the agent or the player that the other end is, or is part of.
    const RuntimePose* roamer() const {
        if (tie_.other_body != nullptr) return nullptr;
        for (ObjectId object = tie_.other; object && !scene_.get<Space>(object); object = scene_.parent(object))
            if (const RuntimePose* pose = scene_.runtime_pose(object)) return pose;
        return nullptr;
    }

    void follow_roamer() {
        const RuntimePose* pose = roamer();
        if (pose == nullptr || std::exchange(tie_.other_crossings, pose->crossings) + 1 != pose->crossings) return;
        if (const Opening* entry = collision::last_entry_of(topology_, *pose))
            follow_crossing(tie_.route, true, entry->portal, topology_[entry->partner].portal);
    }

    bool route_is_open() const {
        return std::ranges::all_of(tie_.route, [&](ObjectId portal) {
            const OpeningIndex index = topology_.find(portal);
            return index != no_opening && topology_[index].passes_bodies && !topology_[index].mirror;
        });
    }

    bool route_joins_ends() const {
        SpaceId space = tie_.body->now.centre.space;
        for (const ObjectId portal : tie_.route) {
            const OpeningIndex index = topology_.find(portal);
            if (topology_[index].space != space) return false;
            space = topology_.exit_of(index).space;
        }
        return space == far_pose_.space;
    }

    dvec3 own_anchor() const { return transform_point(tie_.body->now.space_from_body(), tie_.anchor); }

    bool find_route() {
        const Place from{own_anchor(), tie_.body->now.centre.space};
        const dvec3 far_anchor = tie_.tied ? tie_.far_anchor : tie_.def.to_anchor;
        const Place to{transform_point(far_pose_.space_from_local, far_anchor), far_pose_.space};
        std::optional<std::vector<ObjectId>> route =
            from.space == to.space ? std::vector<ObjectId>() : shortest_route(topology_, from, to);
        if (route) tie_.route = std::move(*route);
        return route.has_value();
    }

    /// Returns the map from the other end's space to the body's.
    dmat4 unfold_route() {
        FarEnd& far = tie_.far;
        far.apertures.clear();
        far.aperture_velocities.clear();
        far.scale = 1;
        far.drift = {tie_.body->now.centre.position};
        dmat4 own_from_here(1);
        for (const ObjectId portal : tie_.route) {
            const Opening& entry = topology_[topology_.find(portal)];
            const Opening& exit = topology_[entry.partner];
            far.apertures.push_back(unfold(entry, own_from_here));
            far.drift = far.drift + mapped_twist(collision::velocity_of(world_, portal), own_from_here, far.scale);
            far.aperture_velocities.push_back(far.drift);
            own_from_here *= exit.exit_from_entry;
            far.scale *= exit.scale;
            const Twist leaving = mapped_twist(collision::velocity_of(world_, exit.portal), own_from_here, far.scale);
            far.drift = far.drift + Twist{leaving.origin, -leaving.linear, -leaving.angular};
        }
        return own_from_here;
    }

    void take_starting_pose(const dmat4& own_from_far) {
        const dmat4 own_from_other = own_from_far * far_pose_.space_from_local;
        const dmat4 other_from_joint =
            inverse_affine(own_from_other) * tie_.body->now.space_from_body() * own_from_joint_;
        if (!tie_.spans())
            tie_.far_anchor = transform_point(other_from_joint, tie_.def.anchor);
        else
            tie_.far_anchor =
                tie_.def.to.empty() ? transform_point(other_from_joint, tie_.def.to_anchor) : tie_.def.to_anchor;
        tie_.rest_rotation = glm::conjugate(rotation_of(own_from_other)) * tie_.body->now.rotation;
        const RuntimePose* pose = roamer();
        tie_.other_crossings = pose != nullptr ? pose->crossings : 0;
    }

    void place_far_end(const dmat4& own_from_far) {
        FarEnd& far = tie_.far;
        const dmat4 own_from_other = own_from_far * far_pose_.space_from_local;
        far.own_from_far = dmat3(own_from_far);
        far.anchor = transform_point(own_from_other, tie_.far_anchor);
        far.rotation = rotation_of(own_from_other);
        far.centre = tie_.other_body ? transform_point(own_from_far, tie_.other_body->now.centre.position) : far.anchor;
        far.body_crosser = tie_.body->now.centre.position;
        far.other_crosser = tie_.other_body ? far.centre : dvec3(own_from_other[3]);
        // Someone who walks crosses with their waist, so their feet may be a little past the opening.
        if (const RuntimePose* pose = roamer(); pose != nullptr && pose->straddles && !far.apertures.empty()) {
            const Aperture& last = far.apertures.back();
            far.other_crosser = last.centre - last.normal * flush_distance;
        }
        if (tie_.other_body == nullptr) {
            const Twist own = mapped_twist(collision::velocity_of(world_, tie_.other), own_from_far, far.scale);
            far.drift = own + far.drift;
        }
        // Whatever moves its other end or its route wakes it.
        const dvec3 reference = tie_.other_body ? dvec3(own_from_far[3]) : far.anchor;
        const dquat turn = tie_.other_body ? rotation_of(own_from_far) : far.rotation;
        if (std::exchange(tie_.last_reference, reference) != reference) tie_.body->wake();
        if (std::exchange(tie_.last_turn, turn) != turn) tie_.body->wake();
    }

    void begin() {
        tie_.start_length = strand_between(own_anchor(), tie_.far, tie_.far.anchor).length / tie_.body->now.scale;
        tie_.position = tie_.spans() ? tie_.start_length : 0;
        tie_.body->wake();
    }

    Physics::State& state_;
    const Scene& scene_;
    const CollisionWorld& world_;
    const Topology& topology_;
    Tie& tie_;
    dmat4 own_from_joint_{1};
    Pose far_pose_;
};

} // namespace

Tie* Physics::State::find_tie(ObjectId object) const {
    const auto found = ties_by_object.find(object);
    return found != ties_by_object.end() ? found->second : nullptr;
}

void Physics::State::follow_joints(const Scene& scene, const CollisionWorld& world) {
    const auto wake_ends = [&](const Tie& tie) {
        for (const ObjectId end : {tie.object, tie.other})
            if (RigidBody* body = owner_of(world, end)) body->wake();
    };
    const auto is_gone = [&](const std::unique_ptr<Tie>& tie) { return scene.get<Joint>(tie->object) == nullptr; };
    for (const auto& tie : ties) {
        // A body that is gone cannot hold the other end up any more.
        if (tie->tied && (owner_of(world, tie->object) == nullptr || (tie->has_other && !scene.contains(tie->other))))
            wake_ends(*tie);
        if (!is_gone(tie)) continue;
        wake_ends(*tie);
        ties_by_object.erase(tie->object);
    }
    std::erase_if(ties, is_gone);
    for (RigidBody* body : bodies) body->ties.clear();

    std::vector<ObjectId> objects(scene.with<Joint>().begin(), scene.with<Joint>().end());
    std::ranges::sort(objects);
    for (const ObjectId object : objects) {
        const Joint& def = *scene.get<Joint>(object);
        Tie*& tie = ties_by_object[object];
        if (tie == nullptr) {
            tie = ties.emplace_back(std::make_unique<Tie>()).get();
            tie->object = object;
            tie->def = def;
        }
        tie->body = tie->other_body = nullptr;
        if (tie->def == def) continue;
        wake_ends(*tie);
        const bool same_other = def.to == tie->def.to || scene.find(def.to) == tie->other;
        if (!same_hold(tie->def, def) || !same_other) static_cast<TieProgress&>(*tie) = {};
        tie->def = def;
    }
}

void Physics::State::prepare_ties(const Scene& scene, const CollisionWorld& world) {
    for (const auto& tie : ties)
        for (RigidBody* end : {tie->body, tie->other_body})
            if (end != nullptr) end->ties.clear();
    for (const auto& tie : ties) {
        tie->overloaded = false;
        const bool holds = TieRigger(*this, scene, world, *tie).run();
        if (std::exchange(tie->holding, holds) != holds && tie->body != nullptr) tie->body->wake();
        if (!holds) tie->body = tie->other_body = nullptr;
        for (RigidBody* end : {tie->body, tie->other_body})
            if (end != nullptr) end->ties.push_back(tie.get());
    }
}

void Physics::State::break_tie(Tie& tie, const Place& place) {
    tie.broken = true;
    tie.force = 0;
    tie.route.clear();
    for (RigidBody* end : {tie.body, tie.other_body, find(tie.object), find(tie.other)})
        if (end != nullptr) end->wake();
    const ObjectId other = tie.def.to.empty() ? ObjectId{} : tie.other;
    report({PhysicsEvent::Kind::joint_broke, tie.object, other, place, 0, 0, tie.overloaded ? tie.impulse : 0});
}

void Physics::State::extend_routes(const RigidBody& body, const Topology& openings) {
    for (Tie* tie : body.ties) {
        if (tie->broken) continue;
        for (const collision::Passage& passage : body.passages) {
            const Opening& entry = *passage.entry;
            follow_crossing(tie->route, tie->body != &body, entry.portal, openings[entry.partner].portal);
            if (tie->body != &body) continue;
            tie->holding_force = transform_vector(entry.exit_from_entry, tie->holding_force);
            tie->holding_torque = transform_vector(entry.exit_from_entry, tie->holding_torque) * entry.scale;
        }
    }
}

} // namespace fold
