#pragma once

#include "runtime/shared_scene.hpp"

#include <deque>
#include <unordered_set>

namespace fold {

/// A client's bodies, agents and other players. They are shown a little in the past, between two sightings.
class Replicas {
public:
    /// Hides every body and agent until it is sighted.
    Replicas(Scene& scene, const SharedScene& shared, const Player& player);
    Replicas(const Replicas&) = delete;
    Replicas& operator=(const Replicas&) = delete;
    /// Leaves the scene as it was found.
    ~Replicas();

    /// Keeps the clock in step with the server's. Call it for each snapshot.
    void note_time(double server_time);
    void add(const network::Sightings& sightings);
    void remove(const network::Departures& departures);
    /// After a server's edits: takes in new bodies and agents, and hides again those that are not sighted.
    void follow_edits();
    /// Moves the clock on, and poses everything.
    void show(double seconds);

    std::map<std::uint32_t, ObjectId> players() const;

private:
    struct Sample {
        double time = 0;
        network::Sighting sighting;
    };

    struct Track {
        ObjectId object; ///< None until it is shown.
        std::deque<Sample> samples;
        double departs = infinity;
    };

    ObjectId appear(network::Name name);
    void disappear(network::Name name, ObjectId object);
    void pose(const Track& track, const Topology& topology);

    Scene& scene_;
    const SharedScene& shared_;
    Player player_;
    std::unordered_set<ObjectId> managed_;
    std::map<network::Name, Track> tracks_;
    double clock_ = -infinity;
    double newest_ = -infinity;
};

} // namespace fold
