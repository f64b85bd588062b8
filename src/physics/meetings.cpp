// Fast bodies against other bodies.
#include "physics/sweeping.hpp"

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

/// Of a step. Bodies that meet later than this have met at its end.
constexpr double last_moment = 0.999;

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

    Flight flight_beyond(const Flight& flight, const Opening& entry) const {
        const Opening& exit = world_.topology()[entry.partner];
        return {flight.body, entry.exit_from_entry * flight.here_from_own, entry.scale * flight.scale, &exit};
    }

    void file(const Flight& flight, SpaceId space) {
        Bounds swept = flight.body->sides[0].bounds;
        swept.add({swept.low + flight.body->step, swept.high + flight.body->step});
        entries_[space.slot].push_back(
            {transform_bounds(flight.here_from_own, swept), static_cast<std::uint32_t>(flights_.size())});
        flights_.push_back(flight);
    }

    /// The openings that a body reaches into where its step ends, which is in that flight's space.
    std::vector<const Opening*> reached_at_end(const Flight& flight, SpaceId space) const {
        std::vector<const Opening*> reached;
        if (world_.topology().openings_in(space).empty()) return reached;
        const RigidBody& body = *flight.body;
        const dmat4 end_from_own = flight.here_from_own * to_matrix({body.step});
        std::vector<Convex> shapes = body.sides[0].shapes;
        for (Convex& shape : shapes) shape = shape.mapped(end_from_own, flight.scale);
        const Place end{transform_point(end_from_own, body.now.centre.position), space};
        collision::find_straddled(world_, end, shapes, 0, body.now.straddles, reached);
        std::erase_if(reached, [&](const Opening* cut) { return collision::carried_by(world_, *cut, body.object); });
        return reached;
    }

    /// A body is in each space that its centre visits, and beyond each opening that only its edge reaches into.
    void add_flights(const RigidBody& body) {
        if (body.sides.empty()) return;
        const std::vector<Passage> passages = passages_of(body, world_);
        Flight flight{&body, dmat4(1), 1, nullptr};
        SpaceId space = body.sides[0].space;
        for (std::size_t index = 0; index <= passages.size(); ++index) {
            const Opening* came_from = flight.cut;
            const Opening* goes_to = index < passages.size() ? passages[index].entry : nullptr;
            std::vector<const Opening*> grazed = index == 0 ? body.sides[0].cuts : std::vector<const Opening*>();
            if (goes_to == nullptr)
                for (const Opening* cut : reached_at_end(flight, space))
                    if (std::ranges::count(grazed, cut) == 0) grazed.push_back(cut);
            std::erase(grazed, came_from);
            std::erase(grazed, goes_to);

            if (flight.cut == nullptr) flight.cut = goes_to;
            if (flight.cut == nullptr && !grazed.empty()) flight.cut = grazed[0];
            file(flight, space);
            for (const Opening* entry : grazed) {
                const Flight stand_in = flight_beyond(flight, *entry);
                file(stand_in, stand_in.cut->space);
            }
            if (goes_to == nullptr) return;
            flight = flight_beyond(flight, *goes_to);
            space = flight.cut->space;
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

bool physics::stop_at_each_other(const Physics::State& state, std::span<RigidBody* const> fast,
                                 const CollisionWorld& world) {
    return Meetings(state, fast, world).run();
}

} // namespace fold
