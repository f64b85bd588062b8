#pragma once

#include "render/lighting/emitters.hpp"
#include "render/rays/openings.hpp"

#include <set>

namespace fold::render {

/// Every light's beams, by the space that each reaches, whether or not a view shows it. A light that changes has only
/// the spaces that it reaches listed again.
class RayBeams {
public:
    /// Returns whether any has changed.
    bool update(const Scene& scene, const Changes& changes, const RayOpenings& openings, int light_depth);
    void flush(const Recording& recording, const Scene& scene, shader::RayTables& tables, std::uint64_t& sent);

private:
    using LightKey = std::pair<ObjectId, int>;
    struct InSpace {
        std::map<LightKey, std::vector<shader::RayBeam>> beams;
        uvec2 beam_range{0};
        uvec2 group_range{0};
    };

    void forget(const LightKey& light);
    void trace(Emitter& emitter, const RayOpenings& openings);
    void list_space(SpaceId space);

    Emitters emitters_;
    std::shared_ptr<const Topology> topology_;
    int light_depth_ = -1;
    std::map<LightKey, std::set<SpaceId>> reached_;
    std::map<SpaceId, InSpace> spaces_;
    std::set<SpaceId> outdated_;
    Table<shader::RayBeam> beams_;
    Table<shader::BeamGroup> groups_;
    Table<uvec2> ranges_;
};

} // namespace fold::render
