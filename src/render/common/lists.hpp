#pragma once

#include "render/common/pass.hpp"

namespace fold::render {

constexpr uint phase_list(uint phase, uint list) {
    return shader::list_phases + phase * shader::phase_lists + list;
}

inline std::size_t finish_bytes(const Recording& recording) {
    return sizeof(uint) *
           (recording.option(shader::option_plain) ? shader::exact_finish_words : shader::compact_finish_words);
}

/// The lists that the GPU fills: their counters, and the room behind them. The room follows what frames really need.
class Lists {
public:
    Lists();

    /// Starts a frame's counters at zero, and makes the room that earlier frames have asked for.
    void begin(const Recording& recording, uint programs);
    /// Makes room for the fragments, with their surfaces and finishes. The recording must have the viewport.
    void fit_fragments(const Recording& recording);
    /// Changes a counter's starting state. It must come before `begin`.
    shader::List& start_of(uint list) { return starts_[list]; }

    /// As the next `begin` will have it.
    uint fragment_capacity() const { return rooms_.back().capacity; }

    /// Runs a pass with as many groups as a list asks for. Any pass that does so may also add to the lists.
    void run(Pass& pass, uint list, const gpu::Pipeline& pipeline, gpu::Push push = {}) const;
    /// The same, without waiting for the run before. See `Pass::run_indirect_beside`.
    void run_beside(const Pass& pass, uint list, const gpu::Pipeline& pipeline, gpu::Push push) const;
    /// The pass that has begun drawing must name `counters`.
    void draw(const Recording& recording, uint list, const gpu::Pipeline& pipeline, gpu::Push push) const;

    /// Learns from a finished frame's counters. Returns false if it ran out of room, and so lacks geometry.
    /// A `live` frame is shown even so, and its lists grow sooner and further.
    bool review(std::span<const shader::List> finished, bool live);

    PassBuffer counters{&shader::PassBuffers::lists};
    PassBuffer disturbances{&shader::PassBuffers::disturbances};
    PassBuffer chunks{&shader::PassBuffers::visible_chunks};
    PassBuffer occurrences{&shader::PassBuffers::occurrences};
    PassBuffer candidates{&shader::PassBuffers::candidates};
    PassBuffer items{&shader::PassBuffers::items};
    PassBuffer work{&shader::PassBuffers::work};
    PassBuffer large_triangles{&shader::PassBuffers::large_triangles};
    PassBuffer regions{&shader::PassBuffers::regions};
    PassBuffer masked_triangles{&shader::PassBuffers::masked_triangles};
    PassBuffer blended_triangles{&shader::PassBuffers::blended_triangles};
    PassBuffer fragments{&shader::PassBuffers::fragments};
    PassBuffer blended_surfaces{&shader::PassBuffers::blended_surfaces};
    PassBuffer blended_finishes{&shader::PassBuffers::blended_finishes};
    PassBuffer coatings{&shader::PassBuffers::coatings};

private:
    struct Room {
        const char* what;
        std::vector<uint> lists; ///< They take turns in it.
        std::size_t record_bytes;
        PassBuffer Lists::*records;
        uint least;
        uint most;
        uint capacity = 0;
        uint recent_peak = 0;
    };

    std::vector<Room> rooms_; ///< The last is the fragments'.
    std::vector<shader::List> starts_;
    uint reviews_ = 0;
};

} // namespace fold::render
