#include "render/rays/beams.hpp"

#include "render/common/changed.hpp"
#include "render/common/morton.hpp"
#include "render/lighting/beam_records.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {
namespace {

constexpr std::size_t ray_beams_in_a_group = 8;

shader::RayBeam describe_for_rays(const Topology& topology, const Emitter& emitter, const Beam& beam,
                                  const RayOpenings& openings) {
    const Shine shine = shine_of(emitter, beam);
    const dvec3 position = emitter.source.parallel ? dvec3(0) : dvec3(beam.space_from_source[3]);
    shader::RayBeam record{.position_hi = position,
                           .range = shine.range,
                           .position_lo = shader::low_part(position),
                           .cone_scale = shine.cone_scale,
                           .axis = dvec3(beam.space_from_source[2]) / beam.scale,
                           .cone_offset = shine.cone_offset,
                           .intensity = shine.intensity,
                           .flags = shine.flags,
                           .route = uvec4(none)};
    for (const Beam* step = &beam; step->hops > 0; step = &emitter.beams[step->parent])
        record.route[beam.hops - step->hops] = openings.index_of(topology.exit_of(step->entry));
    return record;
}

vec4 ball_round(std::span<const shader::RayBeam> beams) {
    Bounds positions;
    for (const shader::RayBeam& beam : beams) positions.add(dvec3(beam.position_hi));
    vec4 ball(positions.centre(), 0);
    for (const shader::RayBeam& beam : beams)
        ball.w = std::max(ball.w, glm::distance(vec3(ball), beam.position_hi) + beam.range);
    // It is tested with single floats.
    constexpr float rounding = 4e-7F;
    ball.w += rounding * glm::length(vec3(ball));
    return ball;
}

/// Many short lists are sent in one dispatch this way, where `Table::add` would copy each.
template <class T>
uint add_each(Table<T>& table, const std::vector<T>& records) {
    const uint first = table.ranges.allocate(records.size());
    for (uint index = 0; index < records.size(); ++index) table.set(first + index, records[index]);
    return first;
}

} // namespace

void RayBeams::forget(const LightKey& light) {
    const auto reached = reached_.extract(light);
    if (reached.empty()) return;
    for (const SpaceId space : reached.mapped()) {
        spaces_[space].beams.erase(light);
        outdated_.insert(space);
    }
}

void RayBeams::trace(Emitter& emitter, const RayOpenings& openings) {
    const LightKey light(emitter.object, emitter.node);
    forget(light);
    if (emitter.beams.empty())
        build_beam_tree(*topology_, emitter.source, light_depth_, max_beams_of_one_light, emitter.beams);
    for (const Beam& beam : emitter.beams) {
        if (beam.hops > light_depth_) break;
        spaces_[beam.space].beams[light].push_back(describe_for_rays(*topology_, emitter, beam, openings));
        reached_[light].insert(beam.space);
        outdated_.insert(beam.space);
    }
    emitter.arrivals.zones_version = 1;
}

bool RayBeams::update(const Scene& scene, const Changes& changes, const RayOpenings& openings, int light_depth) {
    bool any_changed = emitters_.update(scene, !changes.rows.empty());
    const std::shared_ptr<const Topology> before = std::exchange(topology_, scene.topology());
    if (before && before != topology_) any_changed |= emitters_.follow_openings(*before, *topology_);
    if (changed(light_depth_, light_depth)) {
        emitters_.forget_beams();
        any_changed = true;
    }
    if (!any_changed) return false;

    std::vector<LightKey> shining;
    for (Emitter& emitter : emitters_.all()) {
        if (emitter.arrivals.zones_version == 0) trace(emitter, openings);
        shining.emplace_back(emitter.object, emitter.node);
    }
    if (shining.size() == reached_.size()) return true;
    std::ranges::sort(shining);
    std::vector<LightKey> gone;
    for (const auto& entry : reached_)
        if (!std::ranges::binary_search(shining, entry.first)) gone.push_back(entry.first);
    for (const LightKey& light : gone) forget(light);
    return true;
}

void RayBeams::list_space(SpaceId space) {
    InSpace& own = spaces_[space];
    beams_.ranges.free(own.beam_range.x, own.beam_range.y);
    groups_.ranges.free(own.group_range.x, own.group_range.y);
    std::vector<shader::RayBeam> beams;
    for (const auto& entry : own.beams) beams.insert(beams.end(), entry.second.begin(), entry.second.end());
    Bounds positions;
    for (const shader::RayBeam& beam : beams) positions.add(dvec3(beam.position_hi));
    // Those with no range come last, since one would make its group's ball hold everything.
    std::ranges::stable_sort(beams, {}, [&](const shader::RayBeam& beam) {
        return std::pair(beam.range >= endless_range, morton_code(beam.position_hi, positions));
    });
    own.beam_range = {add_each(beams_, beams), beams.size()};

    std::vector<shader::BeamGroup> groups;
    for (std::size_t first = 0; first < beams.size(); first += ray_beams_in_a_group) {
        const auto members = std::span(beams).subspan(first, std::min(ray_beams_in_a_group, beams.size() - first));
        groups.push_back(
            {ball_round(members), own.beam_range.x + static_cast<uint>(first), static_cast<uint>(members.size())});
    }
    own.group_range = {add_each(groups_, groups), groups.size()};
    ranges_.set(space.slot, own.group_range);
    if (beams.empty()) spaces_.erase(space);
}

void RayBeams::flush(const Recording& recording, const Scene& scene, shader::RayTables& tables, std::uint64_t& sent) {
    for (const SpaceId space : std::exchange(outdated_, {})) list_space(space);
    // A space with no light keeps the zeros that a table starts with.
    if (ranges_.ranges.end() < scene.frame_count()) ranges_.ranges.allocate(scene.frame_count() - ranges_.ranges.end());
    tables.beams = beams_.flush(recording, sent);
    tables.beam_groups = groups_.flush(recording, sent);
    tables.space_beams = ranges_.flush(recording, sent);
}

} // namespace fold::render
