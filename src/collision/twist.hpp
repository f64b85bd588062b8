#pragma once

#include <foldspace/core/math.hpp>

namespace fold::collision {

/// A rigid velocity in a space.
struct Twist {
    dvec3 origin{0};
    dvec3 linear{0};  ///< Of the origin.
    dvec3 angular{0}; ///< Radians a second.

    bool still() const { return linear == dvec3(0) && angular == dvec3(0); }
    dvec3 at(const dvec3& point) const { return linear + glm::cross(angular, point - origin); }
    Twist operator+(const Twist& other) const { return {origin, linear + other.at(origin), angular + other.angular}; }
    /// Where a point that has ridden along for the last `seconds` is now, given where it was.
    dvec3 carry(const dvec3& point, double seconds) const;
};

} // namespace fold::collision
