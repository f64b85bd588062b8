// One fixed step.
#include "core/jobs.hpp"
#include "physics/solver.hpp"
#include "physics/state.hpp"

#include <foldspace/core/profile.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace fold {
namespace {

using namespace physics;

constexpr double max_speed = 1e4;
constexpr double max_spin = 180;
constexpr double max_distance = 1e10;
constexpr double max_scale = 1e4;
constexpr double resting_speed = 0.01;
constexpr double seconds_until_asleep = 0.5;
/// Islands are handed to threads in runs of about this many bodies.
constexpr std::size_t bodies_a_solving_job = 32;
/// An island of so many has several threads find its contacts.
constexpr std::size_t least_shared_island = 128;

dvec3 limited(const dvec3& vector, double limit) {
    const double squared = glm::dot(vector, vector);
    return squared > limit * limit ? vector * (limit / std::sqrt(squared)) : vector;
}

/// Sets of numbers, each named by its lowest member.
class Islands {
public:
    explicit Islands(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

    std::uint32_t of(std::uint32_t member) {
        while (parents_[member] != member) {
            parents_[member] = parents_[parents_[member]];
            member = parents_[member];
        }
        return member;
    }
    void join(std::uint32_t a, std::uint32_t b) {
        const std::uint32_t first = of(a);
        const std::uint32_t second = of(b);
        parents_[std::max(first, second)] = std::min(first, second);
    }

private:
    std::vector<std::uint32_t> parents_;
};

/// Items in the order of their islands, and otherwise as they were.
template <class Item>
class ByIsland {
public:
    template <class Get, class IslandOf>
    ByIsland(std::size_t islands, std::size_t count, const Get& get, const IslandOf& island_of)
        : starts_(islands + 2), items_(count) {
        for (std::size_t index = 0; index < count; ++index) ++starts_[island_of(get(index)) + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::size_t index = 0; index < count; ++index) items_[starts_[island_of(get(index)) + 1]++] = get(index);
    }

