#include "render/common/lists.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fold::render {
namespace {

/// Past this many moving casters, every shadow page is drawn again.
constexpr uint max_disturbances = 32768;
constexpr uint frames_before_shrinking = 512;
/// Shares of a list's capacity.
constexpr double nearly_full = 0.8;
constexpr double nearly_empty = 0.125;
constexpr double shrinkage = 0.5;
/// A list that grows gets this many times what the frame needed.
constexpr double growth = 1.5;
constexpr shader::List empty_list{.groups_y = 1, .groups_z = 1, .instance_count = 1};

uint in_whole_groups(double count) {
    return shader::groups_for(static_cast<std::size_t>(count)) * shader::group_size;
}

std::vector<uint> in_each_phase(uint list) {
    return {phase_list(shader::early_phase, list), phase_list(shader::late_phase, list),
            phase_list(shader::shadow_phase, list)};
}

} // namespace

Lists::Lists()
    : rooms_{{"occurrences",
              {shader::list_occurrences},
              sizeof(shader::Occurrence),
              &shader::Constants::occurrences,
              1 << 14,
              1 << 23},
             {"clusters", {shader::list_items}, sizeof(uvec2), &shader::Constants::items, 1 << 16, 1 << 25},
             {"chunks", in_each_phase(shader::phase_chunks), sizeof(uvec2), &shader::Constants::visible_chunks, 1 << 16,
              1 << 26},
             {"clusters", in_each_phase(shader::phase_candidates), sizeof(uvec2), &shader::Constants::candidates,
              1 << 17, 1 << 27},
             {"clusters", in_each_phase(shader::phase_work), sizeof(uint), &shader::Constants::work, 1 << 16, 1 << 25},
             {"triangles", in_each_phase(shader::phase_large), sizeof(shader::Triangle),
              &shader::Constants::large_triangles, 1 << 16, 1 << 25},
             {"regions of triangles", in_each_phase(shader::phase_regions), sizeof(shader::Region),
              &shader::Constants::regions, 1 << 18, 1 << 27},
             {"masked triangles", in_each_phase(shader::phase_masked), sizeof(shader::Triangle),
              &shader::Constants::masked_triangles, 1 << 12, 1 << 25},
             {"blended triangles",
              {shader::list_blended},
              sizeof(shader::Triangle),
              &shader::Constants::blended_triangles,
              1 << 12,
              1 << 25},
             {"blended fragments",
              {shader::list_fragments},
              sizeof(shader::Fragment),
              &shader::Constants::fragments,
              1 << 14,
              1 << 25}},
      starts_(shader::list_programs, empty_list) {
    for (Room& room : rooms_) room.capacity = room.least;
    starts_[shader::list_disturbances].capacity = max_disturbances;
    starts_[shader::list_dirty_chunks].capacity = none;
}

void Lists::begin(const Recording& recording, uint programs) {
    for (Room& room : rooms_) {
        if (room.buffer.size() != room.capacity * room.record_bytes)
            room.buffer = gpu::Buffer(recording.device(), room.capacity * room.record_bytes);
        recording.constants.*room.address = room.buffer.address();
        for (const uint list : room.lists) starts_[list].capacity = room.capacity;
    }
    starts_.resize(shader::list_programs + programs, empty_list);
    recording.constants.lists = counters_.assign(recording, starts_);
    recording.constants.disturbances =
        disturbances_.make_room(recording, max_disturbances * sizeof(shader::Disturbance));
}

void Lists::dispatch(const Recording& recording, uint list, const gpu::Pipeline& pipeline, gpu::Push push) const {
    recording.commands.dispatch_indirect(pipeline, push, counters(), list * sizeof(shader::List));
    recording.commands.barrier();
}

void Lists::draw(const Recording& recording, uint list, const gpu::Pipeline& pipeline, gpu::Push push) const {
    recording.commands.draw_indirect(pipeline, push, counters(),
                                     list * sizeof(shader::List) + offsetof(shader::List, vertex_count));
}

bool Lists::review(std::span<const shader::List> counters) {
    const bool may_shrink = ++reviews_ % frames_before_shrinking == 0;
    bool complete = true;
    for (Room& room : rooms_) {
        std::uint64_t needed = 0;
        for (const uint list : room.lists) {
            needed = std::max<std::uint64_t>(needed, counters[list].count);
            complete = complete && counters[list].count <= counters[list].capacity;
        }
        if (needed > room.most)
            throw Failure("frame-too-large",
                          fmt::format("The frame needs {} {}, and the limit is {}. Lower the depth or the "
                                      "picture's size, or simplify what is in view.",
                                      needed, room.what, room.most));
        room.recent_peak = std::max(room.recent_peak, static_cast<uint>(needed));
        const auto used = static_cast<double>(needed);
        if (used > nearly_full * room.capacity) room.capacity = std::min(in_whole_groups(used * growth), room.most);
        if (!may_shrink) continue;
        if (room.recent_peak < nearly_empty * room.capacity)
            room.capacity = std::max(in_whole_groups(room.capacity * shrinkage), room.least);
        room.recent_peak = 0;
    }
    return complete;
}

} // namespace fold::render
