#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace fold::gpu {

enum class Stage { vertex, fragment, compute };

/// GLSL to SPIR-V, through a cache on disk that is keyed by the text. An exported game first looks in its own.
std::vector<std::uint32_t> compile_shader(Stage stage, const std::string& source);

/// Puts a shader into an exported game's folder of them.
void ship_shader(Stage stage, const std::string& source, const std::filesystem::path& folder);

} // namespace fold::gpu
