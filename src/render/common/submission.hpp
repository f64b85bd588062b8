#pragma once

#include "render/common/recording.hpp"

#include <utility>

namespace fold::render {

/// What reviewing one viewport's passes needs, once the GPU is done with them.
struct Receipt {
    gpu::Buffer counters; ///< On the host.
    uint page_count = 0;
    float shadow_texel = 0;
    uint counted_views = 0;
    bool capture = false;
};

/// A frame's commands, and a receipt for each of its viewports.
struct Submission {
    explicit Submission(gpu::Device& device) : commands(device) {}

    void start() {
        commands.submit();
        pending = true;
    }

    /// Waits for the GPU. Returns false if there was nothing to wait for, and so is nothing to review.
    bool finish() {
        if (!std::exchange(pending, false)) return false;
        commands.wait();
        return true;
    }

    gpu::Commands commands;
    std::vector<Receipt> receipts{1};
    bool pending = false;
};

} // namespace fold::render
