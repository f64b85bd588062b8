#pragma once

#include <foldspace/core/math.hpp>

#include <LinearMath/btVector3.h>

namespace fold {

static_assert(std::is_same_v<btScalar, double>, "Bullet must be its double-precision build");

inline btVector3 to_bullet(const dvec3& vector) {
    return {vector.x, vector.y, vector.z};
}

inline dvec3 from_bullet(const btVector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

} // namespace fold
