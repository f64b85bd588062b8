#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold {

struct BlockedOpening {
    ObjectId portal;
    ObjectId wall;
};

/// The openings whose whole front looks straight into a fixed, opaque surface.
std::vector<BlockedOpening> blocked_openings(const Scene& scene);

} // namespace fold
