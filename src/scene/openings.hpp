#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold {

/// Gives an opening the space, the rigid pose and the size that its portal has now.
void pose_opening(const Scene& scene, Opening& opening);

/// The portals that seek a partner (enabled, in the world and not mirrors), grouped by link.
std::vector<std::vector<ObjectId>> portals_by_link(const Scene& scene);

} // namespace fold
