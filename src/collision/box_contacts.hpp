#pragma once

#include "collision/narrow_phase.hpp"

/// Short cuts for the commonest shapes, where the answer is plain. Each gives nothing where it takes a search.
namespace fold::collision {

/// As `collide`, for two square boxes or for one and a sphere, with no cuts.
std::optional<bool> collide_plainly(const Convex& a, const Convex& b, double margin, Patch& patch);

} // namespace fold::collision
