// Where bodies are: on each side of openings, in the trees of bounds, and in the scene.
#include "core/jobs.hpp"
#include "physics/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

// Error "body-lost": A body has gone too far, or become too small or too large, and is stopped.

namespace fold {
namespace {

using namespace physics;

constexpr double max_look_ahead = 0.1;
constexpr double bounds_slack = 0.05;
/// Fewer are not worth waking another thread for.
constexpr std::size_t bodies_a_job = 32;

/// Lists the openings that a body's shapes reach into, other than those it carries, and notes the first.
void find_cuts(const CollisionWorld& world, ObjectId body, std::span<const Convex> shapes, double margin,
               Kinematics& state, std::vector<const Opening*>& cuts) {
    cuts.clear();
    collision::find_straddled(world, state.centre, shapes, margin, state.straddles, cuts);
    std::erase_if(cuts, [&](const Opening* cut) { return collision::carried_by(world, *cut, body); });
    state.straddles = cuts.empty() ? ObjectId{} : cuts[0]->portal;
}

void bound_side(Side& side, double margin) {
    side.bounds = {};
    for (const Convex& shape : side.shapes) side.bounds.add(shape.bounds());
    side.bounds = grown(side.bounds, margin * side.scale);
}

void fetch_bytes(const void* start, std::size_t count) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t most_bytes = 2048;
    for (std::size_t offset = 0; offset < std::min(count, most_bytes); offset += cache_line)
        __builtin_prefetch(static_cast<const char*>(start) + offset);
}

template <class Item>
void fetch_items(const std::vector<Item>& items) {
    fetch_bytes(items.data(), items.size() * sizeof(Item));
}

} // namespace

void physics::fetch_ahead(std::span<RigidBody* const> bodies) {
    for (const RigidBody* body : bodies) fetch_bytes(body, sizeof *body);
    for (const RigidBody* body : bodies) {
        fetch_items(body->sides);
        fetch_items(body->shape.parts);
        fetch_items(body->neighbours);
        fetch_items(body->impulses);
        fetch_items(body->touching);
    }
    for (const RigidBody* body : bodies)
        for (const Side& side : body->sides) fetch_items(side.shapes);
}

void physics::for_runs(std::span<RigidBody* const> bodies,
                       const std::function<void(std::span<RigidBody* const>)>& work) {
    if (bodies.size() <= bodies_a_job) return work(bodies);
    parallel_for_runs(bodies.size(), bodies_a_job,
                      [&](std::size_t first, std::size_t end) { work(bodies.subspan(first, end - first)); });
}

void physics::find_sides(RigidBody& body, const CollisionWorld& world) {
    if (body.lost) return body.sides.clear();
    if (body.topology != collision::shared_topology(world)) body.topology = collision::shared_topology(world);
    const double scale = body.now.scale;
    const double sliding = std::min(glm::length(body.now.velocity) * dt, max_look_ahead * scale);
    const double swinging = std::min(glm::length(body.now.spin) * dt, 1.0) * body.shape.swing() * scale;
    body.margin = contact_margin * scale + sliding + swinging;
    body.axes = glm::mat3_cast(body.now.rotation);

    if (body.sides.empty()) body.sides.emplace_back();
    Side& own = body.sides[0];
    dmat4 space_from_body(body.axes * scale);
    space_from_body[3] = dvec4(body.now.centre.position, 1);
    own.space = body.now.centre.space;
    own.centre = body.now.centre.position;
    own.shapes.clear();
    for (const Convex& part : body.shape.parts) own.shapes.push_back(part.mapped(space_from_body, scale));
    // The wall round an opening that is coming must have its hole by the time that it is near enough to touch.
    const double coming = std::min(2 * collision::fastest_opening(world) * dt, 2 * max_look_ahead);
    find_cuts(world, body.object, own.shapes, body.margin + coming, body.now, own.cuts);
    if (own.cuts.size() >= max_sides) own.cuts.resize(max_sides - 1);
    bound_side(own, body.margin);

    body.sides.resize(own.cuts.size() + 1);
    for (std::size_t index = 1; index < body.sides.size(); ++index) {
        const Opening& entry = *body.sides[0].cuts[index - 1];
        const Opening& exit = (*body.topology)[entry.partner];
        const collision::Passage passage{&entry, collision::velocity_of(world, entry.portal),
                                         collision::velocity_of(world, exit.portal), body.now.centre.position};
        Side& side = body.sides[index];
        side.space = exit.space;
        side.centre = transform_point(entry.exit_from_entry, body.now.centre.position);
        side.side_from_own = dmat3(entry.exit_from_entry);
        side.scale = entry.scale;
        side.drift = {side.centre, passage.map_velocity(dvec3(0)), passage.map_spin(dvec3(0))};
        side.shapes.clear();
        for (const Convex& shape : body.sides[0].shapes)
            side.shapes.push_back(shape.mapped(entry.exit_from_entry, entry.scale));
        side.cuts.assign(1, &exit);
        bound_side(side, body.margin);
    }
}

