#include "render/lighting/beam_lists.hpp"

#include "render/common/morton.hpp"

#include <algorithm>

namespace fold::render {
namespace {

constexpr std::size_t beams_in_a_group = 32;
/// Beams that reach further are grouped apart, since one would make a group's ball hold everything.
constexpr float far_range = 1e9F;

} // namespace

template <class Record>
void BeamLists::Mirrored<Record>::write(std::size_t first, std::span<const Record> values) {
    std::ranges::copy(values, records.data() + first);
    mark(first, first + values.size());
}

template <class Record>
void BeamLists::Mirrored<Record>::mark(std::size_t first, std::size_t end) {
    if (first == end) return;
    first_unsent = end_of_unsent == 0 ? first : std::min(first_unsent, first);
    end_of_unsent = std::max(end_of_unsent, end);
}

template <class Record>
std::uint64_t BeamLists::Mirrored<Record>::send(const Recording& recording) {
    const std::uint64_t address = store.make_room(recording, records.size() * sizeof(Record));
    const std::size_t end = std::min(end_of_unsent, records.size());
    const std::size_t first = std::min(first_unsent, end);
    const auto unsent = std::span(records).subspan(first, end - first);
    recording.commands.upload_bytes(store.buffer(), first * sizeof(Record), std::as_bytes(unsent));
    first_unsent = end_of_unsent = 0;
    return address;
}

shader::Beam BeamLists::offset_by(shader::Beam beam, const Firsts& firsts) {
    beam.first_gate += firsts.gate;
    beam.first_stretch += firsts.stretch;
    return beam;
}

void BeamLists::build(std::span<Emitter* const> lights, std::span<shader::Zone> zones) {
    firsts_.assign(1, {});
    seats_.clear();
    beams_.records.clear();
    groups_.records.clear();
    std::vector<shader::Gate>& gates = gates_.records;
    std::vector<shader::Projection>& stretches = stretches_.records;
    gates.clear();
    stretches.clear();

    std::vector<std::vector<Unseated>> of_zone(zones.size());
    for (const Emitter* light : lights) {
        const Arrivals& arrivals = light->arrivals;
        for (const auto& [zone, beam] : arrivals.by_zone) {
            of_zone[zone].push_back({offset_by(beam, firsts_.back()), static_cast<uint>(seats_.size())});
            seats_.push_back({.zone = zone});
        }
        gates.insert(gates.end(), arrivals.tables.gates.begin(), arrivals.tables.gates.end());
        stretches.insert(stretches.end(), arrivals.tables.stretches.begin(), arrivals.tables.stretches.end());
        firsts_.push_back(
            {static_cast<uint>(seats_.size()), static_cast<uint>(gates.size()), static_cast<uint>(stretches.size())});
    }
    for (std::size_t zone = 0; zone < zones.size(); ++zone) add_groups(of_zone[zone], zones[zone]);
    beams_.mark(0, beams_.records.size());
    gates_.mark(0, gates.size());
    stretches_.mark(0, stretches.size());
}

/// Orders a zone's beams so that neighbours share a group.
void BeamLists::add_groups(std::span<const Unseated> own, shader::Zone& zone) {
    Bounds bounds;
    for (const Unseated& one : own) {
        bounds.add(dvec3(one.beam.position));
        zone.tests += 1 + one.beam.blocker_count;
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
        order.push_back({own[index].beam.range <= far_range, morton_code(own[index].beam.position, bounds), index});
    std::sort(order.begin(), order.end());

    zone.first_group = static_cast<uint>(groups_.records.size());
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
        const auto group = static_cast<uint>(groups_.records.size());
        const auto first_beam = static_cast<uint>(beams_.records.size());
        const std::size_t limit = std::min(first + beams_in_a_group, order.size());
        for (; end < limit && order[end].is_local == order[first].is_local; ++end) {
            const Unseated& next = own[order[end].index];
            seats_[next.arrival].beam = static_cast<uint>(beams_.records.size());
            seats_[next.arrival].group = group;
            beams_.records.push_back(next.beam);
        }
        groups_.records.push_back({.first_beam = first_beam, .count = static_cast<uint>(end - first)});
        fit_ball(group);
        ++zone.group_count;
    }
}

void BeamLists::fit_ball(uint group) {
    shader::BeamGroup& record = groups_.records[group];
    const auto members = std::span(beams_.records).subspan(record.first_beam, record.count);
    Bounds positions;
    for (const shader::Beam& beam : members) positions.add(dvec3(beam.position));
    const vec3 centre(positions.centre());
    float radius = 0;
    for (const shader::Beam& beam : members)
        radius = std::max(radius, glm::distance(centre, beam.position) + beam.range);
    record.ball = vec4(centre, radius);
    groups_.mark(group, group + 1);
}

bool BeamLists::replace(std::size_t light, const Arrivals& arrivals) {
    const Firsts& firsts = firsts_[light];
    const Firsts& ends = firsts_[light + 1];
    const auto seats = std::span(seats_).subspan(firsts.arrival, ends.arrival - firsts.arrival);
    const auto is_for_zone = [](const auto& arrival, const Seat& seat) { return arrival.first == seat.zone; };
    if (!std::equal(arrivals.by_zone.begin(), arrivals.by_zone.end(), seats.begin(), seats.end(), is_for_zone) ||
        arrivals.tables.gates.size() != ends.gate - firsts.gate ||
        arrivals.tables.stretches.size() != ends.stretch - firsts.stretch)
        return false;

    gates_.write(firsts.gate, arrivals.tables.gates);
    stretches_.write(firsts.stretch, arrivals.tables.stretches);
    for (std::size_t index = 0; index < seats.size(); ++index) {
        const shader::Beam beam = offset_by(arrivals.by_zone[index].second, firsts);
        beams_.write(seats[index].beam, std::span(&beam, 1));
        fit_ball(seats[index].group);
    }
    return true;
}

void BeamLists::send(const Recording& recording, shader::LightTables& tables) {
    tables.beam_groups = groups_.send(recording);
    tables.beams = beams_.send(recording);
    tables.gates = gates_.send(recording);
    tables.stretches = stretches_.send(recording);
}

} // namespace fold::render
