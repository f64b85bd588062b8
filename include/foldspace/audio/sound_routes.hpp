#pragma once

#include <foldspace/collision/collision_world.hpp>

namespace fold {

/// The straight part of a sound's route that lies in one space.
struct SoundStretch {
    Place from;
    dvec3 to{0};          ///< In the same space.
    double length = 0;    ///< In the listener's units.
    bool blocked = false; ///< Whether a fixed collider, or an opening that the route does not take, is in the way.
};

/// One way in which a sound reaches a listener.
struct SoundRoute {
    std::vector<ObjectId> portals;       ///< The openings entered, from the source to the listener.
    std::vector<SoundStretch> stretches; ///< In the same order, and one more.
    double distance = 0;                 ///< In the listener's units.
    dvec3 direction{0, 0, -1};           ///< Unit, in the listener's axes, toward where the sound arrives from.
    double gain = 1;                     ///< What distance, bends and walls leave of the amplitude.
    double high_gain = 1;                ///< What they leave at 5 kHz, relative to `gain`.
};

struct SoundQuery {
    double range = 50;      ///< No route is longer. The gain fades to nothing over the last fifth.
    std::size_t routes = 3; ///< How many are wanted.
    ObjectId source;        ///< It and its descendants do not muffle the sound.
};

/// The shortest routes from a source to a listener, shortest first. A route bends at an opening's rim.
/// The listener looks along −Z, and its units are metres times its pose's scale.
std::vector<SoundRoute> sound_routes(const CollisionWorld& world, const Place& source, const Pose& listener,
                                     const SoundQuery& query = {});

} // namespace fold