RigidBody* Physics::State::find(ObjectId object) const {
    RigidBody* body = object.row < by_row.size() ? by_row[object.row].get() : nullptr;
    return body != nullptr && body->object == object && !body->hidden ? body : nullptr;
}

RigidBody* Physics::State::owner_of(const CollisionWorld& world, ObjectId object) const {
    const std::optional<collision::Traits> traits = collision::traits_of(world, object);
    return traits && traits->in_body ? find(traits->carrier) : nullptr;
}

void Physics::State::warn_once(std::string_view code, std::string_view message) {
    if (warned.contains(message)) return;
    warned.emplace(message);
    warnings.push_back({std::string(code), std::string(message)});
}

void Physics::State::warn(const Scene& scene, ObjectId object, const std::string& code, std::string_view problem) {
    warn_once(code, fmt::format("The body \"{}\" {}", scene.id(object), problem));
}

void Physics::State::file(RigidBody& body) {
    for (std::uint32_t index = 0; index < max_sides; ++index) {
        Filing& filing = body.filings[index];
        const Side* side = index < body.sides.size() ? &body.sides[index] : nullptr;
        if (filing.leaf != nullptr && (side == nullptr || side->space != filing.space)) {
            trees[filing.space.slot].remove(filing.leaf);
            filed[filing.item].body = nullptr;
            free_items.push_back(filing.item);
        }
        if (side == nullptr) continue;
        if (filing.leaf == nullptr) {
            if (side->space.slot >= trees.size()) trees.resize(side->space.slot + 1);
            if (free_items.empty()) {
                free_items.push_back(static_cast<std::uint32_t>(filed.size()));
                filed.emplace_back();
            }
            filing = {side->space, free_items.back()};
            free_items.pop_back();
        }
        filed[filing.item] = {side->bounds, &body, index, side->space};
        trees[side->space.slot].place(filing.leaf, filing.item, side->bounds, bounds_slack);
    }
}

void Physics::State::place(RigidBody& body, const CollisionWorld& world) {
    find_sides(body, world);
    file(body);
}

void Physics::State::wake_round(RigidBody& body) {
    body.wake();
    for (const Side& side : body.sides) wake_within(side.space, side.bounds);
}

void Physics::State::wake_within(SpaceId space, const Bounds& bounds) {
    if (space.slot >= trees.size()) return;
    std::vector<std::uint32_t> items;
    trees[space.slot].collect(collision::SweptBox::still(bounds), items);
    for (const std::uint32_t item : items) {
        RigidBody& body = *filed[item].body;
        if (!overlaps(filed[item].bounds, bounds)) continue;
        const bool slept = body.asleep;
        body.wake();
        // Its stand-ins may be about to go, from under whatever rests on them.
        for (std::size_t side = 1; slept && side < body.sides.size(); ++side)
            wake_within(body.sides[side].space, body.sides[side].bounds);
    }
}

void Physics::State::show(RigidBody& body, Scene& scene, const CollisionWorld& world, double fraction) {
    if (body.shown_at_rest || body.hidden) return;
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
    body.shown = body.pose(state);
    if (!scene.set_runtime_pose(body.object, {body.shown, state.straddles, state.crossings, body.shown_transition}))
        warn(scene, body.object, "body-lost", "cannot be posed: its space is gone, or it is too small or too far.");
}

} // namespace fold
