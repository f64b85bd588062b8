#pragma once

#include <foldspace/physics/character.hpp>

namespace fold {

/// A rigid body at the last fixed step. Vectors are in the pose's space.
struct BodyState {
    Pose pose;    ///< The object's. Resizing openings scale it.
    Place centre; ///< Of mass.
    dvec3 velocity{0};
    dvec3 spin_degrees{0};
    std::uint32_t crossings = 0; ///< How many openings its centre has crossed.
    ObjectId straddles;          ///< The portal that it is half-way through, if any.
    bool asleep = false;
};

/// A joint at the last fixed step.
struct JointState {
    bool broken = false;
    /// A hinge's degrees or a slider's metres from the starting pose, or the length of a rope or a spring.
    double position = 0;
    double force = 0;              ///< Newtons.
    std::vector<ObjectId> portals; ///< Those entered on the way from the body to the other end.
};

struct PhysicsEvent {
    enum class Kind { touch_began, touch_ended, trigger_entered, trigger_left, crossed, joint_broke, crushed };

    Kind kind = Kind::touch_began;
    ObjectId object; ///< The body, the agent or the player. It is stale if it left a trigger by being removed.
    /// What it touched, the trigger, the portal that it entered, its joint's other end, or what crushed it. It may be
    /// stale by now.
    ObjectId other;
    Place place;        ///< Where it touched or came out. For the other kinds, its centre.
    double speed = 0;   ///< At which it closed on what it touched.
    double time = 0;    ///< The scene's.
    double impulse = 0; ///< Newton seconds, in the step in which the touch began or the joint broke.
};

/// How a body is carried.
struct Grip {
    Pose eye;            ///< The body is held along its −Z, and through any openings there.
    double distance = 1; ///< In the eye's own units.
    /// The body's rotation in the eye's axes. Without one its spin only dies away.
    std::optional<dquat> rotation;
    dvec3 velocity{0};       ///< The eye's.
    double max_force = 1200; ///< Newtons, its weight included.
    ObjectId ground;         ///< What the carrier stands on. A body there bears the load, so nobody lifts themselves.
    Place feet;              ///< Where it stands on that.
};

/// Simulates the objects of one scene that have a `Body`. The same scene and calls give the same result, however the
/// time is divided between calls. Bodies appear in the scene as run-time poses, and nothing authored is changed.
///
/// Setting a body's transform or its run-time pose moves it there, and no other edit moves it. Calls that name a body
/// fail with "not-a-body" until `advance` or `take_edits` has seen it.
class Physics {
public:
    static constexpr double step_seconds = 1.0 / 120;
    /// The most that one `advance` simulates.
    static constexpr double max_seconds = 3600;

    Physics();
    Physics(Physics&&) noexcept;
    Physics& operator=(Physics&&) noexcept;
    ~Physics();

    /// Moves the scene's time on, takes the fixed steps that cover it, and poses each body between two steps.
    /// Zero seconds only takes in edits. `collision` is updated as needed. Fails with "bad-time".
    Result<> advance(Scene& scene, CollisionWorld& collision, double seconds);

    /// Takes in edits and leaves `events` as they are, so that a new body can be given a velocity at once.
    void take_edits(Scene& scene, CollisionWorld& collision);

    /// Nothing for an object that is not a body of the running world.
    std::optional<BodyState> body(ObjectId object) const;
    /// In the body's space.
    Result<> set_velocity(ObjectId object, const dvec3& velocity, const dvec3& spin_degrees);
    /// In newton seconds. The place may be on either side of an opening that the body straddles.
    Result<> apply_impulse(ObjectId object, const Place& at, const dvec3& impulse);
    /// In newtons, for the next `seconds` of simulation. The place is as for an impulse, and turns with the body.
    Result<> apply_force(ObjectId object, const Place& at, const dvec3& force, double seconds = step_seconds);
    /// In newton metres and the body's space, for the next `seconds` of simulation.
    Result<> apply_torque(ObjectId object, const dvec3& torque, double seconds = step_seconds);
    /// Puts the body's centre somewhere at once, without sweeping.
    Result<> teleport(ObjectId object, const Place& centre);

    /// Steers a body toward the point `ray.at(t)`, which may be beyond openings. Called every frame, it carries the
    /// body; `carrier_velocity` is that of the ray's origin. Fails with "out-of-reach" once the body is further than
    /// `t` from the point. Returns the map from the ray's space to the body's, with which to throw it.
    Result<dmat4> pull(ObjectId object, const Ray& ray, double t, const dvec3& carrier_velocity, double seconds);

    /// As `pull`, with a limit to the force, and turning the body with the eye. It fails with "out-of-reach" too when
    /// the carrier stands on the body.
    Result<dmat4> carry(ObjectId object, const Grip& grip, double seconds);

    /// Nothing for an object that has no joint in the running world.
    std::optional<JointState> joint(ObjectId object) const;
    /// These fail with "not-a-joint". A mended joint is tied afresh, from where its ends then are.
    Result<> break_joint(ObjectId object);
    Result<> mend_joint(ObjectId object);

    /// Lets a character's step of `seconds` shove the bodies that it pressed against, stop those that struck it, and
    /// weigh on the one that it stands on.
    void push(const CharacterStep& step, double seconds);

    /// What happened in the last `advance`, in order.
    std::span<const PhysicsEvent> events() const;
    /// What was wrong with the input, each once, since the last call.
    std::vector<Error> take_warnings();

    /// The library's own access to the bodies.
    struct State;
    State& state() { return *state_; }
    const State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

} // namespace fold
