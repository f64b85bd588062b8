#pragma once

#include <foldspace/assets/mesh.hpp>

namespace fold {

/// Checks a mesh that has only its vertices, indices, influences and targets, and works out the rest.
/// Derived tangents follow the UV set `tangent_uv_set`.
Result<Mesh> finish_mesh(Mesh mesh, Derive derive, int tangent_uv_set = 0);

/// Appends a level of detail, cut into clusters. The first is the full mesh, and sets the bounds.
void add_lod(Mesh& mesh, std::span<const std::uint32_t> indices, float error);

/// Appends ever coarser levels after the first.
void add_simplified_lods(Mesh& mesh);

} // namespace fold
