#include "render/splats/splats.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace fold::render {
namespace {

using shader::PassBuffers;

/// In the order of their lists: sprites, segments, regions and entries.
constexpr std::array<uint, 4> most_splat_records{1 << 23, 1 << 22, 1 << 23, 1 << 25};
constexpr std::array<uint, 4> least_splat_records{1 << 10, 1 << 10, 1 << 15, 1 << 18};
static_assert(shader::list_segments == shader::list_sprites + 1 &&
              shader::list_splat_regions == shader::list_sprites + 2 &&
              shader::list_splat_entries == shader::list_sprites + 3);
static_assert(sizeof(shader::Sprite) == 100 && sizeof(shader::Segment) == 120 && sizeof(shader::SplatEntry) == 16);

constexpr uint reviews_of_a_peak = 512;
/// Each pass of the sort makes runs of the next length.
constexpr std::array<uint, 5> run_lengths{0, 1, 16, 256, 1U << 31};

} // namespace

void SplatRoom::prepare(Lists& lists, std::size_t particles, std::size_t knots) {
    const std::array<std::size_t, 4> foreseen{particles, knots, 0, 2 * (particles + knots)};
    for (uint index = 0; index < capacities_.size(); ++index) {
        const std::size_t with_room_to_grow = std::size_t{peaks_[index]} * 3 / 2;
        const std::size_t wanted = std::bit_ceil(std::max(foreseen[index], with_room_to_grow));
        capacities_[index] =
            static_cast<uint>(std::clamp<std::size_t>(wanted, least_splat_records[index], most_splat_records[index]));
        lists.start_of(shader::list_sprites + index).capacity = capacities_[index];
    }
}

bool SplatRoom::review(std::span<const shader::List> finished, std::vector<std::string>& warnings) {
    const bool fades = ++reviews_ % reviews_of_a_peak == 0;
    bool fitted = true;
    bool at_limit = false;
    for (uint index = 0; index < peaks_.size(); ++index) {
        const shader::List& list = finished[shader::list_sprites + index];
        peaks_[index] = std::max(fades ? peaks_[index] / 2 : peaks_[index], list.count);
        if (list.count <= list.capacity) continue;
        at_limit |= list.capacity == most_splat_records[index];
        fitted &= list.capacity == most_splat_records[index];
    }
    if (at_limit)
        warnings.emplace_back("Particles and lines cover the picture too many times over, and some are missing. Use "
                              "fewer or smaller ones, or lower the depth.");
    return fitted;
}

Binning::Binning(const Recording& recording, const Lists& lists, const SplatRoom& room,
                 std::span<const shader::Projection> views, std::vector<PassBuffer> pyramids)
    : recording_(recording), lists_(lists), pyramids_(std::move(pyramids)) {
    const auto list_buffer = [&](Slot slot, uint list, std::size_t record_bytes) {
        return recording.scratch_buffer(slot, room.capacity(list) * record_bytes);
    };
    const std::size_t tiles = std::size_t{recording.viewport.tiles.x} * recording.viewport.tiles.y;
    splats_ = {list_buffer(&PassBuffers::sprites, shader::list_sprites, sizeof(shader::Sprite)),
               list_buffer(&PassBuffers::segments, shader::list_segments, sizeof(shader::Segment)),
               list_buffer(&PassBuffers::splat_entries, shader::list_splat_entries, sizeof(shader::SplatEntry)),
               recording.filled_buffer(&PassBuffers::splat_tiles, tiles * sizeof(uvec2), 0)};
    regions_ = list_buffer(nullptr, shader::list_splat_regions, sizeof(shader::SplatRegion)).buffer;

    for (const shader::Projection& view : views)
        if (view.space != none) space_count_ = std::max(space_count_, view.space + 1);
    // Each space counts its views, takes the end of its list, and steps back to the start as the list is filled.
    std::vector<uint> table(space_count_ + 1, 0);
    for (const shader::Projection& view : views)
        if (view.space != none) most_views_ = std::max(most_views_, ++table[view.space]);
    std::inclusive_scan(table.begin(), table.end(), table.begin(), std::plus(), space_count_ + 1);
    table.resize(table.back());
    for (uint index = 0; index < views.size(); ++index)
        if (views[index].space != none) table[--table[views[index].space]] = index;
    constexpr std::size_t least_words = 1024;
    views_ =
        recording.scratch.buffer(recording.commands, std::bit_ceil(std::max(table.size(), least_words)) * sizeof(uint));
    recording.commands.upload_bytes(views_, 0, std::as_bytes(std::span(table)));
}

shader::SplatTargets Binning::targets_for(Pass& pass) const {
    pass.reads(pyramids_).writes(splats_.buffers(), lists_.counters);
    return {pass.output(regions_), pass.input(views_), space_count_, most_views_};
}

Splats Binning::finish() && {
    Programs& programs = recording_.programs;
    Pass spread(recording_);
    const shader::SpreadPush regions{targets_for(spread).regions};
    lists_.run(spread, shader::list_splat_regions, programs.compute("splats/spread.comp"), regions);

    recording_.commands.mark("splat order");
    const uvec2 tiles = recording_.viewport.tiles;
    Pass(recording_)
        .writes(splats_.tiles, lists_.counters)
        .run(programs.compute("splats/allot.comp"), {}, shader::groups_for(std::size_t{tiles.x} * tiles.y));
    gpu::Buffer sorted = recording_.scratch.buffer(recording_.commands, splats_.entries.buffer.size());
    for (std::size_t stage = 0; stage + 1 < run_lengths.size(); ++stage) {
        Pass pass = Pass(recording_).reads(splats_.buffers());
        const shader::SortPush push{pass.output(sorted), run_lengths[stage], run_lengths[stage + 1]};
        lists_.run(pass, shader::list_splat_entries, programs.compute("splats/sort.comp"), push);
        std::swap(sorted, splats_.entries.buffer);
    }
    return std::move(splats_);
}

void light_splats(const Recording& recording, const Lists& lists, const Splats& splats, const ShadowPages& pages,
                  bool domes, const Signal& bounced, bool again) {
    if (!splats.any_lit) return;
    recording.commands.mark("splat light");
    const gpu::Pipeline& pipeline =
        recording.programs.compute("splats/light.comp", std::string(pages ? "SHADOWS " : "") + (domes ? "DOMES" : ""));
    for (const uint list : {shader::list_sprites, shader::list_segments}) {
        Pass pass = Pass(recording).reads(pages.atlas).writes(splats.sprites, splats.segments, pages.table);
        lists.run(pass, list, pipeline,
                  shader::SplatLightPush{bounced.as_input_of(pass), list == shader::list_segments ? 1U : 0U,
                                         again ? 1U : 0U, pages.texel});
    }
}

} // namespace fold::render
