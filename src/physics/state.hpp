#pragma once

#include "physics/solver.hpp"

#include <set>

namespace fold {

struct Physics::State {
    using RigidBody = physics::RigidBody;

    std::uint64_t identity = 0;
    bool subscribed = false;
    ChangeFeed feed;
    std::size_t space_count = 0;
    /// The bodies' `now` is `steps` fixed steps after `origin`. The scene was last left at `shown_time`.
    double origin = 0;
    std::int64_t steps = 0;
    double shown_time = 0;

    std::vector<std::unique_ptr<RigidBody>> by_row;
    std::vector<RigidBody*> bodies; ///< In the order of their rows.
    /// By space. Items are a body's row times `max_sides`, plus the side.
    std::vector<collision::BoundsTree> trees;
    std::shared_ptr<const Topology> topology = std::make_shared<Topology>();
    physics::Solver solver;

    std::vector<PhysicsEvent> events;
    std::vector<Error> warnings;
    std::set<std::string, std::less<>> warned;

    // Kept between steps for their memory alone.
    std::vector<RigidBody*> awake;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    std::vector<physics::Encounter> encounters; ///< One for each pair.
    std::vector<physics::Contact> contacts;

    double time() const { return origin + static_cast<double>(steps) * step_seconds; }
    RigidBody* find(ObjectId object) const;
    void warn_once(std::string_view code, std::string_view message);
    void warn(const Scene& scene, ObjectId object, const std::string& code, std::string_view problem);
    void report(const PhysicsEvent& event);

    // bodies.cpp

    /// Adds, restarts, reshapes and removes bodies to match the scene.
    void take_edits(Scene& scene, CollisionWorld& world);
    /// Works out a body's sides for where it is now.
    void place(RigidBody& body, const CollisionWorld& world);
    void unplace(RigidBody& body, std::size_t sides_to_keep = 0);
    void wake_within(SpaceId space, const Bounds& bounds);
    /// Lays the body over the scene, a `fraction` of the way through its last step.
    void show(RigidBody& body, Scene& scene, const CollisionWorld& world, double fraction);

    // contacts.cpp

    /// Fills `awake`, and `pairs` with the sides whose bounds overlap. A body that is awake wakes those near it.
    void find_pairs(CollisionWorld& world);
    void find_encounters(const CollisionWorld& world);
    /// Fills `contacts`, and reports what has begun or ceased to touch.
    void find_contacts(const CollisionWorld& world);

    // fast_bodies.cpp

    /// Cuts a fast body's step short where it would pass through something.
    void limit_step(RigidBody& body, const CollisionWorld& world) const;

    // step.cpp

    void step(Scene& scene, CollisionWorld& world);
    void solve_islands(const CollisionWorld& world);
    void move(RigidBody& body, const Scene& scene, const CollisionWorld& world);
};

} // namespace fold
