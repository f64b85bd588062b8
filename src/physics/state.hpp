#pragma once

#include "physics/tie.hpp"

#include <functional>
#include <set>

namespace fold::physics {

/// Calls `work` on runs of the bodies, on as many threads as are free.
void for_runs(std::span<RigidBody* const> bodies, const std::function<void(std::span<RigidBody* const>)>& work);

/// Asks for a few bodies' memory all at once, which is far quicker than waiting for each piece in turn.
void fetch_ahead(std::span<RigidBody* const> bodies);

/// Works out a body's sides for where it is now. It changes nothing but the body.
void find_sides(RigidBody& body, const CollisionWorld& world);

/// These two change nothing but the bodies that they are given. The second is for after the solver: it notes what has
/// begun or ceased to touch, and what is crushed, in each body's `events`.
void find_contacts(std::span<RigidBody* const> bodies, const CollisionWorld& world);
void review_contacts(std::span<RigidBody* const> bodies);

/// The last defence, whatever has pressed or spun a body into a wall: cuts its step short of taking it through.
void keep_inside(RigidBody& body, const CollisionWorld& world);

/// The body's parts less a skin, where they are in a state. A sweep of them ignores what the body slides on, and ends
/// where the next step finds a contact.
std::vector<Convex> cores_of(const RigidBody& body, const Kinematics& state);

} // namespace fold::physics

namespace fold {

struct Physics::State {
    using RigidBody = physics::RigidBody;
    using Tie = physics::Tie;

    std::uint64_t identity = 0;
    bool subscribed = false;
    ChangeFeed feed;
    std::size_t space_count = 0;
    /// The bodies' `now` is `steps` fixed steps after `origin`. The scene was last left at `shown_time`.
    double origin = 0;
    std::int64_t steps = 0;
    double shown_time = 0;

    std::vector<std::unique_ptr<RigidBody>> by_row;
    std::vector<RigidBody*> bodies; ///< The oldest first, hidden ones too.
    std::uint64_t next_serial = 0;
    std::set<ObjectId> parked;                ///< What has lost its `Body`, and stays where that left it.
    std::vector<collision::BoundsTree> trees; ///< By space. Their items index `filed`.
    std::vector<physics::FiledSide> filed;    ///< Close together, so that a search reads nothing of the bodies.
    std::vector<std::uint32_t> free_items;
    std::shared_ptr<const Topology> topology = std::make_shared<Topology>();
    std::vector<std::unique_ptr<Tie>> ties; ///< The oldest first.
    std::unordered_map<ObjectId, Tie*> ties_by_object;
    std::uint64_t joints_version = 0;
    std::vector<physics::Visitor> visitors;
    bool may_be_in_triggers = true; ///< False once a step has ended with no trigger in the world.

    std::vector<PhysicsEvent> events;
    std::vector<PhysicsEvent> coming_events; ///< Since the last `advance` ended.
    std::vector<Error> warnings;
    std::set<std::string, std::less<>> warned;

    std::vector<RigidBody*> awake; ///< In the last step, the oldest first.

    double time() const { return origin + static_cast<double>(steps) * step_seconds; }
    /// Null for one that is hidden.
    RigidBody* find(ObjectId object) const;
    /// The body that an object is, or is part of.
    RigidBody* owner_of(const CollisionWorld& world, ObjectId object) const;
    void warn_once(std::string_view code, std::string_view message);
    void warn(const Scene& scene, ObjectId object, const std::string& code, std::string_view problem);
    void report(const PhysicsEvent& event);

    // physics.cpp

    /// Starts afresh for another scene. Returns whether there is anything to simulate.
    bool follow(const Scene& scene);
    /// Brings the collision world up to date, and takes in edits.
    void catch_up(Scene& scene, CollisionWorld& world);

    // edits.cpp

    /// Adds, moves, changes, hides and removes bodies and joints to match the scene.
    void take_edits(Scene& scene, CollisionWorld& world);
    RigidBody& add_body(const Scene& scene, ObjectId object);
    void follow_object(Scene& scene, CollisionWorld& world, ObjectId object);
    void follow_shape(RigidBody& body, const Scene& scene, const CollisionWorld& world);
    /// Takes a body out of the world, and ends its touches.
    void withdraw(RigidBody& body);

    // bodies.cpp

    /// Works out a body's sides and files them.
    void place(RigidBody& body, const CollisionWorld& world);
    /// Brings the trees up to date with its sides.
    void file(RigidBody& body);
    void wake_within(SpaceId space, const Bounds& bounds);
    /// Wakes it and what rests on it.
    void wake_round(RigidBody& body);
    /// Lays the body over the scene, a `fraction` of the way through its last step.
    void show(RigidBody& body, Scene& scene, const CollisionWorld& world, double fraction);

    // ties.cpp

    Tie* find_tie(ObjectId object) const;
    void follow_joints(const Scene& scene, const CollisionWorld& world);
    /// Finds each joint's ends for the coming step, and breaks those whose way has closed.
    void prepare_ties(const Scene& scene, const CollisionWorld& world);
    void break_tie(Tie& tie, const Place& place);
    /// Carries the routes of a body's joints along with its passages.
    void extend_routes(const RigidBody& body, const Topology& openings);

    // neighbours.cpp

    /// Fills `awake`, and each one's neighbours. A body that is awake wakes those near it, and those tied to it.
    void find_neighbours(CollisionWorld& world);

    // triggers.cpp

    /// After the bodies have moved: reports what has entered or left triggers.
    void follow_triggers(const CollisionWorld& world);
    void follow_agents(const Scene& scene, const CollisionWorld& world, double seconds);

    // fast_bodies.cpp

    /// Cuts the steps of those that are fast short of the first thing that they meet.
    void limit_steps(std::span<RigidBody* const> movers, const CollisionWorld& world) const;

    // step.cpp

    void step(Scene& scene, CollisionWorld& world);
    std::vector<RigidBody*> find_carriers(const CollisionWorld& world) const;
    void solve_islands(const CollisionWorld& world);
    void move(std::span<RigidBody* const> movers, const Scene& scene, const CollisionWorld& world);
};

} // namespace fold
