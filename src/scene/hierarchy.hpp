#pragma once

#include <foldspace/scene/scene.hpp>

/// What the systems that follow a scene's hierarchy need besides its public calls. Every object must be live.
namespace fold {

/// The object and its descendants, each before its children.
std::vector<ObjectId> subtree_of(const Scene& scene, ObjectId object);

/// What the object moves with: its effective parent, unless coordinates restart there.
ObjectId carrier_of(const Scene& scene, ObjectId object);

bool has_runtime_poses(const Scene& scene);

/// Starts to fetch what `Scene::parent_from_object` will read for a row.
void prefetch_transform(const Scene& scene, std::uint32_t row);

} // namespace fold
