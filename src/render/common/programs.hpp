#pragma once

#include "core/jobs.hpp"
#include "gpu/pipeline.hpp"

#include <map>

namespace fold::render {

/// What a pipeline is made from. A shader is named by its path under `src/render`.
struct Recipe {
    std::string shader;  ///< A compute shader, or a vertex shader.
    std::string defines; ///< Macros' names, with spaces between.
    std::string fragment;
    bool depth_clamp = false;
};

/// A pipeline that may still be on a worker. The worker only fills it in, so that it is destroyed where it is used.
struct FuturePipeline {
    std::optional<gpu::Pipeline> pipeline;
    std::optional<BackgroundJob<bool>> job;

    bool is_ready() const { return !job || job->finished(); }
};

/// A material graph's code, and the pipelines that it has been spliced into.
struct GraphProgram {
    std::string code;
    std::map<std::string, FuturePipeline> pipelines;
};

/// The pipelines. One that is asked for before it is ready is waited for, or made there and then.
class Programs {
public:
    explicit Programs(gpu::Device& device) : device_(device) {}

    /// Has a worker make those that are new. Returns how many of them are not ready yet.
    std::size_t start(std::span<const Recipe> recipes, GraphProgram* graph = nullptr);
    const gpu::Pipeline& get(const Recipe& recipe, GraphProgram* graph = nullptr);
    const gpu::Pipeline& compute(const std::string& name, const std::string& defines = "",
                                 GraphProgram* graph = nullptr) {
        return get({name, defines}, graph);
    }

    /// How many were not ready when they were asked for.
    std::uint64_t compiled() const { return compiled_; }

private:
    FuturePipeline& entry_for(const Recipe& recipe, GraphProgram* graph);

    gpu::Device& device_;
    std::map<std::string, FuturePipeline> pipelines_;
    std::uint64_t compiled_ = 0;
};

} // namespace fold::render
