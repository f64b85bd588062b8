#pragma once

#include "render/rays/groups.hpp"

namespace fold::render {

/// The openings as leaves of their spaces' trees. Each keeps its index for as long as its portal is paired.
class RayOpenings {
public:
    RayOpenings(Forest& forest, RayGroups& groups) : forest_(forest), groups_(groups) {}

    /// Returns whether any opening has come, gone, or changed where it leads or whom it admits.
    bool update(const Topology& topology);
    uint index_of(const Opening& opening) const { return kept_.at(opening.portal).index; }
    std::uint64_t flush(const Recording& recording, std::uint64_t& sent) { return table_.flush(recording, sent); }

private:
    struct Kept {
        uint index = 0;
        shader::RayOpening record{};
    };

    Forest& forest_;
    RayGroups& groups_;
    std::unordered_map<ObjectId, Kept> kept_;
    Table<shader::RayOpening> table_;
};

} // namespace fold::render
