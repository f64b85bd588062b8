#pragma once

#include "render/lighting/beam_records.hpp"
#include "render/views/sights.hpp"

#include <tuple>

namespace fold::render {

/// The environment and the beams of each part of a space that some view looks from. They are kept until a light, an
/// opening or an environment changes, or a view looks from somewhere new.
class Zones {
public:
    void update(const Scene& scene, const Changes& changes);
    /// Returns each view's zone.
    std::vector<ZoneOfView> upload(const Recording& recording, const ViewTree& tree, int light_depth);

    const Environment& environment(SpaceId space) { return environments_[space]; }
    std::span<const Emitter> emitters_in(SpaceId space) { return emitters_.in(space); }

    /// As of the last upload. The outlooks and the domes are not filled in.
    const shader::LightTables& tables() const { return tables_; }
    std::size_t beam_count() const { return beam_count_; }
    bool any_shadows() const { return any_shadows_; }
    bool any_fog() const { return any_fog_; }
    bool over_budget() const { return over_budget_; }

private:
    using Key = std::tuple<SpaceId, double, double, double>; ///< A space and an anchor.

    void rebuild(const Recording& recording);
    std::vector<SpaceId> spaces_in_reach() const;
    void trace(Emitter& emitter);

    Emitters emitters_;
    std::shared_ptr<const Topology> topology_;
    std::unordered_map<SpaceId, Environment> environments_;
    std::uint64_t spaces_version_ = 0;
    std::map<Key, uint> zones_;
    int light_depth_ = 0;
    bool stale_ = true;
    std::size_t beam_count_ = 0;
    bool any_shadows_ = false;
    bool any_fog_ = false;
    bool over_budget_ = false;
    shader::LightTables tables_{};
    Store zone_store_;
    Store group_store_;
    Store beam_store_;
    Store gate_store_;
    Store stretch_store_;
};

} // namespace fold::render
