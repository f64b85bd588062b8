#pragma once

#include <foldspace/runtime/world.hpp>

namespace fold::player {

/// The ray along the player's line of sight. One unit of it is a metre at the player's own size.
Ray line_of_sight(const World& world);

/// Picks up, carries and throws one body, through openings too.
class Hands {
public:
    bool holding() const { return bool(held_); }
    /// Drops what is held, or else picks up the body that the player looks at. The error says why it could not.
    Result<> use(World& world);
    void throw_held(World& world);
    /// Call it before each frame of the world.
    void carry(World& world, double seconds);

private:
    ObjectId held_;
    double distance_ = 0;
    dquat rotation_{1, 0, 0, 0}; ///< The body's, in the eye's axes.
    dmat4 body_from_eye_{1};     ///< Between their spaces.
};

} // namespace fold::player
