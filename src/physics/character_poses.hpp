#pragma once

#include <foldspace/physics/character.hpp>

namespace fold::physics {

/// A character walks in steps of this length, whatever the frame rate.
inline constexpr double stride_seconds = 1.0 / 120;

/// Its `unspent`, made safe whatever a program or a save has put there.
inline double unspent_of(const Character& character) {
    return character.unspent > 0 && character.unspent < stride_seconds ? character.unspent : 0;
}

/// Which way a character looks: its heading, pitch and roll as one turn.
dquat view_of(const Character& character);

/// Restates a view as a heading, pitch and roll about a new vertical, without turning it.
void set_view(Character& character, const dquat& view, const dvec3& vertical);

} // namespace fold::physics
