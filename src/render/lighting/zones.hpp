#pragma once

#include "render/lighting/beam_lists.hpp"
#include "render/lighting/beam_records.hpp"
#include "render/views/sights.hpp"

#include <tuple>
#include <utility>

namespace fold::render {

/// Metres above the eye at which a ray that hits nothing leaves the fog. Fog with no top would hide every sky.
inline float fog_ceiling_of(const Environment& environment) {
    constexpr float under_a_sky = 100;
    return environment.sky ? under_a_sky : 1e30F;
}

inline bool is_lit(const Fog& fog) {
    return fog.lit && fog.density > 0;
}

/// The environment and the beams of each part of a space that some view looks from. When a light or an
/// opening changes, only the lights that it bears on are worked out again.
class Zones {
public:
    void update(const Scene& scene, const Changes& changes);
    /// Returns each view's zone.
    std::vector<ZoneOfView> upload(const Recording& recording, const ViewTree& tree, int light_depth);

    const Environment& environment(SpaceId space) { return environments_[space]; }
    std::span<const Emitter> emitters_in(SpaceId space) { return emitters_.in(space); }

    /// As of the last upload. The outlooks and the domes are not filled in.
    const shader::LightTables& tables() const { return tables_; }
    std::size_t beam_count() const { return beams_.beam_count(); }
    /// How many lights had their beams worked out since the last call.
    std::uint64_t take_updated() { return std::exchange(updated_, 0); }
    bool any_shadows() const { return beams_.any_shadows(); }
    bool any_fog() const { return any_fog_; }
    /// In any space, seen or not.
    bool any_lit_fog() const { return any_lit_fog_; }
    bool any_lit_fog_in_view() const { return any_lit_fog_in_view_; }
    bool over_budget() const { return over_budget_; }

private:
    using Key = std::tuple<SpaceId, double, double, double>; ///< A space and an anchor.

    struct Kept {
        uint index = 0;
        std::uint64_t seen = 0; ///< The last instant at which a view looked from it.
    };

    void rebuild(const Recording& recording);
    /// Returns false if the lists must be built anew.
    bool replace_moved(const Recording& recording);
    std::vector<SpaceId> spaces_in_reach() const;
    /// Brings its arrivals up to date, with at most `budget` that have crossed an opening.
    void trace(Emitter& emitter, std::size_t budget);

    Emitters emitters_;
    std::shared_ptr<const Topology> topology_;
    std::unordered_map<SpaceId, Environment> environments_;
    std::uint64_t spaces_version_ = 0;
    std::map<Key, Kept> zones_;
    std::uint64_t instant_ = 0;
    std::vector<Key> built_for_; ///< The zones of the last rebuild.
    std::unordered_map<SpaceId, std::vector<ZoneOfView>> zones_by_space_;
    std::uint64_t zones_version_ = 0;
    std::vector<Emitter*> listed_; ///< The lights of the last rebuild. They hold while the listing is the same.
    std::uint64_t listing_ = 0;
    int replacements_ = 0;
    std::uint64_t updated_ = 0;
    int light_depth_ = 0;
    bool stale_ = true;
    bool moved_ = false; ///< Some light or opening has changed, perhaps only in its pose.
    bool any_fog_ = false;
    bool any_lit_fog_ = false;
    bool any_lit_fog_in_view_ = false;
    bool over_budget_ = false;
    shader::LightTables tables_{};
    Store zone_store_;
    BeamLists beams_;
};

} // namespace fold::render
