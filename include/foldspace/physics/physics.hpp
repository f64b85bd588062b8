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

struct PhysicsEvent {
    enum class Kind { touch_began, touch_ended, trigger_entered, trigger_left, crossed };

    Kind kind = Kind::touch_began;
    ObjectId object;  ///< The body, or the player.
    ObjectId other;   ///< What it touched, the trigger, or the portal that it entered. It may be stale by now.
    Place place;      ///< Where it touched or came out. For the other kinds, its centre.
    double speed = 0; ///< At which it closed on what it touched.
    double time = 0;  ///< The scene's.
};

/// Simulates the objects of one scene that have a `Body`. The same scene and calls give the same result, however the
/// time is divided between calls. Bodies appear in the scene as run-time poses, and nothing authored is changed.
///
/// A body starts again from where it is authored when its `Body`, transform or parent is edited, or its run-time pose
/// is cleared. Calls that name a body fail with "not-a-body" until an `advance` has seen it.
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

    /// Nothing for an object that is not a body of the running world.
    std::optional<BodyState> body(ObjectId object) const;
    /// In the body's space.
    Result<> set_velocity(ObjectId object, const dvec3& velocity, const dvec3& spin_degrees);
    /// In newton seconds. The place may be on either side of an opening that the body straddles.
    Result<> apply_impulse(ObjectId object, const Place& at, const dvec3& impulse);
    /// Puts the body's centre somewhere at once, without sweeping.
    Result<> teleport(ObjectId object, const Place& centre);

    /// Steers a body toward the point `ray.at(t)`, which may be beyond openings. Called every frame, it carries the
    /// body; `carrier_velocity` is that of the ray's origin. Fails with "out-of-reach" once the body is further than
    /// `t` from the point. Returns the map from the ray's space to the body's, with which to throw it.
    Result<dmat4> pull(ObjectId object, const Ray& ray, double t, const dvec3& carrier_velocity, double seconds);

    /// Lets a character's step of `seconds` shove the bodies that it pressed against, and stop those that struck it.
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
