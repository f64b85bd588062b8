#pragma once

#include "collision/straddle.hpp"

namespace fold::collision {

/// The flat, round sole of someone who stands, and how far from it ground is looked for.
struct Sole {
    Place waist; ///< Straight above the sole. It decides which space the sole is in.
    dvec3 up{0, 1, 0};
    double below_waist = 0;
    double radius = 0;
    double rise = 0; ///< The highest step. What lies under the very middle counts up to the waist.
    double drop = 0;
    double least_upward = 0; ///< The cosine of the steepest slope that bears it.
};

/// What a sole rests on.
struct Footing {
    double height = 0; ///< Above the sole.
    ObjectId object;
    std::uint32_t part = 0;
    const Opening* through = nullptr; ///< The entry that it lies beyond, if any.
    dvec3 point{0};                   ///< On it, in its own space.
};

/// The highest ground under any part of the sole, however thin. On a slope it is the height under the middle.
std::optional<Footing> find_footing(const CollisionWorld& world, const Sole& sole, Cuts straddled,
                                    const QueryFilter& filter);

} // namespace fold::collision
