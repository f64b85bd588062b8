#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold {

/// The portals that seek a partner (enabled, in the world and not mirrors), grouped by link.
std::vector<std::vector<ObjectId>> portals_by_link(const Scene& scene);

} // namespace fold
