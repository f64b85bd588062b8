#pragma once

#include "render/common/tables.hpp"

namespace fold::render {

constexpr uint phase_list(uint phase, uint list) {
    return shader::list_phases + phase * shader::phase_lists + list;
}

/// The lists that the GPU fills: their counters, and the room behind them. The room follows what frames really need.
class Lists {
public:
    Lists();

    /// Starts a frame's counters at zero, and makes the room that earlier frames have asked for.
    void begin(const Recording& recording, uint programs);
    /// Changes a counter's starting state. It must come before `begin`.
    shader::List& start_of(uint list) { return starts_[list]; }

    /// Runs a shader over a list, and orders what follows after it.
    void dispatch(const Recording& recording, uint list, const gpu::Pipeline& pipeline, gpu::Push push = {}) const;
    void draw(const Recording& recording, uint list, const gpu::Pipeline& pipeline, gpu::Push push = {}) const;
    const gpu::Buffer& counters() const { return counters_.buffer(); }

    /// Learns from a finished frame's counters. Returns false if it ran out of room, and so lacks geometry.
    bool review(std::span<const shader::List> counters);

private:
    struct Room {
        const char* what;
        std::vector<uint> lists; ///< They take turns in it.
        std::size_t record_bytes;
        std::uint64_t shader::Constants::*address;
        uint least;
        uint most;
        uint capacity = 0;
        uint recent_peak = 0;
        gpu::Buffer buffer;
    };

    std::vector<Room> rooms_;
    std::vector<shader::List> starts_;
    Store counters_;
    Store disturbances_;
    uint reviews_ = 0;
};

} // namespace fold::render
