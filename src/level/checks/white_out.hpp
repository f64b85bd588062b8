#pragma once

#include <foldspace/level/problem.hpp>
#include <foldspace/scene/scene.hpp>

namespace fold {

struct WhiteOut {
    Problem problem;
    ObjectId seen_from; ///< A camera, or a portal.
};

/// The pictures that a level's lights burn out: those of its cameras, and those on entering a space that has no camera.
std::vector<WhiteOut> white_outs(const Scene& scene);

} // namespace fold
