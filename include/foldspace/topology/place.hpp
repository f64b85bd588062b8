#pragma once

#include <foldspace/core/ids.hpp>
#include <foldspace/core/math.hpp>

namespace fold {

/// A position and its space.
struct Place {
    dvec3 position{0};
    SpaceId space;

    bool operator==(const Place&) const = default;
};

/// A place with axes. They may be scaled, as they are after a resizing opening.
struct Pose {
    dmat4 space_from_local{1};
    SpaceId space;

    Place place() const { return {dvec3(space_from_local[3]), space}; }
    bool operator==(const Pose&) const = default;
};

/// The points `origin + t * direction`. The direction need not be a unit vector.
struct Ray {
    Place origin;
    dvec3 direction{0, 0, -1};

    Place at(double t) const { return {origin.position + t * direction, origin.space}; }
};

} // namespace fold
