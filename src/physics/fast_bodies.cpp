// Contacts are found where a step ends, so a body that moves further than it is thick is swept first.
#include "physics/state.hpp"
#include "topology/limits.hpp"

#include <algorithm>
#include <map>

namespace fold {
namespace {

using namespace physics;
using collision::Passage;
using collision::Piece;
using collision::SweepHit;
using collision::SweptBox;
using collision::TimedSweep;

/// Of a small body's inner radius, the most that a sweep leaves off.
constexpr double skin_share = 0.2;
/// Of its reach, how far a body may tip into what it touches in one step.
constexpr double tipping_share = 0.25;
/// Of its inner radius, how near its heart may come to a face. The contact then still knows which side it is on.
constexpr double heart_clearance_share = 0.25;
/// A body that is stopped may be in the way of the one behind it, and so on.
constexpr int most_meeting_rounds = 4;
/// Of a step. Bodies that meet later than this have met at its end.
constexpr double last_moment = 0.999;

double inner_radius_of(const RigidBody& body) {
    return body.shape.inner_radius * body.now.scale;
}

bool is_fast(const RigidBody& body) {
    return body.shape.solid && glm::length(body.step) > inner_radius_of(body) / 2;
}

std::vector<Passage> passages_of(const RigidBody& body, const CollisionWorld& world) {
    Place end = body.now.centre;
    return collision::travel(world, end, body.step, dt, body.now.straddles, body.object);
}

/// A sweep sees openings where they end the step, so it would take the wall under a moving one for solid.
bool meets_moving_opening(const RigidBody& body, const CollisionWorld& world) {
    for (const Passage& passage : passages_of(body, world))
        if (!passage.entry_velocity.still() || !passage.exit_velocity.still()) return true;
    return !collision::velocity_of(world, body.now.straddles).still();
}

QueryFilter filter_for(const RigidBody& body) {
    return {.layers = body.shape.layers, .bodies = false, .ignore = body.object, .depth = max_crossings_in_a_step};
}

/// What it passes through: what is crushing it, and what its joints say.
std::vector<ObjectId> ignored_by(const RigidBody& body) {
    std::vector<ObjectId> ignored = body.crushers;
    for (const Tie* tie : body.ties) {
        if (tie->lets_ends_touch() || tie->def.to.empty()) continue;
        ignored.push_back(tie->body->object);
        ignored.push_back(tie->other_body != nullptr ? tie->other_body->object : tie->other);
    }
    return ignored;
}

/// The first thing that any of some shapes of a body meets in its step.
std::optional<SweepHit> first_met(const RigidBody& body, std::span<const Convex> shapes, const CollisionWorld& world,
                                  TimedSweep& timed) {
    const auto sweep = [&](const Convex& shape) {
        return collision::sweep_shape(world, shape, body.now.centre.space, body.step, filter_for(body), &timed);
    };
    timed.touched.clear();
    constexpr std::size_t few_parts = 4;
    if (shapes.size() > few_parts) {
        const bool met = sweep(Convex::sphere(body.now.centre.position, body.shape.reach * body.now.scale)).has_value();
        if (!met && timed.touched.empty() && !body.held) return std::nullopt;
        timed.touched.clear();
    }
    std::optional<SweepHit> first;
    for (const Convex& shape : shapes)
        if (std::optional<SweepHit> met = sweep(shape); met && (!first || met->hit.t < first->hit.t))
            first = std::move(met);
    return first;
}

void stop_at_world(RigidBody& body, const CollisionWorld& world) {
    if (!is_fast(body) || meets_moving_opening(body, world)) return;
    const std::vector<ObjectId> ignored = ignored_by(body);
    TimedSweep timed{
        .seconds = dt, .straddled = body.now.straddles, .centre = body.now.centre.position, .ignored = ignored};

    // Stops the step at the first thing met, and lets it sink no further than `allowance` into what it touches already.
    const auto sweep = [&](std::span<const Convex> shapes, double allowance) {
        std::optional<SweepHit> met = first_met(body, shapes, world, timed);
        const dvec3 wanted = body.step;
        for (const SweepHit& touch : timed.touched) {
            const double excess = -glm::dot(body.step - touch.velocity * dt, touch.normal) - allowance;
            if (excess <= 0) continue;
            body.step += touch.normal * excess;
            const double closing = -glm::dot(body.now.velocity - touch.velocity, touch.normal) - allowance / dt;
            body.now.velocity += touch.normal * std::max(closing, 0.0);
        }
        if (body.step != wanted) met = first_met(body, shapes, world, timed);
        // It rides with what it met for the rest of the step.
        if (met) body.step = body.step * met->hit.t + met->velocity * (dt * (1 - met->hit.t));
    };

    // A body that tips over a corner goes on toward what it touches, but its middle must never get there.
    const double allowance = tipping_share * body.shape.swing() * body.now.scale;
    sweep(cores_of(body, body.now), allowance);
    if (allowance == 0 || timed.touched.empty()) return;
    const dvec3 heart = transform_point(body.now.space_from_body(), body.shape.heart);
    sweep(std::array{Convex::sphere(heart, inner_radius_of(body) / 2)}, 0);
}

/// Where a line from a place first comes within a clearance of a face that is there. The parameter runs from 0 to 1.
struct Piercing {
    double t = infinity;
    dvec3 normal{0}; ///< Against the line.
    dvec3 velocity{0};
};

Piercing pierce(const RigidBody& body, const CollisionWorld& world, const Place& from, const dvec3& line, bool movers) {
    const double clearance = heart_clearance_share * inner_radius_of(body);
    const SweptBox box{from.position, dvec3(inner_radius_of(body)), line, 1};
    std::vector<Piece> pieces;
    collision::gather_pieces(world, from.space, box, filter_for(body), pieces);
    const std::vector<ObjectId> ignored = pieces.empty() ? std::vector<ObjectId>() : ignored_by(body);
    Piercing first;
    for (const Piece& piece : pieces) {
        const dvec3 velocity = collision::velocity_of(world, piece.object, piece.part).at(from.position);
        if ((!movers && velocity != dvec3(0)) || std::ranges::count(ignored, piece.object) != 0) continue;
        // The piece has moved already, so the start is taken along with it.
        const dvec3 start = from.position + velocity * dt;
        const dvec3 relative = line - velocity * dt;
        const auto hit = collision::intersect(piece.shape, start, relative);
        if (!hit || hit->t < 0) continue;
        const double t = std::max(hit->t - clearance / std::abs(glm::dot(relative, hit->normal)), 0.0);
        if (t >= std::min(first.t, 1 - 1e-6)) continue;
        const dvec3 point = start + relative * hit->t;
        const auto is_hole = [&](OpeningIndex index) {
            const Opening& opening = world.topology()[index];
            const bool open =
                opening.admits(Traveller::body) || world.topology().exit_of(index).admits(Traveller::body);
            return open && opening.in_plane(point, hit->normal) &&
                   opening.outline_holds(dvec2(transform_point(opening.opening_from_space, point))) &&
                   (opening.admits(Traveller::body) || glm::dot(relative, opening.normal()) > 0);
        };
        const bool behind_own_cut = piece.cut != nullptr && piece.cut->height_of(point) < 0;
        if (behind_own_cut || std::ranges::any_of(collision::openings_near(world, from.space, {point}), is_hole))
            continue;
        first = {t, glm::dot(hit->normal, relative) > 0 ? -hit->normal : hit->normal, velocity};
    }
    return first;
}

/// The last defence, whatever has pressed or spun a body into a wall: its heart does not pass through a face.
/// With `yields` it slides along the face and rides with one that moves. Without, it stops at what keeps still.
void guard_heart(RigidBody& body, const CollisionWorld& world, bool yields) {
    const bool off_centre = glm::length(body.shape.heart) > body.shape.inner_radius / 2;
    const std::vector<Passage> passages = passages_of(body, world);
    // Such a heart may be on the other side of the opening.
    if (off_centre && (body.now.straddles || !passages.empty())) return;
    const dvec3 arm = off_centre ? body.axes * body.shape.heart * body.now.scale : dvec3(0);
    Place from{body.now.centre.position + arm, body.now.centre.space};
    dvec3 rest = body.step + turn_by(body.turn) * arm - arm;
    double done = 0;
    dmat3 start_from_here(1);
    for (std::size_t index = 0; index <= passages.size(); ++index) {
        const bool last = index == passages.size();
        if (!last && !passages[index].entry_velocity.still()) return;
        const dvec3 line = last ? rest : passages[index].point - from.position;
        const double share = (1 - done) * (last ? 1 : std::min(glm::length(line) / glm::length(rest), 1.0));
        const Piercing pierced = pierce(body, world, from, line, yields && passages.empty());
        if (pierced.t <= 1) {
            const double t = done + share * pierced.t;
            const dvec3 normal = glm::normalize(start_from_here * pierced.normal);
            const dvec3 excess = (body.step - pierced.velocity * dt) * (1 - t);
            const bool slides = yields && passages.empty() && !off_centre;
            body.step -= slides ? normal * glm::dot(excess, normal) : excess;
            body.turn *= off_centre ? t : 1;
            if (body.overlap > 0 && index == 0)
                body.now.velocity -= normal * std::min(glm::dot(body.now.velocity - pierced.velocity, normal), 0.0);
            return;
        }
        if (last) return;
        const Opening& entry = *passages[index].entry;
        from = {transform_point(entry.exit_from_entry, passages[index].point), world.topology()[entry.partner].space};
        rest = transform_vector(entry.exit_from_entry, rest - line);
        start_from_here *= dmat3(world.topology()[entry.partner].exit_from_entry);
        done += share;
    }
}

/// Stops fast bodies where they meet other bodies, which move too.
class Meetings {
public:
    Meetings(const Physics::State& state, std::span<RigidBody* const> fast, const CollisionWorld& world)
        : state_(state), world_(world), fast_(fast), hits_(fast.size()) {}

