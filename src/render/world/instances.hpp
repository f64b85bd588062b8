#pragma once

#include "render/common/lists.hpp"
#include "render/common/tables.hpp"

#include <foldspace/core/ids.hpp>

#include <set>

namespace fold::render {

/// Every instance, and the chunks that gather neighbours in one rigid frame for a view to cull together.
class Instances {
public:
    /// Starts an update. While `loading`, what is added is taken to be scenery.
    void advance(uint stamp, bool loading) {
        stamp_ = stamp;
        loading_ = loading;
    }
    uint allocate(std::size_t count);
    /// Fills an allocated index. `position` is where it roughly is, in any coordinates that its rigid frame's others
    /// share.
    void add(uint index, const shader::Instance& instance, uint rigid_frame, SpaceId space, const dvec3& position);
    void free(uint first, std::size_t count);
    const shader::Instance& at(uint index) const { return members_[index].record; }
    void set_cut(uint index, uint cut);
    void set_owner(uint index, uint owner);
    /// Has the instance refitted, and its shadows drawn again.
    void touch(uint index);
    /// The same for every instance with one of these materials.
    void touch_users(const std::set<uint>& materials);

    /// Sorts what was added into chunks. `free` and `touch` take only instances that have been through it.
    void gather();
    /// Lists the casters that were freed. The recording must have the tables from before `flush`.
    void vacate(const Recording& recording, const Lists& lists);
    void flush(const Recording& recording, shader::SceneTables& tables, uint space_count, std::uint64_t& sent);
    /// Brings the chunks' bounds up to date, and lists the casters that were added, moved or touched.
    void refit(const Recording& recording, const Lists& lists, bool rows_moved, bool rigid_frames_moved);

    /// The most chunks in one space.
    uint largest_space() const { return largest_space_; }

private:
    struct Member {
        shader::Instance record{};
        uint place = 0; ///< In its chunk.
    };
    struct Added {
        std::uint64_t home; ///< The rigid frame, and the space in its top half.
        std::uint64_t order;
        dvec3 position;
        uint index;
    };
    struct SpaceChunks {
        std::vector<uint> chunks;
        uvec2 range{0};
        bool changed = false;
    };

    uint chunk_with_room(std::uint64_t home, bool fresh);
    void set_member(uint place, uint index);
    void touch_chunk(uint chunk);
    void close(uint chunk);

    std::vector<Member> members_;
    std::vector<Added> added_;
    std::vector<uint> freed_;
    std::vector<shader::Chunk> chunks_;
    std::vector<uint> chunk_members_;
    std::vector<uint> place_in_space_;
    std::vector<uint> changed_chunks_;
    std::unordered_map<std::uint64_t, std::vector<uint>> with_room_;
    std::vector<SpaceChunks> spaces_;
    uint largest_space_ = 0;
    bool spaces_changed_ = false;
    bool chunks_changed_ = false;
    bool loading_ = true;
    uint stamp_ = 0;

    Table<shader::Instance> table_;
    Table<shader::Chunk> chunk_table_;
    Table<uint> member_table_;
    Table<uvec2> space_table_;
    Table<uint> space_chunk_table_;
    Store balls_;
    Store bounds_;
    Store dirty_;
};

} // namespace fold::render
