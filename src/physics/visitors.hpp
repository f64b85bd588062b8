#pragma once

#include <foldspace/physics/physics.hpp>

/// What a character touches and which triggers it is in. The simulation keeps that, so that its saves hold it.
namespace fold::physics {

/// A character's step, for `follow_character`.
struct Visit {
    ObjectId object; ///< The character's own, if it has one.
    const Player& player;
    const Character& before;
    const Character& after;
    const CharacterStep& step;
    bool is_one_of_many = false; ///< Otherwise it takes the place of any other character.
};

/// Returns what the step crossed, touched, entered and left, and what crushed it. The events have no time.
std::vector<PhysicsEvent> follow_character(Physics& physics, const CollisionWorld& world, const Visit& visit,
                                           double seconds);

} // namespace fold::physics