    /// Returns whether any step was changed.
    bool run() {
        for (RigidBody* body : fast_) add_flights(*body);
        for (auto& [slot, entries] : entries_) trees_[slot].add(entries);
        for (std::uint32_t index = 0; index < fast_.size(); ++index) fast_[index]->index = index;
        for_runs(fast_, [&](std::span<RigidBody* const> run) {
            for (const RigidBody* body : run) hits_[body->index] = first_body_met(*body);
        });
        std::vector<std::pair<double, std::size_t>> order;
        for (std::size_t index = 0; index < hits_.size(); ++index)
            if (const auto& met = hits_[index]; met && met->hit.t < last_moment) order.emplace_back(met->hit.t, index);
        std::ranges::sort(order);
        for (const auto& [t, index] : order)
            if (const auto& met = hits_[index]) stop(*fast_[index], *met);
        return !order.empty();
    }

private:
    /// A fast body as one of the spaces on its way has it.
    struct Flight {
        const RigidBody* body;
        dmat4 here_from_own;
        double scale;
        const Opening* cut;
    };

    void add_flights(const RigidBody& body) {
        if (body.sides.empty()) return;
        const std::vector<Passage> passages = passages_of(body, world_);
        const Side& own = body.sides[0];
        Flight flight{&body, dmat4(1), 1,
                      !passages.empty()  ? passages[0].entry
                      : own.cuts.empty() ? nullptr
                                         : own.cuts[0]};
        SpaceId space = own.space;
        for (std::size_t index = 0;; ++index) {
            Bounds swept = own.bounds;
            swept.add({own.bounds.low + body.step, own.bounds.high + body.step});
            entries_[space.slot].push_back(
                {transform_bounds(flight.here_from_own, swept), static_cast<std::uint32_t>(flights_.size())});
            flights_.push_back(flight);
            if (index == passages.size()) return;
            const Opening& entry = *passages[index].entry;
            const Opening& exit = world_.topology()[entry.partner];
            flight = {&body, entry.exit_from_entry * flight.here_from_own, entry.scale * flight.scale, &exit};
            space = exit.space;
        }
    }

