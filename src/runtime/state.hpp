#pragma once

#include "audio/one_shots.hpp"
#include "runtime/paces.hpp"

#include <foldspace/navigation/agents.hpp>
#include <foldspace/runtime/world.hpp>
#include <foldspace/ui/signs.hpp>

#include <chrono>

namespace fold {

struct World::State {
    Scene& scene;
    Level* level = nullptr;
    WorldDef def;
    double start_time = 0;

    CollisionWorld collision;
    Physics physics;
    Agents agents;
    Signs signs;
    Paces paces;
    OneShots one_shots;
    std::vector<System> systems;
    std::vector<PhysicsEvent> events;
    std::vector<Error> messages;
    std::chrono::steady_clock::time_point last_poll;

    Player player;
    ObjectId player_object;
    std::optional<Character> character;
    ObjectId space_owner; ///< Of the character's space, whose slot another space could take over.
    Pose shown_feet; ///< Where the `Player` object was last put. An edit that moves it from there moves the character.
    dmat4 last_transition{1};
    MovingEye eye;
    dmat4 centre_from_eye{1}; ///< Between their spaces.

    // world.cpp

    void take_in_files();
    /// Moves the bodies and the character to where edits have put their objects.
    void take_edits();
    Result<> move_bodies_and_agents(double seconds);
    /// How fast the agent, the player or the body that an object is, or is a part of, is going. Nothing for any other.
    std::optional<double> speed_of(ObjectId object) const;
    void steer_blends();

    // player.cpp

    /// Chooses the start, and puts the character there if there is to be one.
    void spawn();
    void follow_player_object();
    void move_player(double seconds, const CharacterInput& input);
    /// Brings the eye and the `Player` object to the character. Without the map of its crossings, the eye has jumped.
    void show_player(const std::optional<dmat4>& end_from_start);
};

} // namespace fold