    std::span<const Item> operator[](std::size_t island) const { return between(island, island + 1); }
    std::span<const Item> between(std::size_t first, std::size_t end) const {
        return {items_.data() + starts_[first], items_.data() + starts_[end]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<Item> items_;
};

bool is_resting(const RigidBody& body) {
    if (body.unsettled || !body.pushes.empty()) return false;
    const double speed = body.fastest_speed();
    // What drifts freely never stops, however slow it is, unless it is damped.
    const bool slows = body.held || (body.def.damping > 0 && (body.def.spin_damping > 0 || body.now.spin == dvec3(0)));
    if (!body.held && body.unlocked(body.gravity) != dvec3(0)) return false;
    return slows ? speed < resting_speed * std::min(body.now.scale, 1.0) : speed == 0;
}

void note_what_holds(const Island& island) {
    for (RigidBody* body : island.bodies) body->held = body->unsettled = body->has_moved = false;
    const auto hold = [](RigidBody* body, RigidBody* other, bool unsettled) {
        body->held = true;
        body->unsettled = body->unsettled || unsettled;
        if (other != nullptr) other->held = true;
    };
    for (const RigidBody* body : island.bodies)
        for (const Contact& contact : body->contacts)
            hold(contact.body, contact.other, contact.patch.deepest().distance < -contact_margin * body->now.scale);
    for (const Tie* tie : island.ties) hold(tie->body, tie->other_body, tie->def.motor && tie->def.motor->speed != 0);
}

/// An island sleeps as one.
void settle(const Island& island) {
    note_what_holds(island);
    bool sleepy = true;
    for (RigidBody* body : island.bodies) {
        body->still_seconds = is_resting(*body) ? body->still_seconds + dt : 0;
        sleepy = sleepy && body->still_seconds >= seconds_until_asleep;
    }
    for (RigidBody* body : island.bodies) {
        body->asleep = sleepy;
        body->now.velocity = limited(body->now.velocity, sleepy ? 0 : max_speed);
        body->now.spin = limited(body->now.spin, sleepy ? 0 : max_spin);
        body->step = limited(body->step, sleepy ? 0 : max_speed * dt);
        body->turn = limited(body->turn, sleepy ? 0 : max_spin * dt);
        for (Push& push : body->pushes) {
            push.seconds -= dt;
            push.landing_speed = 0;
        }
        std::erase_if(body->pushes, [](const Push& push) { return push.seconds < 1e-9; });
    }
}

/// All of an island's work is done in one go, while its bodies are in the cache.
void work_through(const Island& island, const CollisionWorld& world) {
    thread_local Solver solver;
    // The bodies borrow the lists that the last island used, which are in the cache too.
    thread_local std::vector<std::vector<Contact>> lists(least_shared_island);
    const auto swap_lists = [&] {
        for (std::size_t at = 0; at < std::min(island.bodies.size(), lists.size()); ++at)
            island.bodies[at]->contacts.swap(lists[at]);
    };
    std::uint32_t index = 0;
    for (RigidBody* body : island.bodies) body->index = index++;
    swap_lists();
    if (island.bodies.size() < least_shared_island)
        find_contacts(island.bodies, world);
    else
        for_runs(island.bodies, [&](std::span<RigidBody* const> run) { find_contacts(run, world); });
    solver.solve(island);
    settle(island);
    review_contacts(island.bodies);
    swap_lists();
}

/// Takes a body's step, and leaves the openings that it went through in its `passages`.
void take_step(RigidBody& body, const CollisionWorld& world) {
    Kinematics& now = body.now;
    body.before = now;
    body.passages.clear();
    body.has_moved = true;
    if (body.asleep) return;
    keep_inside(body, world);
    body.step = body.unlocked(body.step);
    // Crossings before this step will be shown together.
    for (; body.unshown.size() > 1; body.unshown.erase(body.unshown.begin()))
        body.unshown[1].end_from_start *= body.unshown[0].end_from_start;
    now.rotation = glm::normalize(turn_by(body.turn) * now.rotation);
    body.passages = collision::travel(world, now.centre, body.step, dt, now.straddles, body.object);
    for (const collision::Passage& passage : body.passages) {
        now.cross(passage, world.topology());
        body.space_from_locks = glm::normalize(passage.rotation() * body.space_from_locks);
        const dmat3 exit_from_entry(passage.entry->exit_from_entry);
        for (Push& push : body.pushes) {
            push.force = exit_from_entry * push.force;
            push.torque = exit_from_entry * push.torque * passage.entry->scale;
        }
    }

    const bool finite = is_finite(now.velocity + now.spin) && std::isfinite(now.rotation.w);
    if (finite && glm::length(now.centre.position) < max_distance && now.scale <= max_scale &&
        now.scale >= 1 / max_scale)
        return;
    now = body.before;
    now.velocity = now.spin = body.step = body.turn = dvec3(0);
    body.before = now;
    body.passages.clear();
    body.impulses.clear();
    body.lost = true;
}

} // namespace

void Physics::State::report(const PhysicsEvent& event) {
    // An hour of an endless fall would otherwise fill the memory.
    constexpr std::size_t max_events = 1'000'000;
    if (coming_events.size() == max_events)
        return warn_once("too-many-events",
                         "More than 1,000,000 events happened at once, and the rest are not listed.");
    coming_events.push_back(event);
    coming_events.back().time = time();
}

void Physics::State::solve_islands(const CollisionWorld& world) {
    const ProfileSpan span("solve");
    for (std::uint32_t index = 0; index < awake.size(); ++index) awake[index]->index = index;
    Islands islands(awake.size());
    for (const RigidBody* body : awake)
        for (const Neighbour& neighbour : body->neighbours) islands.join(body->index, neighbour.other->index);
    std::vector<Tie*> working;
    for (const auto& tie : ties) {
        if (tie->body == nullptr || !tie->body->listed) continue;
        working.push_back(tie.get());
        if (tie->other_body != nullptr) islands.join(tie->body->index, tie->other_body->index);
    }
    const ByIsland<RigidBody*> members(
        awake.size(), awake.size(), [&](std::size_t index) { return awake[index]; },
        [&](const RigidBody* body) { return islands.of(body->index); });
    const ByIsland<Tie*> joints(
        awake.size(), working.size(), [&](std::size_t index) { return working[index]; },
        [&](const Tie* tie) { return islands.of(tie->body->index); });

    std::vector<std::size_t> job_starts{0};
    for (std::size_t island = 0, size = 0; island < awake.size(); ++island) {
        size += members[island].size();
        if (size < bodies_a_solving_job && island + 1 < awake.size()) continue;
        job_starts.push_back(island + 1);
        size = 0;
    }
    // Islands share nothing, so no result depends on which thread takes which.
    parallel_for(job_starts.size() - 1, [&](std::size_t job) {
        const std::span<RigidBody* const> all = members.between(job_starts[job], job_starts[job + 1]);
        fetch_ahead(all.first(std::min(all.size(), least_shared_island)));
        for (std::size_t number = job_starts[job]; number < job_starts[job + 1]; ++number) {
            if (!members[number].empty()) work_through({members[number], joints[number]}, world);
        }
    });
    for (RigidBody* body : awake) {
        for (const PhysicsEvent& event : body->events) report(event);
        body->events.clear();
    }
    for (Tie* tie : working)
        if (tie->overloaded) break_tie(*tie, tie->body->now.centre);
}

void Physics::State::move(std::span<RigidBody* const> movers, const Scene& scene, const CollisionWorld& world) {
    limit_steps(movers, world);
    for_runs(movers, [&](std::span<RigidBody* const> run) {
        for (RigidBody* body : run) {
            take_step(*body, world);
            find_sides(*body, world);
        }
    });
    for (RigidBody* body : movers) {
        file(*body);
        if (body->lost)
            warn(scene, body->object, "body-lost",
                 "went further than 10,000,000 km or was resized more than 10,000 times over, and has been stopped.");
        std::uint32_t crossings = body->before.crossings;
        for (const collision::Passage& passage : body->passages) {
            const Opening& entry = *passage.entry;
            body->unshown.push_back({++crossings, entry.exit_from_entry});
            const Place came_out{transform_point(entry.exit_from_entry, passage.point),
                                 world.topology()[entry.partner].space};
            report({PhysicsEvent::Kind::crossed, body->object, entry.portal, came_out});
        }
        if (!body->passages.empty()) extend_routes(*body, world.topology());
    }
}

/// The openings and triggers that bodies carry are where the scene has them, so those bodies are shown at every step.
std::vector<RigidBody*> Physics::State::find_carriers(const CollisionWorld& world) const {
    std::vector<ObjectId> carried = collision::triggers_in(world);
    for (const Opening& opening : world.topology().openings()) carried.push_back(opening.portal);
    std::vector<RigidBody*> carriers;
    for (const ObjectId object : carried)
        if (RigidBody* body = owner_of(world, object)) carriers.push_back(body);
    std::ranges::sort(carriers, {}, &RigidBody::serial);
    carriers.erase(std::unique(carriers.begin(), carriers.end()), carriers.end());
    return carriers;
}

void Physics::State::step(Scene& scene, CollisionWorld& world) {
    const ProfileSpan span("bodies");
    const std::vector<RigidBody*> carriers = find_carriers(world);
    const auto bring_world_up = [&] {
        scene.set_time(time());
        for (RigidBody* body : carriers) show(*body, scene, world, 1);
        world.update(scene);
        for (const RigidBody* body : carriers)
            collision::drive(world, body->object, {body->now.centre.position, body->now.velocity, body->now.spin});
        collision::measure_openings(world);
    };

    bring_world_up();
    prepare_ties(scene, world);
    find_neighbours(world);
    solve_islands(world);

    ++steps;
    // The others go through openings where those end the step.
    std::vector<RigidBody*> first;
    std::vector<RigidBody*> others;
    for (RigidBody* body : awake)
        (std::ranges::binary_search(carriers, body->serial, {}, &RigidBody::serial) ? first : others).push_back(body);
    move(first, scene, world);
    bring_world_up();
    move(others, scene, world);
    for (RigidBody* body : first) place(*body, world);
    follow_triggers(world);
}

} // namespace fold
