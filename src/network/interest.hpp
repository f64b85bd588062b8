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
        dvec3 position{0}; ///< In the space.
    };

    double time = 0;
    std::unordered_map<SpaceId, std::vector<Entry>> by_space;
};

/// Decides what one client is told: what is near it by way of openings, when that changes.
class Interest {
public:
    /// Call it once a snapshot. `own` is left out.
    std::vector<Message> report(const Census& census, const Vicinity& vicinity, Name own);

private:
    struct Told {
        std::optional<Sighting> sighting;
        int repeats = 0; ///< Nothing is acknowledged, so each state, and each departure, is sent several times.
        int missed = 0;  ///< Snapshots since it was last in the vicinity.
        std::uint32_t waited = 0;
    };

    std::unordered_map<Name, Told> told_;
};

} // namespace fold::network
