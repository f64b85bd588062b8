#include "render/lighting/beam_lists.hpp"

#include "render/common/morton.hpp"

#include <algorithm>
#include <bit>

namespace fold::render {
namespace {

constexpr std::size_t beams_in_a_group = 32;
/// Beams that reach further are grouped apart, since one would make a group's ball hold everything.
constexpr float far_range = 1e9F;
constexpr std::uint64_t far_place = std::uint64_t{1} << 63;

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
void BeamLists::add_groups(std::span<Unseated> own, shader::Zone& zone) {
    Bounds bounds;
    for (const Unseated& one : own) {
        bounds.add(dvec3(one.beam.position));
        zone.tests += 1 + one.beam.blocker_count;
    }
    for (Unseated& one : own)
        one.place = one.beam.range > far_range ? far_place : morton_code(one.beam.position, bounds);
    std::ranges::sort(own, {}, [](const Unseated& one) { return std::pair(one.place, one.arrival); });
    zone.first_group = static_cast<uint>(groups_.records.size());
    if (!own.empty()) seat(own);
    zone.group_count = static_cast<uint>(groups_.records.size()) - zone.first_group;
}

/// Splits the beams where the curve that orders them makes its longest jump, until each part is a group.
void BeamLists::seat(std::span<const Unseated> sorted) {
    const std::uint64_t parting = std::bit_floor(sorted.front().place ^ sorted.back().place);
    if (sorted.size() > beams_in_a_group || parting == far_place) {
        const auto is_before = [&](const Unseated& one) { return (one.place & parting) == 0; };
        const std::size_t before =
            parting == 0 ? sorted.size() / 2 : std::ranges::partition_point(sorted, is_before) - sorted.begin();
        seat(sorted.first(before));
        seat(sorted.subspan(before));
        return;
    }
    const auto group = static_cast<uint>(groups_.records.size());
    groups_.records.push_back(
        {.first_beam = static_cast<uint>(beams_.records.size()), .count = static_cast<uint>(sorted.size())});
    for (const Unseated& next : sorted) {
        seats_[next.arrival].beam = static_cast<uint>(beams_.records.size());
        seats_[next.arrival].group = group;
        beams_.records.push_back(next.beam);
    }
    fit_ball(group);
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
