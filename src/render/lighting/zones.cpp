#include "render/lighting/zones.hpp"

#include "render/common/changed.hpp"
#include "render/common/morton.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace fold::render {
namespace {

/// Within half of this from its anchor, a float is exact to 0.02 mm.
constexpr double zone_size = 512;
constexpr std::size_t spare_zones = 8;
constexpr std::size_t beams_in_a_group = 32;
/// Of beams that have crossed an opening, each counted once for every zone that it lights.
constexpr std::size_t beam_budget = 131072;
/// Beams that reach further are grouped apart, since one would make a group's ball hold everything.
constexpr float far_range = 1e9F;

void add_arrivals(const Arrivals& arrivals, std::vector<std::vector<shader::Beam>>& of_zone, BeamTables& tables) {
    for (const auto& [zone, own] : arrivals.by_zone) {
        shader::Beam& beam = of_zone[zone].emplace_back(own);
        beam.first_gate += static_cast<uint>(tables.gates.size());
        beam.first_stretch += static_cast<uint>(tables.stretches.size());
    }
    tables.gates.insert(tables.gates.end(), arrivals.tables.gates.begin(), arrivals.tables.gates.end());
    tables.stretches.insert(tables.stretches.end(), arrivals.tables.stretches.begin(), arrivals.tables.stretches.end());
}

/// Orders a zone's beams so that neighbours share a group, and adds them and their groups to the lists.
void add_groups(const std::vector<shader::Beam>& own, shader::Zone& zone, std::vector<shader::Beam>& beams,
                std::vector<shader::BeamGroup>& groups) {
    Bounds bounds;
    for (const shader::Beam& beam : own) {
        bounds.add(dvec3(beam.position));
        zone.tests += 1 + beam.blocker_count;
    }
    struct Ranked {
        bool is_local;
        std::uint64_t place;
        std::size_t index;
        auto operator<=>(const Ranked&) const = default;
    };
    std::vector<Ranked> order;
    order.reserve(own.size());
    for (std::size_t index = 0; index < own.size(); ++index)
        order.push_back({own[index].range <= far_range, morton_code(own[index].position, bounds), index});
    std::sort(order.begin(), order.end());

    zone.first_group = static_cast<uint>(groups.size());
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
        Bounds positions;
        shader::BeamGroup group{.first_beam = static_cast<uint>(beams.size())};
        const std::size_t limit = std::min(first + beams_in_a_group, order.size());
        for (; end < limit && order[end].is_local == order[first].is_local; ++end) {
            beams.push_back(own[order[end].index]);
            positions.add(dvec3(beams.back().position));
        }
        group.count = static_cast<uint>(end - first);
        group.ball = vec4(positions.centre(), 0);
        for (std::size_t index = group.first_beam; index < beams.size(); ++index)
            group.ball.w =
                std::max(group.ball.w, glm::distance(vec3(group.ball), beams[index].position) + beams[index].range);
        groups.push_back(group);
        ++zone.group_count;
    }
}

} // namespace

void Zones::update(const Scene& scene, const Changes& changes) {
    ++instant_;
    stale_ |= emitters_.update(scene, !changes.rows.empty());
    const std::shared_ptr<const Topology> before = std::exchange(topology_, scene.topology());
    if (before && before != topology_) stale_ |= emitters_.follow_openings(*before, *topology_);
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
    std::map<Key, uint> wanted;
    std::vector<const std::pair<const Key, uint>*> of_view;
    for (const View& view : tree.views) {
        // Adding zero turns −0 into 0.
        const dvec3 anchor = glm::round(dvec3(view.space_from_eye[3]) / zone_size) * zone_size + 0.0;
        const Key key{view.space, anchor.x, anchor.y, anchor.z};
        of_view.push_back(!of_view.empty() && of_view.back()->first == key ? of_view.back()
                                                                           : &*wanted.try_emplace(key, none).first);
    }
    const std::size_t known = zones_.size();
    for (const auto& entry : wanted) zones_[entry.first].seen = instant_;
    const bool any_new = zones_.size() != known;
    // Zones that have left the view are kept for a while, so that looking to and fro rebuilds nothing. Those of the
    // last instant always are, since a viewport that is still to come may need them.
    const auto has_left = [this](const auto& zone) { return zone.second.seen + 1 < instant_; };
    const auto left = static_cast<std::size_t>(std::count_if(zones_.begin(), zones_.end(), has_left));
    const bool too_many = left > zones_.size() - left + spare_zones;
    if (stale_ || too_many) std::erase_if(zones_, has_left);
    if (stale_ || too_many || any_new) rebuild(recording);
    for (auto& [key, index] : wanted) index = zones_[key].index;

    const auto has_lit_fog = [this](const auto& zone) { return is_lit(environments_[std::get<0>(zone.first)].fog); };
    any_lit_fog_in_view_ = any_lit_fog_ && std::ranges::any_of(wanted, has_lit_fog);

    std::vector<ZoneOfView> zones;
    zones.reserve(of_view.size());
    for (const auto* entry : of_view) {
        const auto& [space, x, y, z] = entry->first;
        zones.push_back({entry->second, {x, y, z}});
    }
    return zones;
}

