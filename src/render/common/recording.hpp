#pragma once

#include "gpu/commands.hpp"
#include "render/common/layouts.hpp"
#include "render/common/programs.hpp"

namespace fold::render {

using shader::none;
using shader::uint;

/// What every pass records into. The shaders see the constants as they stand at the end, so a buffer whose address is
/// there may not be replaced once a shader of the same frame uses it.
struct Recording {
    gpu::Commands& commands;
    Programs& programs;
    shader::Constants& constants;

    gpu::Device& device() const { return commands.device(); }
    /// Whether one of the `shader::option_…` flags is set.
    bool option(uint flag) const { return (constants.options & flag) != 0; }

    /// Runs a shader with groups of 8 by 8 over a picture, and orders what follows after it.
    void run_over(uvec2 size, const gpu::Pipeline& pipeline, gpu::Push push = {}) const {
        commands.dispatch(pipeline, push, shader::groups_for(size.x, 8), shader::groups_for(size.y, 8));
        commands.barrier();
    }

    template <class T>
    std::uint64_t stage(const std::vector<T>& values) const {
        return commands.stage_bytes(std::as_bytes(std::span(values))).address;
    }

    void submit() const {
        static_assert(sizeof(constants) <= gpu::Commands::max_constants_bytes);
        commands.submit(std::as_bytes(std::span(&constants, 1)));
    }
};

} // namespace fold::render
