#pragma once

#include <foldspace/core/math.hpp>

#include <cmath>

/// Small tests and constructions that several layers share.
namespace fold {

inline Bounds grown(const Bounds& bounds, double margin) {
    return {bounds.low - margin, bounds.high + margin};
}

/// Boxes that only touch count.
inline bool overlaps(const Bounds& a, const Bounds& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

inline bool is_finite(const dvec3& vector) {
    return std::isfinite(vector.x + vector.y + vector.z);
}

inline bool is_finite(const dmat4& matrix) {
    const dvec4 sum = matrix[0] + matrix[1] + matrix[2] + matrix[3];
    return std::isfinite(sum.x + sum.y + sum.z + sum.w);
}

/// A turn about `angle`'s direction by its length in radians.
inline dquat turn_by(const dvec3& angle) {
    const double radians = glm::length(angle);
    return radians > 0 ? glm::angleAxis(radians, angle / radians) : dquat(1, 0, 0, 0);
}

} // namespace fold
