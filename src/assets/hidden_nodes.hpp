#pragma once

#include <foldspace/assets/model.hpp>

namespace fold {

/// A model without the parts and lights of the nodes that have these names, or of their descendants. It shares the
/// original's meshes, and keeps the original alive.
std::shared_ptr<const Model> without_nodes(const std::shared_ptr<const Model>& whole,
                                           std::span<const std::string> names);

} // namespace fold
