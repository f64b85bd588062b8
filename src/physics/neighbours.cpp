// Which bodies are awake, and which are near each other.
#include "physics/sweeping.hpp"

#include <foldspace/core/profile.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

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
/// Of the pairs that are deep in each other, only so many are parted at a time. The crowd thins from its oldest on.
constexpr std::size_t most_buried_pairs = 64;
constexpr std::size_t most_sweep_tests_each = 128;

/// Lists a body's neighbours, and returns false if it has more than `most`.
bool list_neighbours(const Physics::State& state, RigidBody& body, std::size_t most) {
    body.neighbours.clear();
    for (std::uint32_t index = 0; index < body.sides.size(); ++index) {
        const Side& side = body.sides[index];
        state.trees[side.space.slot].visit(side.bounds, [&](std::uint32_t item) {
            const FiledSide& other = state.filed[item];
            // A body's own side may meet its stand-ins.
            if (other.body == &body && (index != 0 || other.side == 0)) return true;
            if (overlaps(side.bounds, other.bounds)) body.neighbours.push_back({other.body, other.side, index});
            return body.neighbours.size() <= most;
        });
        if (body.neighbours.size() <= most) continue;
        body.neighbours.clear();
        return false;
    }
    return true;
}

/// Lists the neighbours of all who are awake by one sweep along X, which is quicker than a search for each when few
/// sleep. It gives up, and returns false, where too many are in line or in a crowd.
bool sweep_for_neighbours(const Physics::State& state) {
    std::vector<std::uint32_t> starts(state.trees.size() + 2);
    for (const FiledSide& side : state.filed) starts[side.space.slot + 2] += side.body != nullptr ? 1 : 0;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<FiledSide> sides(starts.back());
    for (const FiledSide& side : state.filed)
        if (side.body != nullptr) sides[starts[side.space.slot + 1]++] = side;

    const auto add = [](const FiledSide& own, const FiledSide& other) {
        if (!own.body->listed || (own.body == other.body && own.side != 0)) return true;
        own.body->neighbours.push_back({other.body, other.side, own.side});
        return own.body->neighbours.size() <= most_neighbours;
    };
    std::size_t tests_left = most_sweep_tests_each * sides.size();
    for (std::size_t slot = 0; slot < state.trees.size(); ++slot) {
        const std::span<FiledSide> here(sides.data() + starts[slot], sides.data() + starts[slot + 1]);
        std::ranges::sort(here, {}, [](const FiledSide& side) { return side.bounds.low.x; });
        for (auto first = here.begin(); first != here.end(); ++first) {
            for (auto next = first + 1; next != here.end() && next->bounds.low.x <= first->bounds.high.x; ++next) {
                if (--tests_left == 0) return false;
                const dvec3 gaps =
                    glm::max(next->bounds.low - first->bounds.high, first->bounds.low - next->bounds.high);
                if (std::max(gaps.y, gaps.z) <= 0 && !(add(*first, *next) && add(*next, *first))) return false;
            }
        }
    }
    return true;
}

bool are_buried(const RigidBody& one, const RigidBody& other) {
    const auto heart_of = [](const RigidBody& body) {
        return body.now.centre.position + body.axes * body.shape.heart * body.now.scale;
    };
    return glm::distance(heart_of(one), heart_of(other)) < std::max(inner_radius_of(one), inner_radius_of(other));
}

void pair_off_crowd(std::span<RigidBody* const> crowd) {
    const std::size_t most = std::clamp(crowd_pairs / crowd.size(), least_crowd_pairs_each, most_neighbours / 2);
    // A chain of buried bodies would add up their speeds, and shoot its ends away. So each is parted from one at a
    // time.
    std::set<const RigidBody*> parting;
    const auto take_turn = [&](RigidBody& one, RigidBody& other) {
        one.still_seconds = other.still_seconds = 0;
        if (parting.size() == 2 * most_buried_pairs || parting.contains(&one) || parting.contains(&other)) return false;
        parting.insert({&one, &other});
        return true;
    };
    for (std::size_t first = 0; first < crowd.size(); ++first) {
        RigidBody& body = *crowd[first];
        const Side& side = body.sides[0];
        std::size_t met = 0;
        for (RigidBody* other : crowd.subspan(first + 1, std::min(crowd_window, crowd.size() - first - 1))) {
            if (other->sides[0].space != side.space || !overlaps(side.bounds, other->sides[0].bounds)) continue;
            if (!are_buried(body, *other) || take_turn(body, *other)) body.neighbours.push_back({other});
            if (++met == most) break;
        }
    }
}

