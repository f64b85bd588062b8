#include "render/world/instances.hpp"

#include "render/common/changed.hpp"
#include "render/common/morton.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace fold::render {
namespace {

using shader::group_size;

std::uint64_t home_of(uint rigid_frame, uint space) {
    return std::uint64_t{space} << 32 | rigid_frame;
}

} // namespace

uint Instances::allocate(std::size_t count) {
    const uint first = table_.ranges.allocate(count);
    members_.resize(table_.ranges.end());
    return first;
}

void Instances::add(uint index, const shader::Instance& instance, uint rigid_frame, SpaceId space,
                    const dvec3& position) {
    members_[index].record = instance;
    members_[index].record.chunk = none;
    members_[index].record.stamp = stamp_;
    added_.push_back({.home = home_of(rigid_frame, space.slot), .position = position, .index = index});
}

void Instances::free(uint first, std::size_t count) {
    for (uint index = first; index < first + count; ++index) {
        const uint chunk = members_[index].record.chunk;
        assert(chunk != none);
        shader::Chunk& record = chunks_[chunk];
        if (record.count == group_size) with_room_[home_of(record.rigid_frame, record.space)].push_back(chunk);
        const uint last = chunk_members_[chunk * group_size + --record.count];
        const uint hole = chunk * group_size + members_[index].place;
        members_[last].place = members_[index].place;
        set_member(hole, last);
        changed_chunks_.push_back(chunk);
        if (record.count == 0) close(chunk);
        freed_.push_back(index);
    }
    table_.ranges.free(first, count);
}

void Instances::set_member(uint place, uint index) {
    chunk_members_[place] = index;
    member_table_.set(place, index);
}

void Instances::close(uint chunk) {
    const shader::Chunk& record = chunks_[chunk];
    const auto open = with_room_.find(home_of(record.rigid_frame, record.space));
    open->second.erase(std::find(open->second.rbegin(), open->second.rend(), chunk).base() - 1);
    if (open->second.empty()) with_room_.erase(open);
    SpaceChunks& space = spaces_[record.space];
    place_in_space_[space.chunks.back()] = place_in_space_[chunk];
    space.chunks[place_in_space_[chunk]] = space.chunks.back();
    space.chunks.pop_back();
    space.changed = spaces_changed_ = true;
    chunk_table_.ranges.free(chunk, 1);
}

void Instances::set_cut(uint index, uint cut) {
    members_[index].record.cut = cut;
    touch(index);
}

void Instances::set_owner(uint index, uint owner) {
    shader::Instance& record = members_[index].record;
    assert(record.chunk != none);
    if (changed(record.owner, owner)) table_.set(index, record);
    shader::Chunk& chunk = chunks_[record.chunk];
    if (owner != none && changed(chunk.has_owned, 1U)) chunk_table_.set(record.chunk, chunk);
}

void Instances::touch(uint index) {
    shader::Instance& record = members_[index].record;
    assert(record.chunk != none);
    record.stamp = stamp_;
    table_.set(index, record);
    touch_chunk(record.chunk);
}

void Instances::touch_chunk(uint chunk) {
    chunks_[chunk].stamp = stamp_;
    chunk_table_.set(chunk, chunks_[chunk]);
    chunks_changed_ = true;
}

void Instances::touch_users(const std::set<uint>& materials) {
    if (materials.empty()) return;
    for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk)
        for (const uint index : std::span(chunk_members_).subspan(chunk * group_size, chunks_[chunk].count))
            if (materials.contains(members_[index].record.material)) touch(index);
}

uint Instances::chunk_with_room(std::uint64_t home, bool fresh) {
    std::vector<uint>& open = with_room_[home];
    if (!open.empty() && !fresh) return open.back();
    const uint chunk = chunk_table_.ranges.allocate(1);
    chunks_.resize(chunk_table_.ranges.end());
    place_in_space_.resize(chunks_.size());
    chunk_members_.resize(chunks_.size() * group_size);
    chunks_[chunk] = {
        .rigid_frame = static_cast<uint>(home), .space = static_cast<uint>(home >> 32), .opened_stamp = stamp_};
    if (spaces_.size() <= chunks_[chunk].space) spaces_.resize(chunks_[chunk].space + 1);
    SpaceChunks& space = spaces_[chunks_[chunk].space];
    place_in_space_[chunk] = static_cast<uint>(space.chunks.size());
    space.chunks.push_back(chunk);
    space.changed = spaces_changed_ = true;
    return open.emplace_back(chunk);
}