    bool can_touch(const RigidBody& body, const RigidBody& other) const {
        return &other != &body && other.shape.solid && (other.shape.layers & body.shape.layers) != 0;
    }

    void add_others(const RigidBody& body, SpaceId space, const SweptBox& box, std::vector<Piece>& pieces,
                    std::vector<dvec3>& velocities) const {
        std::vector<std::uint32_t> items;
        if (space.slot < state_.trees.size()) state_.trees[space.slot].collect(box, items);
        std::ranges::sort(items, {}, [&](std::uint32_t item) {
            return std::pair(state_.filed[item].body->serial, state_.filed[item].side);
        });
        for (const std::uint32_t item : items) {
            const RigidBody& other = *state_.filed[item].body;
            const Side& side = other.sides[state_.filed[item].side];
            if (!can_touch(body, other) || is_among_fast(other) || !box.touches(side.bounds)) continue;
            const Opening* cut = side.cuts.empty() ? nullptr : side.cuts[0];
            // One that carries openings has taken its step already.
            const dvec3 back = other.listed && other.has_moved ? side.side_from_own * other.step : dvec3(0);
            for (const Convex& shape : side.shapes) {
                if (!box.touches(grown(shape.bounds(), other.margin * side.scale))) continue;
                pieces.push_back({.shape = shape, .object = other.object, .cut = cut});
                pieces.back().shape.centre -= back;
                velocities.push_back(other.listed ? side.side_from_own * other.step / dt + side.drift.linear
                                                  : dvec3(0));
            }
        }
        const auto tree = trees_.find(space.slot);
        if (tree == trees_.end()) return;
        items.clear();
        tree->second.collect(box, items);
        std::ranges::sort(items);
        for (const std::uint32_t item : items) {
            const Flight& flight = flights_[item];
            if (!can_touch(body, *flight.body)) continue;
            for (const Convex& shape : flight.body->sides[0].shapes) {
                pieces.push_back({.shape = shape.mapped(flight.here_from_own, flight.scale),
                                  .object = flight.body->object,
                                  .cut = flight.cut});
                velocities.push_back(transform_vector(flight.here_from_own, flight.body->step) / dt);
            }
        }
    }

