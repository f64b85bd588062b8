#pragma once

#include <foldspace/assets/mesh.hpp>

namespace fold {

/// As `finish_mesh`, but a large mesh that does not deform is kept on disk by its content, and read from there next
/// time.
Result<Mesh> finish_mesh_once(Mesh mesh, Derive derive, int tangent_uv_set);

} // namespace fold
