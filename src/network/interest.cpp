#include "network/interest.hpp"

#include <algorithm>

namespace fold::network {
namespace {

constexpr int repeats = 3;
constexpr std::uint32_t refresh_snapshots = 20;
constexpr std::size_t max_sightings_per_snapshot = 16 * max_sightings;
/// When more has changed than a snapshot holds, a thing this many metres away waits twice as long as one at hand.
constexpr double patience_distance = 10;

} // namespace

std::vector<Message> Interest::report(const Census& census, const Vicinity& vicinity, Name own) {
    for (auto& [name, told] : told_) {
        ++told.missed;
        ++told.waited;
    }
    std::vector<std::pair<double, const Sighting*>> due;
    for (const SpaceId space : vicinity.spaces()) {
        const auto here = census.by_space.find(space);
        if (here == census.by_space.end()) continue;
        for (const Census::Entry& entry : here->second) {
            const double distance = vicinity.distance_to({entry.position, space});
            if (distance == infinity || entry.sighting.name == own) continue;
            Told& told = told_[entry.sighting.name];
            if (told.sighting != entry.sighting || told.missed > 1) told.repeats = 0;
            told.missed = 0;
            if (told.repeats < repeats || told.waited >= refresh_snapshots)
                due.emplace_back((told.waited + 1) / (patience_distance + distance), &entry.sighting);
        }
    }
    std::stable_sort(due.begin(), due.end(),
                     [](const auto& left, const auto& right) { return left.first > right.first; });
    due.resize(std::min(due.size(), max_sightings_per_snapshot));

    std::vector<Message> messages;
    for (std::size_t index = 0; index < due.size(); ++index) {
        const Sighting& sighting = *due[index].second;
        if (index % max_sightings == 0) messages.emplace_back(Sightings{census.time});
        std::get<Sightings>(messages.back()).sightings.push_back(sighting);
        Told& told = told_[sighting.name];
        told = {sighting, std::min(told.repeats + 1, repeats)};
    }
    std::size_t departed = 0;
    for (const auto& [name, told] : told_) {
        if (told.missed == 0) continue;
        if (departed++ % max_departures == 0) messages.emplace_back(Departures{census.time});
        std::get<Departures>(messages.back()).names.push_back(name);
    }
    std::erase_if(told_, [](const auto& entry) { return entry.second.missed >= repeats; });
    return messages;
}

} // namespace fold::network
