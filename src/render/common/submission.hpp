#pragma once

#include "render/common/recording.hpp"

#include <cassert>
#include <utility>

namespace fold::render {

/// A frame's commands, and what reviewing it needs once the GPU is done.
struct Submission {
    explicit Submission(gpu::Device& device) : commands(device) {}

    /// `recording` must have recorded into `commands`.
    void start(const Recording& recording) {
        assert(&recording.commands == &commands);
        recording.submit();
        constants = recording.constants;
        pending = true;
    }

    /// Waits for the GPU. Returns false if there was nothing to wait for, and so is nothing to review.
    bool finish() {
        if (!std::exchange(pending, false)) return false;
        commands.wait();
        return true;
    }

    gpu::Commands commands;
    gpu::Buffer results;
    shader::Constants constants{};
    bool pending = false;
};

} // namespace fold::render