    bool is_among_fast(const RigidBody& body) const { return body.index < fast_.size() && fast_[body.index] == &body; }

    std::optional<SweepHit> first_body_met(const RigidBody& body) const {
        if (body.crowded) return std::nullopt;
        const std::vector<ObjectId> ignored = ignored_by(body);
        TimedSweep timed{
            .seconds = dt,
            .straddled = body.now.straddles,
            .centre = body.now.centre.position,
            .ignored = ignored,
            .meets_world = false,
            .more = [&](SpaceId space, const SweptBox& box, std::vector<Piece>& pieces,
                        std::vector<dvec3>& velocities) { add_others(body, space, box, pieces, velocities); }};
        return first_met(body, cores_of(body, body.now), world_, timed);
    }

    /// It rides on with one that is slow or is going its way. Otherwise both wait where they met.
    void stop(RigidBody& body, const SweepHit& met) {
        RigidBody* other = state_.find(met.hit.object);
        if (changed_.contains(&body) || changed_.contains(other)) return;
        changed_.insert(&body);
        const double t = met.hit.t;
        const dvec3 other_step = met.velocity * dt;
        const bool same_way = glm::distance(other_step, body.step) < glm::length(body.step);
        if (is_among_fast(*other) && !same_way) {
            changed_.insert(other);
            other->step *= t;
            body.step *= t;
        } else if (!is_among_fast(*other) || glm::dot(other_step - body.step, body.step) <= 0) {
            body.step = body.step * t + other_step * (1 - t);
        } else {
            // It was the one in front, and the other will find that.
            changed_.erase(&body);
        }
    }

    const Physics::State& state_;
    const CollisionWorld& world_;
    std::span<RigidBody* const> fast_;
    std::vector<Flight> flights_;
    std::map<std::uint32_t, std::vector<collision::BoundsTree::Entry>> entries_; ///< By space, as is the next.
    std::map<std::uint32_t, collision::BoundsTree> trees_;
    std::vector<std::optional<SweepHit>> hits_;
    std::set<const RigidBody*> changed_;
};

} // namespace

std::vector<Convex> physics::cores_of(const RigidBody& body, const Kinematics& state) {
    const dmat4 space_from_body = state.space_from_body();
    std::vector<Convex> cores = body.shape.parts;
    for (Convex& core : cores) {
        const double inner_radius = core.inner_radius();
        const double skin = std::min(skin_share * inner_radius, 2 * contact_margin);
        if (core.kind == Convex::Kind::capsule)
            core.radius -= skin;
        else if (core.kind == Convex::Kind::hull)
            core.axes *= 1 - skin / inner_radius;
        else
            for (int axis = 0; axis < 3; ++axis) core.axes[axis] *= 1 - skin / glm::length(core.axes[axis]);
        core = core.mapped(space_from_body, state.scale);
    }
    return cores;
}

void physics::keep_inside(RigidBody& body, const CollisionWorld& world) {
    const double at_risk =
        glm::length(body.step) + glm::length(body.turn) * glm::length(body.shape.heart) * body.now.scale;
    if (!body.shape.solid || at_risk + body.overlap < inner_radius_of(body) / 2 || at_risk == 0) return;
    const dvec3 wanted = body.step;
    guard_heart(body, world, true);
    // That may have turned it toward another face.
    if (body.step != wanted) guard_heart(body, world, false);
}

void Physics::State::limit_steps(std::span<RigidBody* const> movers, const CollisionWorld& world) const {
    std::vector<RigidBody*> fast;
    std::ranges::copy_if(movers, std::back_inserter(fast), [](const RigidBody* body) { return is_fast(*body); });
    const auto stop_all_at_world = [&] {
        for_runs(fast, [&](std::span<RigidBody* const> run) {
            for (RigidBody* body : run) stop_at_world(*body, world);
        });
    };
    stop_all_at_world();
    int rounds = 0;
    while (!fast.empty() && rounds < most_meeting_rounds && Meetings(*this, fast, world).run()) ++rounds;
    // Another body may have turned a step toward a wall.
    if (rounds > 0) stop_all_at_world();
}

} // namespace fold