/// Leaves each pair in the list of one of its bodies.
void keep_own_pairs(RigidBody& body) {
    std::erase_if(body.neighbours, [&](const Neighbour& neighbour) {
        const RigidBody& other = *neighbour.other;
        if (other.serial < body.serial && !other.crowded) return true;
        // One that has been woken may have lost a stand-in since it was listed.
        return neighbour.other_side != 0 &&
               (neighbour.other_side >= other.sides.size() ||
                other.sides[neighbour.other_side].space != body.sides[neighbour.side].space);
    });
    // The order of a search depends on the trees' history, and the result must not.
    std::ranges::sort(body.neighbours, {}, [](const Neighbour& neighbour) {
        return std::tuple(neighbour.other->serial, neighbour.side, neighbour.other_side);
    });
}

class NeighbourSearch {
public:
    NeighbourSearch(Physics::State& state, const CollisionWorld& world) : state_(state), world_(world) {}

    void run() {
        std::vector<RigidBody*>& awake = state_.awake;
        awake.clear();
        for (RigidBody* body : state_.bodies) {
            body->listed = body->moving();
            if (!body->listed) continue;
            awake.push_back(body);
            body->neighbours.clear();
            body->crowded = false;
            refresh(*body);
        }
        // Each wave is those that the one before has woken.
        for (std::size_t done = 0; done < awake.size();) {
            const std::vector<RigidBody*> wave(awake.begin() + static_cast<std::ptrdiff_t>(done), awake.end());
            const bool first = std::exchange(done, awake.size()) == 0;
            if (!first)
                for (RigidBody* body : wave) refresh(*body);
            if (!first || 2 * wave.size() < state_.bodies.size() || !sweep_for_neighbours(state_)) search(wave);
            if (awake.size() == state_.bodies.size()) break;
            for (RigidBody* body : wave) wake_near(*body);
        }
        if (!std::ranges::is_sorted(awake, {}, &RigidBody::serial)) std::ranges::sort(awake, {}, &RigidBody::serial);
        share_out();
    }

private:
    void refresh(RigidBody& body) {
        if (body.topology != collision::shared_topology(world_) || body.sides.size() != 1) state_.place(body, world_);
    }

    void search(std::span<RigidBody* const> wave) {
        for_runs(wave, [&](std::span<RigidBody* const> run) {
            for (RigidBody* body : run) body->crowded = !list_neighbours(state_, *body, most_neighbours);
        });
        if (static_cast<std::size_t>(std::ranges::count_if(wave, &RigidBody::crowded)) > most_hubs) {
            has_crowd_ = true;
            return;
        }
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

    void share_out() {
        for_runs(state_.awake, [](std::span<RigidBody* const> run) {
            for (RigidBody* body : run) keep_own_pairs(*body);
        });
        std::vector<RigidBody*> crowd;
        if (has_crowd_) std::ranges::copy_if(state_.awake, std::back_inserter(crowd), &RigidBody::crowded);
        if (crowd.empty()) return;
        state_.warn_once("crowded-bodies", "Many bodies each overlap more than 64 others, and pass through most of "
                                           "those. Start them further apart.");
        pair_off_crowd(crowd);
    }

    Physics::State& state_;
    const CollisionWorld& world_;
    bool has_crowd_ = false;
};

} // namespace

void Physics::State::find_neighbours(CollisionWorld& world) {
    const ProfileSpan span("neighbours");
    const collision::Disturbances disturbed = collision::take_disturbances(world);
    for (const collision::Disturbances::Region& region : disturbed.regions) wake_within(region.space, region.bounds);
    if (disturbed.everywhere)
        for (RigidBody* body : bodies) body->wake();
    NeighbourSearch(*this, world).run();
}

} // namespace fold
