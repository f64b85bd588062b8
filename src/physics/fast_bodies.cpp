// Contacts are found where a step ends, so a body that moves further than it is thick is swept first.
#include "physics/state.hpp"
#include "topology/limits.hpp"

#include <algorithm>

namespace fold {
namespace {

using namespace physics;
using collision::SweepHit;

/// Of a small body's inner radius, the most that a sweep leaves off.
constexpr double skin_share = 0.2;
/// Of its reach, how far a body may tip into what it touches in one step.
constexpr double tipping_share = 0.25;

/// The body's shape less a skin, so that a sweep ignores what it slides on, and ends where the next step finds a
/// contact. It is about the centre of mass, which is what crosses openings.
Convex core_of(const RigidBody& body) {
    Convex core = body.shape.parts[0];
    if (body.shape.parts.size() > 1) {
        Bounds bounds;
        for (const Convex& part : body.shape.parts) bounds.add(part.bounds());
        core = Convex::primitive(Shape::box, to_matrix({.scale = 2.0 * glm::min(-bounds.low, bounds.high)}));
    }
    const double skin = std::min(skin_share * body.shape.inner_radius, 2 * contact_margin);
    if (core.kind == Convex::Kind::capsule)
        core.radius -= skin;
    else if (core.kind == Convex::Kind::hull)
        core.axes *= 1 - skin / body.shape.inner_radius;
    else
        for (int axis = 0; axis < 3; ++axis) core.axes[axis] *= 1 - skin / glm::length(core.axes[axis]);
    return core.mapped(body.now.space_from_body(), body.now.scale);
}

/// A sweep sees openings where they end the step, so it would take the wall under a moving one for solid.
bool meets_moving_opening(const RigidBody& body, const CollisionWorld& world) {
    Place end = body.now.centre;
    for (const auto& passage : collision::travel(world, end, body.step, dt, body.now.straddles, body.object))
        if (!passage.entry_velocity.still() || !passage.exit_velocity.still()) return true;
    return !collision::velocity_of(world, body.now.straddles).still();
}

collision::MorePieces other_bodies(const Physics::State& state, const RigidBody& body) {
    return [&state, &body](SpaceId space, const collision::SweptBox& box, std::vector<collision::Piece>& pieces,
                           std::vector<dvec3>& velocities) {
        std::vector<std::uint32_t> items;
        if (space.slot < state.trees.size()) state.trees[space.slot].collect(box, items);
        std::sort(items.begin(), items.end());
        for (const std::uint32_t item : items) {
            const RigidBody& other = *state.by_row[item / max_sides];
            const Side& side = other.sides[item % max_sides];
            if (&other == &body || !other.shape.solid || (other.shape.layers & body.shape.layers) == 0 ||
                !box.touches(side.bounds))
                continue;
            for (const Convex& shape : side.shapes) {
                pieces.push_back(
                    {.shape = shape, .object = other.object, .cut = side.cuts.empty() ? nullptr : side.cuts[0]});
                velocities.push_back(other.velocity_at(side, side.centre));
            }
        }
    };
}

} // namespace

void Physics::State::limit_step(RigidBody& body, const CollisionWorld& world) const {
    const double inner_radius = body.shape.inner_radius * body.now.scale;
    if (!body.shape.solid || !(glm::length(body.step) > inner_radius / 2) || meets_moving_opening(body, world)) return;
    const QueryFilter filter{
        .layers = body.shape.layers, .bodies = false, .ignore = body.object, .depth = max_crossings_in_a_step};
    collision::TimedSweep timed{dt, body.now.straddles, other_bodies(*this, body)};

    bool met_body = false;
    // Stops the step at the first thing met, and lets it sink no further than `allowance` into what it touches already.
    const auto sweep = [&](const Convex& shape, double allowance) {
        timed.touched.clear();
        std::optional<SweepHit> met =
            collision::sweep_shape(world, shape, body.now.centre.space, body.step, filter, &timed);
        const dvec3 wanted = body.step;
        for (const SweepHit& touch : timed.touched) {
            const double excess = -glm::dot(body.step - touch.velocity * dt, touch.normal) - allowance;
            if (excess <= 0) continue;
            body.step += touch.normal * excess;
            const double closing = -glm::dot(body.now.velocity - touch.velocity, touch.normal) - allowance / dt;
            if (find(touch.hit.object) == nullptr) body.now.velocity += touch.normal * std::max(closing, 0.0);
        }
        if (body.step != wanted)
            met = collision::sweep_shape(world, shape, body.now.centre.space, body.step, filter, &timed);
        if (!met) return;
        met_body = met_body || find(met->hit.object) != nullptr;
        // It rides with what it met for the rest of the step, unless that is a body coming the other way, which stops
        // too.
        const bool stops_too = find(met->hit.object) != nullptr && glm::dot(met->velocity, body.step) < 0;
        body.step = body.step * met->hit.t + (stops_too ? dvec3(0) : met->velocity * (dt * (1 - met->hit.t)));
    };

    // A body that tips over a corner goes on toward what it touches, but its middle must never get there.
    const Convex core = core_of(body);
    const auto sweep_both = [&] {
        sweep(core, core.is_sphere() ? 0 : tipping_share * body.shape.reach * body.now.scale);
        if (!core.is_sphere() && !timed.touched.empty())
            sweep(Convex::sphere(body.now.centre.position, inner_radius / 2), 0);
    };
    sweep_both();
    if (!met_body) return;
    // Another body may have turned the step toward a wall.
    timed.more = nullptr;
    sweep_both();
}

} // namespace fold