void Instances::gather() {
    std::unordered_map<std::uint64_t, std::pair<Bounds, std::size_t>> batches;
    for (const Added& added : added_) {
        auto& [bounds, count] = batches[added.home];
        bounds.add(added.position);
        ++count;
    }
    for (Added& added : added_) added.order = morton_code(added.position, batches[added.home].first);
    std::sort(added_.begin(), added_.end(), [](const Added& a, const Added& b) {
        return std::tie(a.home, a.order, a.index) < std::tie(b.home, b.order, b.index);
    });
    uint chunk = none;
    for (std::size_t position = 0; position < added_.size(); ++position) {
        const Added& added = added_[position];
        if (position == 0 || added.home != added_[position - 1].home || chunks_[chunk].count == group_size) {
            // A large batch gets chunks of its own, rather than the holes in chunks that lie elsewhere.
            chunk = chunk_with_room(added.home, batches[added.home].second >= group_size);
            changed_chunks_.push_back(chunk);
        }
        Member& member = members_[added.index];
        member.record.chunk = chunk;
        // What comes alone has been spawned, and seldom stays where it is.
        member.record.born_restless = !loading_ && batches[added.home].second < group_size ? 1 : 0;
        member.place = chunks_[chunk].count++;
        table_.set(added.index, member.record);
        const uint place = chunk * group_size + member.place;
        set_member(place, added.index);
        if (chunks_[chunk].count == group_size) with_room_[added.home].pop_back();
    }
    added_ = {};
    added_.shrink_to_fit();
    for (const uint touched : changed_chunks_) touch_chunk(touched);
    changed_chunks_.clear();
}

void Instances::vacate(const Recording& recording, const Lists& lists) {
    if (freed_.empty()) return;
    const std::vector<uint> freed = std::exchange(freed_, {});
    const shader::VacatePush push{recording.stage(freed), static_cast<uint>(freed.size())};
    Pass pass = Pass(recording).changes_tables().writes(lists.counters, lists.disturbances);
    pass.run(recording.programs.compute("world/vacate.comp"), push,
             std::min(shader::groups_for(freed.size()), shader::max_groups));
}

void Instances::flush(const Recording& recording, shader::SceneTables& tables, uint space_count, std::uint64_t& sent) {
    // A space with no chunks keeps the zeros that a table starts with.
    if (spaces_.size() < space_count) spaces_.resize(space_count);
    if (space_table_.ranges.end() < spaces_.size())
        space_table_.ranges.allocate(spaces_.size() - space_table_.ranges.end());
    if (std::exchange(spaces_changed_, false)) {
        largest_space_ = 0;
        for (uint slot = 0; slot < spaces_.size(); ++slot) {
            SpaceChunks& space = spaces_[slot];
            largest_space_ = std::max(largest_space_, static_cast<uint>(space.chunks.size()));
            if (!std::exchange(space.changed, false)) continue;
            space_chunk_table_.ranges.free(space.range.x, space.range.y);
            space.range = {space_chunk_table_.add(space.chunks), space.chunks.size()};
            space_table_.set(slot, space.range);
        }
    }
    tables.instances = table_.flush(recording, sent);
    tables.chunks = chunk_table_.flush(recording, sent);
    tables.chunk_members = member_table_.flush(recording, sent);
    tables.spaces = space_table_.flush(recording, sent);
    tables.space_chunks = space_chunk_table_.flush(recording, sent);
    tables.instance_balls = balls_.grow(recording, members_.size() * sizeof(vec4));
    tables.chunk_bounds = bounds_.grow(recording, chunks_.size() * sizeof(shader::ChunkBounds));
    tables.dirty_chunks = dirty_.make_room(recording, chunks_.size() * sizeof(uint));
}

void Instances::refit(const Recording& recording, const Lists& lists, bool rows_moved, bool rigid_frames_moved) {
    const bool any_changed = std::exchange(chunks_changed_, false);
    if (chunks_.empty()) return;
    Pass pass = Pass(recording).changes_tables().writes(lists.counters, lists.disturbances);
    if (any_changed || rigid_frames_moved) {
        const auto count = static_cast<uint>(chunks_.size());
        pass.run(recording.programs.compute("world/survey.comp"), shader::SurveyPush{count}, shader::groups_for(count));
    }
    if (any_changed || rows_moved)
        lists.run(pass, shader::list_dirty_chunks, recording.programs.compute("world/refit.comp"));
}

} // namespace fold::render
