#pragma once

#include "gpu/shader_compiler.hpp"
#include "render/common/programs.hpp"

namespace fold::render {

/// The whole text of each of a pipeline's stages, in their order.
std::vector<std::pair<gpu::Stage, std::string>> sources_of(const Recipe& recipe, const GraphProgram* graph,
                                                           bool is_software);

} // namespace fold::render
