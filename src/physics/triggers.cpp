// Who is in which trigger. A trigger is entered by what ends a step in it, and by what passed through it on the way.
#include "physics/state.hpp"
#include "physics/visitors.hpp"
#include "topology/limits.hpp"

#include <algorithm>
#include <utility>

namespace fold {
namespace {

using namespace physics;
using collision::SweptBox;

/// What is in a trigger stays in it until it is this far out, so that trembling at the edge is no event.
constexpr double trigger_stickiness = 5e-3;
/// Of a visitor's radius, how much a sweep leaves off.
constexpr double visitor_skin_share = 0.05;
/// An agent that has moved further than its speed allows by this much was put there, and passed nothing on the way.
constexpr double least_jump = 1;

/// The triggers that one thing has met in a step.
class TriggerSearch {
public:
    TriggerSearch(const CollisionWorld& world, ObjectId object, std::uint32_t layers, std::vector<Touching>& touching)
        : world_(world), object_(object), touching_(touching), filter_{.targets = Targets::triggers,
                                                                       .layers = layers,
                                                                       .ignore = object,
                                                                       .depth = max_crossings_in_a_step} {}

    void sweep(const Convex& shape, const Place& centre, ObjectId straddled, const dvec3& step, double seconds,
               double fastest_trigger) {
        collision::TimedSweep timed{.seconds = seconds,
                                    .straddled = straddled,
                                    .centre = centre.position,
                                    .slack = fastest_trigger * seconds,
                                    .goes_on = true};
        collision::sweep_shape(world_, shape, centre.space, step, filter_, &timed);
        std::ranges::stable_sort(timed.touched, {}, [](const collision::SweepHit& met) { return met.hit.t; });
        // What it starts in was either entered before, or has only just come.
        for (const collision::SweepHit& met : timed.touched)
            if (met.hit.t > 0) passed_.push_back(met.hit.object);
    }

    void overlap(std::span<const Convex> shapes, SpaceId space, const Bounds& bounds, collision::Cuts cuts,
                 double scale) {
        const SweptBox box = SweptBox::still(bounds);
        std::vector<collision::Piece> pieces;
        collision::gather_pieces(world_, space, box, filter_, pieces);
        if (pieces.empty()) return;
        collision::cut_pieces(world_, space, cuts, box, Traveller::body, pieces);
        std::vector<collision::Touch> touches;
        for (const collision::Piece& piece : pieces) {
            touches.clear();
            const double margin = was_in(piece.object) ? trigger_stickiness * scale : 0;
            collision::find_touches(shapes, {&piece, 1}, margin, cuts, touches);
            if (!touches.empty()) inside_.push_back(piece.object);
        }
    }

    void overlap(const Convex& shape, const Place& centre, ObjectId straddled, double scale) {
        std::vector<const Opening*> cuts;
        collision::find_straddled(world_, centre, {&shape, 1}, 0, straddled, cuts);
        overlap({&shape, 1}, centre.space, grown(shape.bounds(), trigger_stickiness * scale), cuts, scale);
        for (const Opening* entry : cuts) {
            const Opening* exit = &world_.topology()[entry->partner];
            const Convex beyond = shape.mapped(entry->exit_from_entry, entry->scale);
            overlap({&beyond, 1}, exit->space, beyond.bounds(), {&exit, 1}, scale * entry->scale);
        }
    }

