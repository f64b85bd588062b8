#pragma once

#include "render/rays/waves.hpp"

namespace fold::render {

/// The light that falls on surfaces, in a hash table of cells. A cell belongs to a space or a rigid frame, so every
/// view shares it. Rays end in cells, and a cell that a ray has ended in sends rays of its own, one bounce a frame.
class LightCache {
public:
    explicit LightCache(const Recording& recording);

    void begin_frame() { ++now_; }
    shader::CachePorts ports(Pass& pass) const { return {pass.output(keys_), pass.output(cells_), capacity_, now_}; }

    /// An update of up to `budget` cells, whose rays are those from `first_ray` on.
    struct Round {
        uint budget = 0;
        uint first_ray = 0;
        bool is_warming = false; ///< Every cell takes part, and keeps nothing of its past.
    };
    /// It finishes the waves, with whatever other rays have been started.
    void update(const Recording& recording, Waves& waves, const Round& round);

private:
    uint capacity_;
    gpu::Buffer keys_;
    gpu::Buffer cells_;
    uint now_ = 1;
    uint turn_ = 0;
};

} // namespace fold::render
