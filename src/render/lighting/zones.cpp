#include "render/lighting/zones.hpp"

#include "render/common/changed.hpp"
#include "topology/moves.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {
namespace {

/// Within half of this from its anchor, a float is exact to 0.02 mm.
constexpr double zone_size = 512;
constexpr std::size_t spare_zones = 8;
/// Of beams that have crossed an opening, each counted once for every zone that it lights.
constexpr std::size_t beam_budget = 131072;
/// Lights that wander make their groups loose, so the lists are laid out anew after so many frames of that.
constexpr int most_replacements = 240;

} // namespace

void Zones::update(const Scene& scene, const Changes& changes) {
    ++instant_;
    moved_ |= emitters_.update(scene, !changes.rows.empty());
    const std::shared_ptr<const Topology> before = std::exchange(topology_, scene.topology());
    if (before && before != topology_ && emitters_.follow_openings(*before, *topology_))
        (Moves::connect(*before, *topology_) ? moved_ : stale_) = true;
    if (!changed(spaces_version_, scene.version<Space>()) && !changes.environments && !environments_.empty()) return;
    environments_.clear();
    zones_.clear();
    for (const SpaceId space : scene.spaces()) environments_[space] = scene.environment(space);
    any_lit_fog_ = std::ranges::any_of(environments_, [](const auto& entry) { return is_lit(entry.second.fog); });
    stale_ = true;
}

std::vector<ZoneOfView> Zones::upload(const Recording& recording, const ViewTree& tree, int light_depth) {
    if (changed(light_depth_, light_depth)) {
        emitters_.forget_beams();
        stale_ = true;
    }
    const std::size_t known = zones_.size();
    std::vector<std::pair<const Key, Kept>*> of_view;
    of_view.reserve(tree.views.size());
    for (const View& view : tree.views) {
        // Adding zero turns −0 into 0.
        const dvec3 anchor = glm::round(dvec3(view.space_from_eye[3]) / zone_size) * zone_size + 0.0;
        const Key key{view.space, anchor.x, anchor.y, anchor.z};
        const bool as_before = !of_view.empty() && of_view.back()->first == key;
        of_view.push_back(as_before ? of_view.back() : &*zones_.try_emplace(key).first);
        of_view.back()->second.seen = instant_;
    }
    const bool any_new = zones_.size() != known;
    // Zones that have left the view are kept for a while, so that looking to and fro rebuilds nothing. Those of the
    // last instant always are, since a viewport that is still to come may need them.
    const auto has_left = [this](const auto& zone) { return zone.second.seen + 1 < instant_; };
    const auto left = static_cast<std::size_t>(std::count_if(zones_.begin(), zones_.end(), has_left));
    const bool too_many = left > zones_.size() - left + spare_zones;
    if (std::exchange(moved_, false) && !stale_) stale_ = any_new || too_many || !replace_moved(recording);
    if (stale_ || too_many) std::erase_if(zones_, has_left);
    if (stale_ || too_many || any_new) rebuild(recording);

    const auto has_lit_fog = [this](const auto* zone) { return is_lit(environments_[std::get<0>(zone->first)].fog); };
    any_lit_fog_in_view_ = any_lit_fog_ && std::ranges::any_of(of_view, has_lit_fog);

    std::vector<ZoneOfView> zones;
    zones.reserve(of_view.size());
    for (const auto* entry : of_view) {
        const auto& [space, x, y, z] = entry->first;
        zones.push_back({entry->second.index, {x, y, z}});
    }
    return zones;
}

std::vector<SpaceId> Zones::spaces_in_reach() const {
    std::vector<bool> is_listed;
    std::vector<SpaceId> spaces;
    const auto add = [&](SpaceId space) {
        if (space.slot >= is_listed.size()) is_listed.resize(space.slot + 1);
        if (!is_listed[space.slot]) spaces.push_back(space);
        is_listed[space.slot] = true;
    };
    for (const auto& zone : zones_) add(std::get<0>(zone.first));
    std::size_t next = 0;
    for (int hop = 0; hop < light_depth_; ++hop) {
        for (const std::size_t end = spaces.size(); next < end; ++next) {
            for (const OpeningIndex exit : topology_->openings_in(spaces[next])) {
                const Opening& entry = topology_->exit_of(exit);
                if (entry.admits(Traveller::light)) add(entry.space);
            }
        }
    }
    return spaces;
}

void Zones::trace(Emitter& emitter, std::size_t budget) {
    if (emitter.beams.empty())
        emitter.cut_short =
            !build_beam_tree(*topology_, emitter.source, light_depth_, max_beams_of_one_light, emitter.beams);
    over_budget_ |= emitter.cut_short;
    Arrivals& arrivals = emitter.arrivals;
    if (arrivals.zones_version == zones_version_ && arrivals.routed <= budget) return;

    ++updated_;
    arrivals = {};
    for (uint beam = 0; beam < emitter.beams.size() && emitter.beams[beam].hops <= light_depth_; ++beam) {
        const auto lit = zones_by_space_.find(emitter.beams[beam].space);
        if (lit == zones_by_space_.end()) continue;
        const std::size_t routed = arrivals.routed + (beam == 0 ? 0 : lit->second.size());
        if (routed > budget) {
            over_budget_ = true;
            return;
        }
        arrivals.routed = routed;
        for (const ZoneOfView& zone : lit->second)
            arrivals.by_zone.emplace_back(zone.index,
                                          describe_beam(*topology_, emitter, beam, zone.anchor, arrivals.tables));
    }
    arrivals.zones_version = zones_version_;
}

void Zones::rebuild(const Recording& recording) {
    stale_ = any_fog_ = over_budget_ = false;
    std::vector<shader::Zone> records;
    std::vector<Key> keys;
    for (auto& [key, kept] : zones_) {
        const auto& [space, x, y, z] = key;
        const Environment& environment = environments_[space];
        kept.index = static_cast<uint>(records.size());
        keys.push_back(key);
        records.push_back({.anchor = {x, y, z},
                           .space = space.slot,
                           .background = environment.background,
                           .ambient = environment.ambient,
                           .fog_color = environment.fog.color,
                           .fog_density = static_cast<float>(environment.fog.density),
                           .fog_ceiling = fog_ceiling_of(environment)});
        any_fog_ |= environment.fog.density > 0;
    }

    if (changed(built_for_, keys)) {
        ++zones_version_;
        zones_by_space_.clear();
        for (uint index = 0; index < keys.size(); ++index) {
            const auto& [space, x, y, z] = keys[index];
            zones_by_space_[space].push_back({index, {x, y, z}});
        }
    }

    listed_.clear();
    std::size_t routed = 0;
    for (const SpaceId source_space : spaces_in_reach()) {
        for (Emitter& emitter : emitters_.in(source_space)) {
            trace(emitter, beam_budget - routed);
            routed += emitter.arrivals.routed;
            listed_.push_back(&emitter);
        }
    }
    listing_ = emitters_.listing();
    replacements_ = 0;
    beams_.build(listed_, records);
    tables_.zones = zone_store_.assign(recording, records);
    beams_.send(recording, tables_);
}

bool Zones::replace_moved(const Recording& recording) {
    if (over_budget_ || listing_ != emitters_.listing() || ++replacements_ > most_replacements) return false;
    for (std::size_t index = 0; index < listed_.size(); ++index) {
        Emitter& emitter = *listed_[index];
        if (emitter.arrivals.zones_version == zones_version_) continue;
        trace(emitter, beam_budget);
        if (over_budget_ || !beams_.replace(index, emitter.arrivals)) return false;
    }
    beams_.send(recording, tables_);
    return true;
}

} // namespace fold::render
