#pragma once

#include "render/common/recording.hpp"

namespace fold::render {

/// One instance that a row draws, as the CPU knows it.
struct Piece {
    uint instance = 0;
    uint part = 0;
    uint material = 0;
    std::shared_ptr<const Mesh> mesh;
    uint first_index = 0;
    dmat4 object_from_mesh{1};
    Bounds bounds; ///< In the mesh's coordinates, as it is posed.
    bool deforms = false;
};

} // namespace fold::render
