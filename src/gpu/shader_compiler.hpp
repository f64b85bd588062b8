#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fold::gpu {

enum class Stage { vertex, fragment, compute };

/// GLSL to SPIR-V, through a cache on disk that is keyed by the text.
std::vector<std::uint32_t> compile_shader(Stage stage, const std::string& source);

} // namespace fold::gpu
