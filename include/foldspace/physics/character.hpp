#pragma once

#include <foldspace/collision/collision_world.hpp>
#include <foldspace/scene/simulation_components.hpp>

namespace fold {

/// What a person asks of a character for one step.
struct CharacterInput {
    dvec2 move{0};         ///< X is to the right and Y is forward. A length above 1 counts as 1.
    dvec2 look_degrees{0}; ///< How far to turn in this step: X to the right, and Y up.
    double rise = 0;       ///< From −1 to 1, when flying.
    bool run = false;
    bool jump = false;
    bool fly = false; ///< No gravity and no walls. Openings still lead where they do.
    bool crouch = false;

    bool operator==(const CharacterInput&) const = default;
};

/// A walking capsule. This is all of its state, so a copy can be sent, saved, or stepped again with the same inputs.
/// Vectors are in the space of its centre.
struct Character {
    Place centre;
    dvec3 up{0, 1, 0};         ///< The capsule's axis. It eases to stand against gravity.
    dquat heading{1, 0, 0, 0}; ///< Faces −Z, with +Y against gravity.
    double pitch = 0;          ///< Radians above the heading.
    double roll = 0;           ///< Radians left by a tilted exit. It eases to zero.
    double scale = 1;          ///< Resizing openings change it. Its sizes, speeds and weight follow.
    dvec3 velocity{0};         ///< Its own, on top of `carried`.
    dvec3 carried{0};          ///< The velocity of what it stands on, or last stood on.
    double eye_lag = 0;        ///< How far the eye still trails a step up or down.
    bool grounded = false;
    ObjectId ground;               ///< What it stands on in its own space, if anything.
    ObjectId straddles;            ///< The portal that it is half-way through, if any.
    std::uint32_t crossings = 0;   ///< How many openings its centre has crossed.
    double crouch = 0;             ///< From 0 when it stands to 1 at `Player::crouch_height`.
    std::uint32_t ground_part = 0; ///< Which of the ground's parts it is on, where an animation moves them.
    double unspent = 0;            ///< Seconds that have passed since its last whole step of 1/120 s.
    bool jump_waits = false;       ///< A jump was asked for in them.

    bool operator==(const Character&) const = default;
};

/// What happened in one step.
struct CharacterStep {
    /// Something that the character pressed against.
    struct Push {
        ObjectId object;
        Place place;
        dvec3 direction; ///< Unit, into the object, in the place's space.
        double speed;    ///< Of the character, along that direction.
    };

    Route route; ///< The openings that its centre crossed.
    std::vector<Push> pushes;
    /// What it ends the step standing on, with gravity itself as the direction, and the speed at which it landed.
    std::optional<Push> footing;
    ObjectId crushed_by; ///< What pressed it against something else, and is passing through it.
    double mass = 70;
    double push_force = 600;
};

/// A character at rest with its feet at a pose, facing the pose's −Z.
Character make_character(const Player& player, const Pose& feet);

/// Moves a character through a world that has already been updated to the end of the step. It depends on nothing but
/// its arguments. `ignore` is the character's own object, if it has one. A step is at most a second, and input that is
/// not finite counts as none. It walks in whole steps of 1/120 s, so the frame rate does not change where it goes. Its
/// feet and eye glide on through the time that is left over.
CharacterStep step_character(Character& character, const Player& player, const CharacterInput& input, double seconds,
                             const CollisionWorld& world, ObjectId ignore = {});

/// How tall it is now, at a scale of 1.
double height_of(const Character& character, const Player& player);

/// Its feet, heading and scale, in the space of its centre.
Pose feet_pose(const Character& character, const Player& player);

/// Its eye, which looks along −Z. The eye can be through an opening that the centre has not reached: `route`, if given,
/// receives the way from the centre.
Pose eye_pose(const Character& character, const Player& player, const Topology& topology, Route* route = nullptr);

} // namespace fold
