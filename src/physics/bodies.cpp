// Keeping the bodies and the scene in step with each other.
#include "physics/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

// Error "bad-mass": A body is too light to simulate, and takes no part.
// Error "body-lost": A body has gone too far, or become too small or too large, and is stopped.
// Error "body-without-shape": A body has no mesh, model or collider, so it touches nothing.

namespace fold {
namespace {

using namespace physics;

constexpr double least_mass = 1e-9;
constexpr double max_look_ahead = 0.1;
constexpr double bounds_slack = 0.05;

bool same_parts(const BodyShape& a, const BodyShape& b) {
    const auto same = [](const Convex& x, const Convex& y) {
        return x.kind == y.kind && x.centre == y.centre && x.axes == y.axes && x.radius == y.radius && x.hull == y.hull;
    };
    return a.solid == b.solid && a.layers == b.layers &&
           std::equal(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end(), same);
}

bool is_current(const RigidBody& body, const Scene& scene) {
    const auto* def = scene.get<Body>(body.object);
    return def != nullptr && *def == body.def && scene.runtime_pose(body.object) != nullptr &&
           scene.in_world(body.object) && scene.transform(body.object) == body.authored &&
           scene.parent(body.object) == body.parent &&
           scene.frame_pose(body.now.centre.space.slot).space == body.now.centre.space;
}

/// Lists the openings that a body's shapes reach into, other than those it carries, and notes the first.
void find_cuts(const CollisionWorld& world, ObjectId body, std::span<const Convex> shapes, double margin,
               Kinematics& state, std::vector<const Opening*>& cuts) {
    cuts.clear();
    collision::find_straddled(world.topology(), state.centre, shapes, margin, state.straddles, cuts);
    std::erase_if(cuts, [&](const Opening* cut) { return collision::carried_by(world, *cut, body); });
    state.straddles = cuts.empty() ? ObjectId{} : cuts[0]->portal;
}

/// A body where the scene has the object, moving with whatever carries it. It has no shape yet.
std::unique_ptr<RigidBody> start(const Scene& scene, const CollisionWorld& world, ObjectId object) {
    auto body = std::make_unique<RigidBody>();
    body->object = object;
    body->def = *scene.get<Body>(object);
    body->authored = scene.transform(object);
    body->parent = scene.parent(object);
    const Pose pose = scene.pose(object);
    const dmat3 axes(rigid_pose(pose.space_from_local));
    body->body_from_object = glm::transpose(axes) * dmat3(pose.space_from_local);
    dmat3 parent_axes = dmat3(pose.space_from_local) * glm::inverse(dmat3(scene.parent_from_object(object)));
    for (int axis = 0; axis < 3; ++axis) parent_axes[axis] = glm::normalize(parent_axes[axis]);
    const Twist carrier = collision::steady_velocity_of(world, object);
    body->now = {.centre = pose.place(),
                 .rotation = glm::normalize(glm::quat_cast(axes)),
                 .velocity = parent_axes * body->def.velocity + carrier.at(pose.place().position),
                 .spin = parent_axes * glm::radians(body->def.spin_degrees) * glm::sign(glm::determinant(parent_axes)) +
                         carrier.angular};
    body->before = body->now;
    return body;
}

} // namespace

RigidBody* Physics::State::find(ObjectId object) const {
    RigidBody* body = object.row < by_row.size() ? by_row[object.row].get() : nullptr;
    return body != nullptr && body->object == object ? body : nullptr;
}

void Physics::State::warn_once(std::string_view code, std::string_view message) {
    if (warned.contains(message)) return;
    warned.emplace(message);
    warnings.push_back({std::string(code), std::string(message)});
}

void Physics::State::warn(const Scene& scene, ObjectId object, const std::string& code, std::string_view problem) {
    warn_once(code, fmt::format("The body \"{}\" {}", scene.id(object), problem));
}

void Physics::State::take_edits(Scene& scene, CollisionWorld& world) {
    const Changes changes = feed.take();
    const auto matters = [&](const RowChange& change) {
        if (change.kinds != RowChange::moved) return true;
        const ObjectId object = scene.at_row(change.row);
        const std::optional<collision::Traits> traits = collision::traits_of(world, object);
        if (!traits) return false;
        const RigidBody* body = find(object);
        // The shape of a body includes its descendants.
        return body == nullptr ? traits->in_body : scene.transform(object) != body->authored;
    };
    if (std::none_of(changes.rows.begin(), changes.rows.end(), matters)) return;

    bool removed = false;
    for (RigidBody* body : std::exchange(bodies, {})) {
        if (is_current(*body, scene)) continue;
        for (const Side& side : body->sides) wake_within(side.space, side.bounds);
        unplace(*body);
        scene.clear_runtime_pose(body->object);
        by_row[body->object.row].reset();
        removed = true;
    }
    if (removed) world.update(scene);

    std::vector<ObjectId> objects(scene.with<Body>().begin(), scene.with<Body>().end());
    std::sort(objects.begin(), objects.end());
    if (!objects.empty()) by_row.resize(std::max<std::size_t>(by_row.size(), objects.back().row + 1));
    for (const ObjectId object : objects) {
        const std::optional<collision::Traits> traits = collision::traits_of(world, object);
        if (!traits) continue;
        std::unique_ptr<RigidBody>& body = by_row[object.row];
        if (!body && !(scene.get<Body>(object)->mass >= least_mass)) {
            warn(scene, object, "bad-mass",
                 fmt::format("has a mass of {:g} kg, so it takes no part. Give it at least {:g} kg.",
                             scene.get<Body>(object)->mass, least_mass));
            continue;
        }
        if (!body) body = start(scene, world, object);
        body->friction = std::max<double>(traits->friction ? *traits->friction : body->def.friction, 0);
        body->restitution =
            std::clamp<double>(traits->restitution ? *traits->restitution : body->def.restitution, 0, 1);
        const std::uint64_t version = traits->shape_version;
        if (std::exchange(body->shape_version, version) != version || body->sides.empty()) {
            BodyShape shape = make_shape(world, object, body->body_from_object);
            if (shape.parts.empty()) {
                warn(scene, object, "body-without-shape",
                     "has no shape, so it touches nothing. Give it a mesh, a model or a collider.");
                shape = {.parts = {Convex::sphere(dvec3(0), contact_margin)},
                         .reach = contact_margin,
                         .inner_radius = contact_margin,
                         .solid = false};
            }
            if (!same_parts(shape, body->shape)) {
                // The object stays where it is, and the centre of mass moves.
                for (Kinematics* state : {&body->now, &body->before})
                    state->centre.position += state->rotation * (body->shape.origin - shape.origin) * state->scale;
                body->shape = std::move(shape);
                body->wake();
                place(*body, world);
            }
        }
        bodies.push_back(body.get());
    }
}

void Physics::State::unplace(RigidBody& body, std::size_t sides_to_keep) {
    for (; body.sides.size() > sides_to_keep; body.sides.pop_back())
        trees[body.sides.back().space.slot].remove(body.sides.back().leaf);
}

void Physics::State::place(RigidBody& body, const CollisionWorld& world) {
    if (body.lost) return unplace(body);
    if (body.topology != collision::shared_topology(world)) body.topology = collision::shared_topology(world);
    const double look_ahead = std::min(body.fastest_speed() * step_seconds, max_look_ahead * body.now.scale);
    const double margin = contact_margin * body.now.scale + look_ahead;
    body.margin = margin;
    const auto enter = [&](std::size_t index, SpaceId space) {
        Side& side = body.sides[index];
        if (side.space != space && side.leaf != nullptr) trees[side.space.slot].remove(side.leaf);
        if (space.slot >= trees.size()) trees.resize(space.slot + 1);
        side.space = space;
        side.bounds = {};
        for (const Convex& shape : side.shapes) side.bounds.add(shape.bounds());
        side.bounds = grown(side.bounds, margin * side.scale);
        trees[space.slot].place(side.leaf, body.object.row * max_sides + static_cast<std::uint32_t>(index), side.bounds,
                                bounds_slack);
    };

    if (body.sides.empty()) body.sides.emplace_back();
    Side& own = body.sides[0];
    const dmat4 space_from_body = body.now.space_from_body();
    own.centre = body.now.centre.position;
    own.shapes.clear();
    for (const Convex& part : body.shape.parts) own.shapes.push_back(part.mapped(space_from_body, body.now.scale));
    find_cuts(world, body.object, own.shapes, margin, body.now, own.cuts);
    if (own.cuts.size() >= max_sides) own.cuts.resize(max_sides - 1);
    const std::size_t count = own.cuts.size() + 1;
    enter(0, body.now.centre.space);

    unplace(body, count);
    body.sides.resize(count);
    for (std::size_t index = 1; index < count; ++index) {
        const Opening& entry = *body.sides[0].cuts[index - 1];
        const Opening& exit = (*body.topology)[entry.partner];
        const collision::Passage passage{&entry, collision::velocity_of(world, entry.portal),
                                         collision::velocity_of(world, exit.portal), body.now.centre.position};
        Side& side = body.sides[index];
        side.centre = transform_point(entry.exit_from_entry, body.now.centre.position);
        side.side_from_own = dmat3(entry.exit_from_entry);
        side.scale = entry.scale;
        side.drift = {side.centre, passage.map_velocity(dvec3(0)), passage.map_spin(dvec3(0))};
        side.shapes.clear();
        for (const Convex& shape : body.sides[0].shapes)
            side.shapes.push_back(shape.mapped(entry.exit_from_entry, entry.scale));
        side.cuts.assign(1, &exit);
        enter(index, exit.space);
    }
}

void Physics::State::wake_within(SpaceId space, const Bounds& bounds) {
    if (space.slot >= trees.size()) return;
    std::vector<std::uint32_t> items;
    trees[space.slot].collect(collision::SweptBox::still(bounds), items);
    for (const std::uint32_t item : items) {
        RigidBody& body = *by_row[item / max_sides];
        if (!overlaps(body.sides[item % max_sides].bounds, bounds)) continue;
        const bool slept = body.asleep;
        body.wake();
        // Its stand-ins may be about to go, from under whatever rests on them.
        for (std::size_t side = 1; slept && side < body.sides.size(); ++side)
            wake_within(body.sides[side].space, body.sides[side].bounds);
    }
}

void Physics::State::show(RigidBody& body, Scene& scene, const CollisionWorld& world, double fraction) {
    if (body.shown_at_rest) return;
    body.shown_at_rest = body.asleep || body.lost;
    Kinematics state = body.now;
    if (fraction < 1 && !body.shown_at_rest) {
        // Going over the start of the step again finds which side of an opening the body is on at this instant.
        state = body.before;
        state.rotation = turn_by(body.turn * fraction) * state.rotation;
        const bool near_opening = body.now.straddles || state.straddles || body.now.crossings != state.crossings;
        if (near_opening) {
            for (const auto& passage : collision::travel(world, state.centre, body.step * fraction,
                                                         step_seconds * fraction, state.straddles, body.object))
                state.cross(passage, world.topology());
            std::vector<Convex> shapes;
            for (const Convex& part : body.shape.parts)
                shapes.push_back(part.mapped(state.space_from_body(), state.scale));
            std::vector<const Opening*> cuts;
            find_cuts(world, body.object, shapes, 0, state, cuts);
        } else {
            state.centre.position += body.step * fraction;
        }
        if (state.crossings > body.now.crossings || state.crossings < body.shown_crossings) state = body.now;
    }
    if (state.crossings > body.shown_crossings) body.shown_transition = dmat4(1);
    std::erase_if(body.unshown, [&](const Transition& transition) {
        if (transition.crossings > state.crossings) return false;
        body.shown_transition = transition.end_from_start * body.shown_transition;
        return true;
    });
    body.shown_crossings = state.crossings;
    if (!scene.set_runtime_pose(body.object,
                                {body.pose(state), state.straddles, state.crossings, body.shown_transition}))
        warn(scene, body.object, "body-lost", "cannot be posed: its space is gone, or it is too small or too far.");
}

} // namespace fold