std::vector<SpaceId> Zones::spaces_in_reach() const {
    std::set<SpaceId> seen;
    std::vector<SpaceId> spaces;
    for (const auto& zone : zones_)
        if (seen.insert(std::get<0>(zone.first)).second) spaces.push_back(std::get<0>(zone.first));
    std::size_t next = 0;
    for (int hop = 0; hop < light_depth_; ++hop) {
        for (const std::size_t end = spaces.size(); next < end; ++next) {
            for (const OpeningIndex exit : topology_->openings_in(spaces[next])) {
                const Opening& entry = topology_->exit_of(exit);
                if (entry.admits(Traveller::light) && seen.insert(entry.space).second) spaces.push_back(entry.space);
            }
        }
    }
    return spaces;
}

void Zones::trace(Emitter& emitter, const ZonesBySpace& zones, std::size_t budget) {
    if (emitter.beams.empty())
        emitter.cut_short =
            !build_beam_tree(*topology_, emitter.source, light_depth_, max_beams_of_one_light, emitter.beams);
    over_budget_ |= emitter.cut_short;
    Arrivals& arrivals = emitter.arrivals;
    if (arrivals.zones_version == zones_version_ && arrivals.routed <= budget) return;

    ++updated_;
    arrivals = {};
    for (uint beam = 0; beam < emitter.beams.size() && emitter.beams[beam].hops <= light_depth_; ++beam) {
        const auto lit = zones.find(emitter.beams[beam].space);
        if (lit == zones.end()) continue;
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
    ZonesBySpace in_space;
    for (auto& [key, kept] : zones_) {
        const auto& [space, x, y, z] = key;
        const Environment& environment = environments_[space];
        kept.index = static_cast<uint>(records.size());
        keys.push_back(key);
        in_space[space].push_back({kept.index, {x, y, z}});
        records.push_back({.anchor = {x, y, z},
                           .space = space.slot,
                           .background = environment.background,
                           .ambient = environment.ambient,
                           .fog_color = environment.fog.color,
                           .fog_density = static_cast<float>(environment.fog.density),
                           .fog_ceiling = fog_ceiling_of(environment)});
        any_fog_ |= environment.fog.density > 0;
    }

    if (changed(built_for_, keys)) ++zones_version_;

    BeamTables tables;
    std::vector<std::vector<shader::Beam>> of_zone(records.size());
    std::size_t routed = 0;
    for (const SpaceId source_space : spaces_in_reach()) {
        for (Emitter& emitter : emitters_.in(source_space)) {
            trace(emitter, in_space, beam_budget - routed);
            routed += emitter.arrivals.routed;
            add_arrivals(emitter.arrivals, of_zone, tables);
        }
    }

    std::vector<shader::Beam> beams;
    std::vector<shader::BeamGroup> groups;
    for (std::size_t zone = 0; zone < records.size(); ++zone) add_groups(of_zone[zone], records[zone], beams, groups);
    beam_count_ = beams.size();
    any_shadows_ = !tables.stretches.empty();
    tables_.zones = zone_store_.assign(recording, records);
    tables_.beam_groups = group_store_.assign(recording, groups);
    tables_.beams = beam_store_.assign(recording, beams);
    tables_.gates = gate_store_.assign(recording, tables.gates);
    tables_.stretches = stretch_store_.assign(recording, tables.stretches);
}

} // namespace fold::render
