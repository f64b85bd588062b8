#pragma once

#include "render/rays/forest.hpp"

#include <foldspace/scene/scene.hpp>

namespace fold::render {

/// The trees that instances go in: one for each space, and in it one for each group. A group is what a rigid frame has
/// within one cube of a kilometre, so that floats suffice inside it. Moving the frame moves its groups, and nothing in
/// them.
class RayGroups {
public:
    explicit RayGroups(Forest& forest) : forest_(forest) {}

    uint root_of(SpaceId space);

    /// The group for something that stands there, which has one more member.
    uint join(FrameSlot frame, const dvec3& position);
    void leave(uint group);
    uint root_of(uint group) const { return groups_[group].root; }
    /// Its origin, in its rigid frame.
    const dvec3& pivot_of(uint group) const { return groups_[group].pivot; }

    /// Puts each group where its frame stands now. Their trees must have been settled.
    void place(const Scene& scene);
    std::uint64_t flush(const Recording& recording, std::uint64_t& sent) { return table_.flush(recording, sent); }

private:
    using Key = std::tuple<FrameSlot, double, double, double>;
    struct Group {
        FrameSlot frame = 0;
        dvec3 pivot{0};
        uint root = none;
        uint members = 0;
        ObjectId owner;
        std::uint64_t pose_version = 0;
        SpaceId space;
        Bounds bounds;
    };

    Forest& forest_;
    std::vector<uint> space_roots_;
    std::map<Key, uint> by_key_;
    std::vector<Group> groups_;
    Table<shader::RayGroup> table_;
};

} // namespace fold::render
