// Which bodies are awake, and which are near each other.
#include "physics/state.hpp"

#include <algorithm>
#include <tuple>

// Error "crowded-bodies": Many bodies each overlap many others, and some pass through each other.

namespace fold {
namespace {

using namespace physics;

/// A body's search stops after this many neighbours. Without a limit, bodies that start in one place would take time
/// by the square of their number.
constexpr std::size_t most_neighbours = 64;
/// So many bodies may have more, as a tray of small things does, and are searched in full.
constexpr std::size_t most_hubs = 64;
/// The others meet only some of each other: so many pairs in all, each among the next so many of them.
constexpr std::size_t crowd_pairs = 8192;
constexpr std::size_t least_crowd_pairs_each = 3;
constexpr std::size_t crowd_window = 256;

/// Lists a body's neighbours, and returns false if it has more than `most`.
bool list_neighbours(const Physics::State& state, RigidBody& body, std::size_t most) {
    body.neighbours.clear();
    for (std::uint32_t index = 0; index < body.sides.size(); ++index) {
        const Side& side = body.sides[index];
        state.trees[side.space.slot].visit(side.bounds, [&](std::uint32_t item) {
            RigidBody* other = state.by_row[item / max_sides].get();
            const std::uint32_t other_side = item % max_sides;
            // A body's own side may meet its stand-ins.
            if (other == &body && (index != 0 || other_side == 0)) return true;
            if (overlaps(side.bounds, other->sides[other_side].bounds))
                body.neighbours.push_back({other, other_side, index});
            return body.neighbours.size() <= most;
        });
        if (body.neighbours.size() <= most) continue;
        body.neighbours.clear();
        return false;
    }
    // The trees' shapes depend on their history, and the result must not.
    std::ranges::sort(body.neighbours, {}, [](const Neighbour& neighbour) {
        return std::tuple(neighbour.other->serial, neighbour.side, neighbour.other_side);
    });
    return true;
}

void pair_off_crowd(std::span<RigidBody* const> crowd) {
    const std::size_t most = std::clamp(crowd_pairs / crowd.size(), least_crowd_pairs_each, most_neighbours / 2);
    for (std::size_t first = 0; first < crowd.size(); ++first) {
        RigidBody& body = *crowd[first];
        const Side& side = body.sides[0];
        for (RigidBody* other : crowd.subspan(first + 1, std::min(crowd_window, crowd.size() - first - 1))) {
            if (other->sides[0].space == side.space && overlaps(side.bounds, other->sides[0].bounds))
                body.neighbours.push_back({other});
            if (body.neighbours.size() == most) break;
        }
    }
}

class NeighbourSearch {
public:
    NeighbourSearch(Physics::State& state, const CollisionWorld& world) : state_(state), world_(world) {}

    void run() {
        std::vector<RigidBody*>& awake = state_.awake;
        awake.clear();
        for (RigidBody* body : state_.bodies) {
            body->listed = body->moving();
            if (body->listed) awake.push_back(body);
        }
        // Each wave is those that the one before has woken.
        for (std::size_t done = 0; done < awake.size();) {
            const std::vector<RigidBody*> wave(awake.begin() + static_cast<std::ptrdiff_t>(done), awake.end());
            done = awake.size();
            refresh(wave);
            search(wave);
            for (RigidBody* body : wave) wake_near(*body);
        }
        if (!std::ranges::is_sorted(awake, {}, &RigidBody::serial)) std::ranges::sort(awake, {}, &RigidBody::serial);
        share_out();
    }

private:
    void refresh(std::span<RigidBody* const> wave) {
        for (RigidBody* body : wave)
            if (body->topology != collision::shared_topology(world_) || body->sides.size() != 1)
                state_.place(*body, world_);
    }

    void search(std::span<RigidBody* const> wave) {
        for_runs(wave, [&](std::span<RigidBody* const> run) {
            for (RigidBody* body : run) body->crowded = !list_neighbours(state_, *body, most_neighbours);
        });
        if (static_cast<std::size_t>(std::ranges::count_if(wave, &RigidBody::crowded)) > most_hubs) return;
        for (RigidBody* body : wave)
            if (body->crowded) body->crowded = !list_neighbours(state_, *body, SIZE_MAX);
    }

    void wake_near(const RigidBody& body) {
        const auto wake = [&](RigidBody* other) {
            if (other == nullptr || other->listed || other->lost) return;
            other->wake();
            other->listed = true;
            state_.awake.push_back(other);
        };
        for (const Neighbour& neighbour : body.neighbours) wake(neighbour.other);
        for (const Tie* tie : body.ties) {
            wake(tie->body);
            wake(tie->other_body);
        }
    }

    /// Leaves each pair in the list of one of its bodies.
    void share_out() {
        std::vector<RigidBody*> crowd;
        for (RigidBody* body : state_.awake) {
            if (body->crowded) crowd.push_back(body);
            std::erase_if(body->neighbours, [&](const Neighbour& neighbour) {
                const RigidBody& other = *neighbour.other;
                const bool side_has_gone = neighbour.other_side >= other.sides.size() ||
                                           other.sides[neighbour.other_side].space != body->sides[neighbour.side].space;
                return side_has_gone || (other.serial < body->serial && !other.crowded);
            });
        }
        if (crowd.empty()) return;
        state_.warn_once("crowded-bodies", "Many bodies each overlap more than 64 others, and pass through most of "
                                           "those. Start them further apart.");
        pair_off_crowd(crowd);
    }

    Physics::State& state_;
    const CollisionWorld& world_;
};

} // namespace

void Physics::State::find_neighbours(CollisionWorld& world) {
    const collision::Disturbances disturbed = collision::take_disturbances(world);
    for (const collision::Disturbances::Region& region : disturbed.regions) wake_within(region.space, region.bounds);
    if (disturbed.everywhere)
        for (RigidBody* body : bodies) body->wake();
    NeighbourSearch(*this, world).run();
}

} // namespace fold
