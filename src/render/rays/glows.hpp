#pragma once

#include "render/rays/openings.hpp"

namespace fold::render {

/// The instances that glow, for rays to be aimed at: those of a space, and those one opening away.
class Glows {
public:
    /// A power of zero takes it off the list.
    void set(uint instance, SpaceId space, float power);
    /// The openings or the spaces have changed.
    void outdate() { is_outdated_ = true; }
    void flush(const Recording& recording, const Scene& scene, const RayOpenings& openings, shader::RayTables& tables,
               std::uint64_t& sent);

private:
    std::map<uint, std::pair<SpaceId, float>> by_instance_;
    bool is_outdated_ = true;
    Store choices_;
    Store spaces_;
};

} // namespace fold::render