    void report(const Place& centre, std::vector<PhysicsEvent>& events) {
        using Kind = PhysicsEvent::Kind;
        const auto leave = [&](ObjectId trigger) {
            if (std::ranges::count(inside_, trigger) != 0 || std::erase(touching_, Touching{trigger, true}) == 0)
                return;
            events.push_back({Kind::trigger_left, object_, trigger, centre});
        };
        const auto enter = [&](ObjectId trigger) {
            if (was_in(trigger)) return;
            touching_.insert(std::ranges::lower_bound(touching_, Touching{trigger, true}), {trigger, true});
            events.push_back({Kind::trigger_entered, object_, trigger, centre});
        };
        std::erase_if(passed_, [&](ObjectId trigger) { return was_in(trigger); });
        for (const Touching& old : std::vector(touching_))
            if (old.trigger) leave(old.other);
        for (auto trigger = passed_.begin(); trigger != passed_.end(); ++trigger) {
            if (std::find(passed_.begin(), trigger, *trigger) != trigger) continue;
            enter(*trigger);
            leave(*trigger);
        }
        for (const ObjectId trigger : inside_) enter(trigger);
    }

private:
    bool was_in(ObjectId trigger) const { return std::ranges::binary_search(touching_, Touching{trigger, true}); }

    const CollisionWorld& world_;
    ObjectId object_;
    std::vector<Touching>& touching_;
    QueryFilter filter_;
    std::vector<ObjectId> passed_;
    std::vector<ObjectId> inside_;
};

/// The triggers that move, and what they have swept through in the last `seconds`.
struct MovingTriggers {
    MovingTriggers(const CollisionWorld& world, double seconds) {
        for (const ObjectId trigger : collision::triggers_in(world)) {
            const Twist velocity = collision::velocity_of(world, trigger);
            if (velocity.still()) continue;
            const auto [space, bounds] = collision::whereabouts(world, trigger);
            if (bounds.empty()) continue;
            const double speed = glm::length(velocity.at(bounds.centre())) +
                                 glm::length(velocity.angular) * glm::length(bounds.size()) / 2;
            regions.push_back({space, grown(bounds, speed * seconds)});
            fastest = std::max(fastest, speed);
        }
    }

