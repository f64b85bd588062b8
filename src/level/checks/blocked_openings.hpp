#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold {

struct BlockedOpening {
    ObjectId portal;
    ObjectId wall;
    double depth = 0; ///< Above 0 it is buried, and this far from the surface that it faces.
};

/// The openings whose whole front looks straight into a fixed, opaque surface, or that are inside one.
std::vector<BlockedOpening> blocked_openings(const Scene& scene);

} // namespace fold
