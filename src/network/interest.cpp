#include "network/interest.hpp"

#include <algorithm>

namespace fold::network {
namespace {

constexpr int repeats = 3;
constexpr std::uint32_t refresh_snapshots = 20;
/// What has waited this long goes before all else, so that the client does not forget it.
constexpr auto overdue_snapshots = static_cast<std::uint32_t>(forget_seconds / 2 / snapshot_seconds);
/// When more has changed than a snapshot holds, a thing this many metres away waits twice as long as one at hand.
constexpr double patience_distance = 10;

/// Packets of sightings in one snapshot.
constexpr std::size_t least_packets_a_player = 2;
constexpr std::size_t most_packets_a_player = 16;
constexpr std::size_t packets_for_all_players = 2048;

struct Neighbour {
    Name name = no_name;
    double distance = 0;
    const Census::Entry* entry = nullptr;
};

/// In the order of their names.
std::vector<Neighbour> neighbours_in(const Census& census, const Vicinity& vicinity, Name own) {
    std::vector<Neighbour> found;
    for (const SpaceId space : vicinity.spaces()) {
        const auto here = census.by_space.find(space);
        if (here == census.by_space.end()) continue;
        const std::span<const Vicinity::Arrival> arrivals = vicinity.arrivals_in(space);
        for (const Census::Entry& entry : here->second) {
            const double distance = vicinity.distance_by(arrivals, entry.position);
            if (distance < infinity && entry.sighting.name != own)
                found.push_back({entry.sighting.name, distance, &entry});
        }
    }
    const auto by_name = [](const Neighbour& left, const Neighbour& right) { return left.name < right.name; };
    if (!std::is_sorted(found.begin(), found.end(), by_name)) std::sort(found.begin(), found.end(), by_name);
    return found;
}

double urgency_of(std::uint32_t waited, double distance) {
    if (waited >= overdue_snapshots) return waited;
    return (waited + 1) / (patience_distance + distance);
}

} // namespace

void Census::add(const Sighting& sighting, const Place& centre) {
    static_assert(sizeof sighting == 72, "The digest must read no padding.");
    const std::string_view bytes(reinterpret_cast<const char*>(&sighting), sizeof sighting);
    by_space[centre.space].push_back({sighting, centre.position, std::hash<std::string_view>{}(bytes)});
}

std::size_t sightings_a_snapshot(std::size_t players) {
    const std::size_t share = packets_for_all_players / std::max<std::size_t>(players, 1);
    return max_sightings * std::clamp(share, least_packets_a_player, most_packets_a_player);
}

std::vector<Interest::Due> Interest::review(const Census& census, const Vicinity& vicinity, Name own) {
    const std::vector<Neighbour> neighbours = neighbours_in(census, vicinity, own);
    std::vector<Told> before;
    before.swap(told_);
    told_.reserve(std::max(before.size(), neighbours.size()));
    auto old = before.begin();
    const auto note_absent_before = [&](Name name) {
        for (; old != before.end() && old->name < name; ++old) {
            ++old->missed;
            ++old->waited;
            if (old->missed <= repeats) told_.push_back(*old);
        }
    };

    std::vector<Due> due;
    due.reserve(neighbours.size());
    for (const Neighbour& neighbour : neighbours) {
        note_absent_before(neighbour.name);
        Told told{.name = neighbour.name};
        if (old != before.end() && old->name == neighbour.name) {
            told = *old++;
            ++told.waited;
        }
        if (told.digest != neighbour.entry->digest || told.missed > 0) told.repeats = 0;
        told.missed = 0;
        if (told.repeats < repeats || told.waited >= refresh_snapshots)
            due.push_back({urgency_of(told.waited, neighbour.distance), neighbour.entry, told_.size()});
        told_.push_back(told);
    }
    note_absent_before(no_name);
    return due;
}

std::vector<Message> Interest::report(const Census& census, const Vicinity& vicinity, Name own, std::size_t most) {
    std::vector<Due> due = review(census, vicinity, own);
    if (due.size() > most) {
        const auto more_urgent = [](const Due& left, const Due& right) { return left.urgency > right.urgency; };
        std::nth_element(due.begin(), due.begin() + static_cast<std::ptrdiff_t>(most), due.end(), more_urgent);
        due.resize(most);
    }

    std::vector<Message> messages;
    for (std::size_t index = 0; index < due.size(); ++index) {
        const Census::Entry& entry = *due[index].entry;
        if (index % max_sightings == 0) messages.emplace_back(Sightings{census.time});
        std::get<Sightings>(messages.back()).sightings.push_back(entry.sighting);
        Told& told = told_[due[index].told];
        told = {.name = told.name, .repeats = std::min(told.repeats + 1, repeats), .digest = entry.digest};
    }
    std::size_t departed = 0;
    for (const Told& told : told_) {
        if (told.missed == 0) continue;
        if (departed++ % max_departures == 0) messages.emplace_back(Departures{census.time});
        std::get<Departures>(messages.back()).names.push_back(told.name);
    }
    return messages;
}

} // namespace fold::network
