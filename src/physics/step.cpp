// One fixed step.
#include "physics/state.hpp"

#include <algorithm>
#include <numeric>

namespace fold {
namespace {

using namespace physics;

constexpr double max_speed = 1e4;
constexpr double max_spin = 180;
constexpr double max_distance = 1e10;
constexpr double max_scale = 1e4;
constexpr double resting_speed = 0.01;
constexpr double seconds_until_asleep = 0.5;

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

    std::span<const Item> operator[](std::size_t island) const {
        return {items_.data() + starts_[island], items_.data() + starts_[island + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<Item> items_;
};

bool is_resting(const RigidBody& body, const dvec3& gravity) {
    const double speed = body.fastest_speed();
    // What drifts freely never stops, however slow it is.
    if (!body.has_contact) return speed == 0 && gravity == dvec3(0);
    return !body.unsettled && speed < resting_speed * std::min(body.now.scale, 1.0);
}

} // namespace

void Physics::State::report(const PhysicsEvent& event) {
    // An hour of an endless fall would otherwise fill the memory.
    constexpr std::size_t max_events = 1'000'000;
    if (events.size() == max_events)
        return warn_once("too-many-events",
                         "More than 1,000,000 events happened at once, and the rest are not listed.");
    events.push_back(event);
    events.back().time = time();
}

void Physics::State::solve_islands(const CollisionWorld& world) {
    for (std::uint32_t index = 0; index < awake.size(); ++index) awake[index]->index = index;
    Islands islands(awake.size());
    for (const auto& [first, second] : pairs)
        islands.join(by_row[first / max_sides]->index, by_row[second / max_sides]->index);
    const ByIsland<RigidBody*> members(
        awake.size(), awake.size(), [&](std::size_t index) { return awake[index]; },
        [&](const RigidBody* body) { return islands.of(body->index); });
    const ByIsland<const Contact*> touches(
        awake.size(), contacts.size(), [&](std::size_t index) { return &contacts[index]; },
        [&](const Contact* contact) { return islands.of(contact->body->index); });

    for (std::size_t island = 0; island < awake.size(); ++island) {
        std::uint32_t index = 0;
        for (RigidBody* body : members[island]) {
            body->index = index++;
            body->step = body->turn = dvec3(0);
            if (!touches[island].empty()) continue;
            body->now.velocity += collision::gravity_in(world, body->now.centre.space) * dt;
            body->impulses.clear();
        }
        if (!touches[island].empty()) solver.solve(members[island], touches[island], world);

        bool sleepy = true;
        for (RigidBody* body : members[island]) {
            const bool resting = is_resting(*body, collision::gravity_in(world, body->now.centre.space));
            body->still_seconds = resting ? body->still_seconds + dt : 0;
            sleepy = sleepy && body->still_seconds >= seconds_until_asleep;
        }
        for (RigidBody* body : members[island]) {
            body->asleep = sleepy;
            body->now.velocity = sleepy ? dvec3(0) : limited(body->now.velocity, max_speed);
            body->now.spin = sleepy ? dvec3(0) : limited(body->now.spin, max_spin);
            body->step += body->now.velocity * dt;
            body->turn += body->now.spin * dt;
        }
    }
}

void Physics::State::move(RigidBody& body, const Scene& scene, const CollisionWorld& world) {
    Kinematics& now = body.now;
    body.before = now;
    if (body.asleep) return;
    // Crossings before this step will be shown together.
    for (; body.unshown.size() > 1; body.unshown.erase(body.unshown.begin()))
        body.unshown[1].end_from_start *= body.unshown[0].end_from_start;
    now.rotation = glm::normalize(turn_by(body.turn) * now.rotation);
    const auto passages = collision::travel(world, now.centre, body.step, dt, now.straddles, body.object);
    for (const collision::Passage& passage : passages) now.cross(passage, world.topology());

    const bool finite = is_finite(now.velocity + now.spin) && std::isfinite(now.rotation.w);
    if (!finite || !(glm::length(now.centre.position) < max_distance) || now.scale > max_scale ||
        now.scale < 1 / max_scale) {
        warn(scene, body.object, "body-lost",
             "went further than 10,000,000 km or was resized more than 10,000 times over, and has been stopped.");
        now = body.before;
        now.velocity = now.spin = dvec3(0);
        body.lost = true;
        return;
    }
    for (std::uint32_t index = 0; index < passages.size(); ++index) {
        const Opening& entry = *passages[index].entry;
        body.unshown.push_back({body.before.crossings + index + 1, entry.exit_from_entry});
        report(
            {PhysicsEvent::Kind::crossed,
             body.object,
             entry.portal,
             {transform_point(entry.exit_from_entry, passages[index].point), world.topology()[entry.partner].space}});
    }
}

void Physics::State::step(Scene& scene, CollisionWorld& world) {
    // The openings that bodies carry are where the scene has them, so those bodies are shown at every step.
    std::vector<RigidBody*> carriers;
    for (const Opening& opening : world.topology().openings())
        if (const auto traits = collision::traits_of(world, opening.portal))
            if (RigidBody* body = find(traits->carrier)) carriers.push_back(body);
    std::sort(carriers.begin(), carriers.end(),
              [](const RigidBody* a, const RigidBody* b) { return a->object < b->object; });
    carriers.erase(std::unique(carriers.begin(), carriers.end()), carriers.end());
    const auto bring_world_up = [&] {
        scene.set_time(time());
        for (RigidBody* body : carriers) show(*body, scene, world, 1);
        world.update(scene);
        for (const RigidBody* body : carriers)
            collision::drive(world, body->object, {body->now.centre.position, body->now.velocity, body->now.spin});
    };

    bring_world_up();
    find_pairs(world);
    find_contacts(world);
    solve_islands(world);

    ++steps;
    for (RigidBody* body : carriers) {
        if (std::erase(awake, body) == 0) continue;
        limit_step(*body, world);
        move(*body, scene, world);
    }
    bring_world_up();
    for (RigidBody* body : awake) limit_step(*body, world);
    for (RigidBody* body : awake) move(*body, scene, world);
    for (RigidBody* body : awake) place(*body, world);
    for (RigidBody* body : carriers) place(*body, world);
}

} // namespace fold
