#pragma once

#include <string_view>

namespace fold::gltf {

struct Chunks {
    std::string_view json;
    std::string_view binary;
};

/// The two parts of a .glb file, however they are padded. Throws a `Failure` if it is cut short or has no JSON.
Chunks split_glb(std::string_view file);

} // namespace fold::gltf
