#pragma once

#include "gpu/pipeline.hpp"

#include <map>

namespace fold::render {

/// A material graph's code, and the pipelines that it has been spliced into.
struct GraphProgram {
    std::string code;
    std::map<std::string, gpu::Pipeline> pipelines;
};

/// Makes each pipeline the first time that it is asked for. A shader is named by its path in this folder, and
/// `defines` is a list of macros' names with spaces between.
class Programs {
public:
    explicit Programs(gpu::Device& device) : device_(device) {}

    const gpu::Pipeline& compute(const std::string& name, const std::string& defines = "",
                                 GraphProgram* graph = nullptr);
    /// Here the shaders of `def` are names.
    const gpu::Pipeline& raster(gpu::RasterDef def, const std::string& defines = "", GraphProgram* graph = nullptr);

    std::uint64_t compiled() const { return compiled_; }

private:
    gpu::Device& device_;
    std::map<std::string, gpu::Pipeline> pipelines_;
    std::uint64_t compiled_ = 0;
};

} // namespace fold::render
