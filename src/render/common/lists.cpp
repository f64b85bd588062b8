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
constexpr double list_growth = 1.35;
/// The same for the lists of samples in a live frame. Glass that is walked up to fills a quarter more of each frame.
constexpr double samples_nearly_full = 0.45;
constexpr double samples_growth = 3.5;
/// And for its other lists, which are small.
constexpr double live_nearly_full = 0.5;
constexpr double live_growth = 2.5;
constexpr shader::List empty_list{.groups_y = 1, .groups_z = 1, .instance_count = 1};

uint in_whole_groups(double count) {
    return shader::groups_for(static_cast<std::size_t>(count)) * shader::group_size;
}

std::vector<uint> in_each_phase(uint list) {
    return {phase_list(shader::early_phase, list), phase_list(shader::late_phase, list),
            phase_list(shader::shadow_phase, list)};
}

void resize_records(const Recording& recording, PassBuffer& records, std::size_t bytes) {
    if (records.buffer.size() != bytes) records.buffer = gpu::Buffer(recording.device(), bytes);
}

} // namespace

Lists::Lists()
    : rooms_{{"occurrences",
              {shader::list_occurrences},
              sizeof(shader::Occurrence),
              &Lists::occurrences,
              1 << 14,
              1 << 23},
             {"clusters", {shader::list_items}, sizeof(uvec2), &Lists::items, 1 << 16, 1 << 25},
             {"chunks", in_each_phase(shader::phase_chunks), sizeof(uvec2), &Lists::chunks, 1 << 16, 1 << 26},
             {"clusters", in_each_phase(shader::phase_candidates), sizeof(uvec2), &Lists::candidates, 1 << 17, 1 << 27},
             {"clusters", in_each_phase(shader::phase_work), sizeof(uint), &Lists::work, 1 << 16, 1 << 25},
             {"triangles", in_each_phase(shader::phase_large), sizeof(shader::Triangle), &Lists::large_triangles,
              1 << 16, 1 << 25},
             {"regions of triangles", in_each_phase(shader::phase_regions), sizeof(shader::Region), &Lists::regions,
              1 << 17, 1 << 27},
             {"masked triangles", in_each_phase(shader::phase_masked), sizeof(shader::Triangle),
              &Lists::masked_triangles, 1 << 12, 1 << 25},
             {"layered samples", {shader::list_coatings}, sizeof(shader::Coating), &Lists::coatings, 1 << 15, 1 << 27},
             {"blended triangles",
              {shader::list_blended},
              sizeof(shader::Triangle),
              &Lists::blended_triangles,
              1 << 12,
              1 << 25},
             {"blended fragments",
              {shader::list_fragments},
              sizeof(shader::Fragment),
              &Lists::fragments,
              1 << 14,
              1 << 25}},
      starts_(shader::list_programs, empty_list) {
    for (Room& room : rooms_) room.capacity = room.least / 2;
    starts_[shader::list_disturbances].capacity = max_disturbances;
    starts_[shader::list_dirty_chunks].capacity = none;
}

void Lists::begin(const Recording& recording, uint programs) {
    for (const Room& room : rooms_) {
        if (room.records != &Lists::fragments)
            resize_records(recording, this->*room.records, room.capacity * room.record_bytes);
        for (const uint list : room.lists) starts_[list].capacity = room.capacity;
    }
    resize_records(recording, disturbances, max_disturbances * sizeof(shader::Disturbance));
    starts_.resize(shader::list_programs + programs, empty_list);
    resize_records(recording, counters, starts_.size() * sizeof(shader::List));
    recording.commands.upload_bytes(counters.buffer, 0, std::as_bytes(std::span(starts_)));
}

void Lists::fit_fragments(const Recording& recording) {
    const std::size_t count = fragment_capacity();
    const std::size_t finishes = count * finish_bytes(recording);
    const std::size_t surfaces = count * sizeof(shader::Surface);
    const std::size_t links = count * sizeof(shader::Fragment);
    if (fragments.buffer.size() == links && blended_finishes.buffer.size() == finishes) return;
    // They grow during play, and each allocation can cost a frame most of a millisecond.
    const gpu::Buffer all(recording.device(), finishes + surfaces + links);
    blended_finishes.buffer = all.slice(0, finishes);
    blended_surfaces.buffer = all.slice(finishes, surfaces);
    fragments.buffer = all.slice(finishes + surfaces, links);
}

void Lists::run(Pass& pass, uint list, const gpu::Pipeline& pipeline, gpu::Push push) const {
    pass.writes(counters).run_indirect(pipeline, push, counters.buffer, list * sizeof(shader::List));
}

void Lists::run_beside(const Pass& pass, uint list, const gpu::Pipeline& pipeline, gpu::Push push) const {
    pass.run_indirect_beside(pipeline, push, counters.buffer, list * sizeof(shader::List));
}

void Lists::draw(const Recording& recording, uint list, const gpu::Pipeline& pipeline, gpu::Push push) const {
    recording.commands.draw_indirect(pipeline, push, counters.buffer,
                                     list * sizeof(shader::List) + offsetof(shader::List, vertex_count));
}

bool Lists::review(std::span<const shader::List> finished, bool live) {
    const bool may_shrink = ++reviews_ % frames_before_shrinking == 0;
    bool complete = true;
    for (Room& room : rooms_) {
        std::uint64_t needed = 0;
        for (const uint list : room.lists) {
            needed = std::max<std::uint64_t>(needed, finished[list].count);
            complete = complete && finished[list].count <= finished[list].capacity;
        }
        if (needed > room.most)
            throw Failure("frame-too-large",
                          fmt::format("The frame needs {} {}, and the limit is {}. Lower the depth or the "
                                      "picture's size, or simplify what is in view.",
                                      needed, room.what, room.most));
        room.recent_peak = std::max(room.recent_peak, static_cast<uint>(needed));
        const auto used = static_cast<double>(needed);
        const bool of_samples = room.records == &Lists::fragments || room.records == &Lists::coatings;
        const double limit = !live ? nearly_full : of_samples ? samples_nearly_full : live_nearly_full;
        const double factor = !live ? list_growth : of_samples ? samples_growth : live_growth;
        if (used > limit * room.capacity) room.capacity = std::min(in_whole_groups(used * factor), room.most);
        // Any other frame is drawn again if it overflows, and so needs less to spare.
        const uint least = live ? room.least : room.least / 2;
        room.capacity = std::max(room.capacity, least);
        if (!may_shrink) continue;
        if (room.recent_peak < nearly_empty * room.capacity)
            room.capacity = std::max(in_whole_groups(room.capacity * shrinkage), least);
        room.recent_peak = 0;
    }
    return complete;
}

} // namespace fold::render
