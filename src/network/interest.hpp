#pragma once

#include "network/protocol.hpp"
#include "topology/vicinity.hpp"

namespace fold::network {

/// A client forgets what it has not heard of for this long. What keeps still is repeated well within it.
inline constexpr double forget_seconds = 5;

/// Everything that moves, at one instant, by space.
struct Census {
    struct Entry {
        Sighting sighting;
        dvec3 position{0};      ///< In the space.
        std::size_t digest = 0; ///< Of the sighting, so that no client's record needs a copy of it.
    };

    double time = 0;
    std::unordered_map<SpaceId, std::vector<Entry>> by_space;

    void add(const Sighting& sighting, const Place& centre);
};

/// How many things one snapshot may hold on a server with so many players. In a crowd the work and the traffic would
/// otherwise grow with the square of their number.
std::size_t sightings_a_snapshot(std::size_t players);

/// Decides what one client is told: what is near it by way of openings, when that changes.
class Interest {
public:
    /// Call it once a snapshot. `own` is left out, and so is whatever is least urgent beyond `most` things.
    std::vector<Message> report(const Census& census, const Vicinity& vicinity, Name own, std::size_t most);

private:
    struct Told {
        Name name = no_name;
        int repeats = 0; ///< Nothing is acknowledged, so each state, and each departure, is sent several times.
        int missed = 0;  ///< Snapshots since it was last in the vicinity.
        std::uint32_t waited = 0; ///< Snapshots since it was last sent.
        std::size_t digest = 0;
    };

    struct Due {
        double urgency = 0;
        const Census::Entry* entry = nullptr;
        std::size_t told = 0;
    };

    /// Brings the record up to date with who is near, and lists those that the client should hear of.
    std::vector<Due> review(const Census& census, const Vicinity& vicinity, Name own);

    std::vector<Told> told_; ///< In the order of their names.
};

} // namespace fold::network