    std::vector<collision::Disturbances::Region> regions;
    double fastest = 0;
};

void follow_body(RigidBody& body, const CollisionWorld& world, double fastest_trigger) {
    TriggerSearch search(world, body.object, body.shape.layers, body.touching);
    const Kinematics& start = body.listed ? body.before : body.now;
    const dvec3 step = body.listed ? body.step : dvec3(0);
    // A step within the skin cannot pass anything that neither of its ends is in.
    const double skin = std::min(body.shape.inner_radius / 10, contact_margin) * start.scale;
    if (glm::length(step) + fastest_trigger * dt > skin)
        for (const Convex& core : cores_of(body, start))
            search.sweep(core, start.centre, start.straddles, step, dt, fastest_trigger);
    for (const Side& side : body.sides)
        search.overlap(side.shapes, side.space, side.bounds, side.cuts, body.now.scale * side.scale);
    search.report(body.now.centre, body.events);
}

Convex upright_capsule(const dvec3& centre, const dvec3& up, double radius, double height) {
    Convex capsule = Convex::sphere(centre, std::min(radius, height / 2));
    capsule.axes[1] = up * (height / 2 - capsule.radius);
    return capsule;
}

Convex without_skin(Convex capsule) {
    capsule.radius *= 1 - visitor_skin_share;
    return capsule;
}

Visitor& visitor_of(std::vector<Visitor>& visitors, ObjectId object, bool is_agent) {
    const auto same = [&](const Visitor& visitor) { return visitor.is_agent == is_agent && visitor.object == object; };
    const auto found = std::ranges::find_if(visitors, same);
    return found != visitors.end() ? *found : visitors.emplace_back(Visitor{.object = object, .is_agent = is_agent});
}

void end_visit(Visitor& visitor, std::vector<PhysicsEvent>& events) {
    for (const Touching& old : std::exchange(visitor.touching, {}))
        events.push_back({old.trigger ? PhysicsEvent::Kind::trigger_left : PhysicsEvent::Kind::touch_ended,
                          visitor.object, old.other, visitor.centre});
}

void follow_agent(Visitor& visitor, bool fresh, const Scene& scene, const CollisionWorld& world, double seconds,
                  double fastest_trigger, std::vector<PhysicsEvent>& events) {
    const Agent& agent = *scene.get<Agent>(visitor.object);
    const RuntimePose* running = scene.runtime_pose(visitor.object);
    const RuntimePose now = running != nullptr ? *running : RuntimePose{scene.pose(visitor.object)};
    const double scale = collision::resizing_of(scene, visitor.object);
    const dvec3 up = glm::normalize(dvec3(now.pose.space_from_local[1]));
    const Place centre{now.pose.place().position + up * (agent.height / 2 * scale), now.pose.space};
    const Convex capsule = upright_capsule(centre.position, up, agent.radius * scale, agent.height * scale);

    const bool crossed = !fresh && now.crossings == visitor.crossings + 1;
    if (const Opening* entry = crossed ? collision::last_entry_of(world.topology(), now) : nullptr)
        events.push_back({PhysicsEvent::Kind::crossed, visitor.object, entry->portal, centre});
    TriggerSearch search(world, visitor.object, UINT32_MAX, visitor.touching);
    if (collision::has_triggers(world)) {
        const dmat4 start_from_now = crossed ? inverse_affine(now.last_transition) : dmat4(1);
        const dvec3 step = transform_point(start_from_now, centre.position) - visitor.centre.position;
        const bool walked = !fresh && (crossed || centre.space == visitor.centre.space) &&
                            glm::length(step) < (agent.speed * seconds + least_jump) * scale;
        Convex start = without_skin(capsule).mapped(start_from_now, glm::length(dvec3(start_from_now[0])));
        start.centre = visitor.centre.position;
        if (walked) search.sweep(start, visitor.centre, {}, step, seconds, fastest_trigger);
        search.overlap(capsule, centre, now.straddles, scale);
    }
    search.report(centre, events);
    visitor.centre = centre;
    visitor.crossings = now.crossings;
}

Convex capsule_of(const Character& character, const Player& player) {
    return upright_capsule(character.centre.position, character.up, player.radius * character.scale,
                           height_of(character, player) * character.scale);
}

void follow_touches(Visitor& visitor, const CharacterStep& step, std::vector<PhysicsEvent>& events) {
    using Kind = PhysicsEvent::Kind;
    std::vector<CharacterStep::Push> touches = step.pushes;
    if (step.footing) touches.push_back(*step.footing);
    std::erase_if(visitor.touching, [&](const Touching& old) {
        if (old.trigger || std::ranges::count(touches, old.other, &CharacterStep::Push::object) != 0) return false;
        events.push_back({Kind::touch_ended, visitor.object, old.other, visitor.centre});
        return true;
    });
    for (const CharacterStep::Push& touch : touches) {
        const auto at = std::ranges::lower_bound(visitor.touching, Touching{touch.object});
        if (at != visitor.touching.end() && *at == Touching{touch.object}) continue;
        visitor.touching.insert(at, {touch.object});
        const double speed = std::max(touch.speed, 0.0);
        events.push_back({Kind::touch_began, visitor.object, touch.object, touch.place, speed, 0, speed * step.mass});
    }
    if (std::exchange(visitor.crushed_by, step.crushed_by) != step.crushed_by && step.crushed_by)
        events.push_back({Kind::crushed, visitor.object, step.crushed_by, visitor.centre});
}

} // namespace

void Physics::State::follow_triggers(const CollisionWorld& world) {
    if (!std::exchange(may_be_in_triggers, collision::has_triggers(world)) && !may_be_in_triggers) return;
    const MovingTriggers moving(world, dt);
    std::vector<RigidBody*> checked;
    for (RigidBody* body : awake)
        if (collision::has_triggers(world) || std::ranges::any_of(body->touching, &Touching::trigger))
            checked.push_back(body);
    // A trigger that moves finds those that sleep too.
    const std::size_t awake_count = checked.size();
    for (const auto& [space, bounds] : moving.regions) {
        if (space.slot >= trees.size()) continue;
        trees[space.slot].visit(grown(bounds, contact_margin), [&](std::uint32_t item) {
            if (!filed[item].body->listed) checked.push_back(filed[item].body);
            return true;
        });
    }
    if (checked.size() > awake_count) {
        std::ranges::sort(checked, {}, &RigidBody::serial);
        checked.erase(std::unique(checked.begin(), checked.end()), checked.end());
        for (RigidBody* body : checked)
            if (body->topology != collision::shared_topology(world)) place(*body, world);
    }
    for_runs(checked, [&](std::span<RigidBody* const> run) {
        for (RigidBody* body : run) follow_body(*body, world, moving.fastest);
    });
    for (RigidBody* body : checked)
        for (const PhysicsEvent& event : std::exchange(body->events, {})) report(event);
}

void Physics::State::follow_agents(const Scene& scene, const CollisionWorld& world, double seconds) {
    if (visitors.empty() && scene.with<Agent>().empty()) return;
    const auto walks = [&](ObjectId object) {
        return scene.get<Agent>(object) != nullptr && scene.in_world(object) && scene.get<Body>(object) == nullptr;
    };
    std::vector<PhysicsEvent> found;
    std::set<ObjectId> known;
    for (Visitor& visitor : visitors) {
        if (visitor.is_agent && !walks(visitor.object)) end_visit(visitor, found);
        if (visitor.is_agent) known.insert(visitor.object);
    }
    std::erase_if(visitors, [&](const Visitor& visitor) { return visitor.is_agent && !walks(visitor.object); });
    const std::size_t old_count = visitors.size();
    for (const ObjectId object : scene.with<Agent>())
        if (walks(object) && !known.contains(object)) visitors.push_back({.object = object, .is_agent = true});
    const double fastest_trigger = MovingTriggers(world, seconds).fastest;
    for (std::size_t index = 0; index < visitors.size(); ++index)
        if (visitors[index].is_agent)
            follow_agent(visitors[index], index >= old_count, scene, world, seconds, fastest_trigger, found);
    for (const PhysicsEvent& event : found) {
        report(event);
        if (!coming_events.empty()) coming_events.back().time = scene.time();
    }
}

std::vector<PhysicsEvent> physics::follow_character(Physics& physics, const CollisionWorld& world, const Visit& visit,
                                                    double seconds) {
    std::vector<Visitor>& visitors = physics.state().visitors;
    std::vector<PhysicsEvent> events;
    const auto is_replaced = [&](const Visitor& visitor) {
        const bool stays = visit.is_one_of_many && collision::traits_of(world, visitor.object);
        return !visitor.is_agent && visitor.object != visit.object && !stays;
    };
    for (Visitor& visitor : visitors)
        if (is_replaced(visitor)) end_visit(visitor, events);
    std::erase_if(visitors, is_replaced);

    Visitor& visitor = visitor_of(visitors, visit.object, false);
    const Character& before = visit.before;
    const Character& after = visit.after;
    visitor.centre = after.centre;
    for (const OpeningIndex entry : visit.step.route.entries)
        events.push_back({PhysicsEvent::Kind::crossed, visit.object, world.topology()[entry].portal, after.centre});
    follow_touches(visitor, visit.step, events);

    TriggerSearch search(world, visit.object, UINT32_MAX, visitor.touching);
    const bool hidden = visit.object && !collision::traits_of(world, visit.object);
    if (collision::has_triggers(world) && !hidden) {
        const dvec3 end = transform_point(inverse_affine(visit.step.route.end_from_start), after.centre.position);
        search.sweep(without_skin(capsule_of(before, visit.player)), before.centre, before.straddles,
                     end - before.centre.position, seconds, MovingTriggers(world, seconds).fastest);
        search.overlap(capsule_of(after, visit.player), after.centre, after.straddles, after.scale);
    }
    search.report(after.centre, events);
    return events;
}

} // namespace fold
