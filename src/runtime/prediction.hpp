#pragma once

#include "runtime/shared_scene.hpp"

#include <foldspace/runtime/world.hpp>

#include <deque>

namespace fold {

/// A client's own character, run ahead of the server with the inputs that the server has not yet answered.
class Prediction {
public:
    /// Starts again from the server's character, and steps it through the inputs after `last_input`.
    void correct(World& world, const Character& character, double time, std::uint32_t last_input);
    /// Takes the ticks that a frame covers, and returns what to send if there were any.
    std::optional<network::Inputs> advance(World& world, double seconds, const CharacterInput& input);
    /// Puts the scene's time and the world's character where they are between two ticks.
    void show(World& world, double seconds);

    double corrected_distance() const { return corrected_; }

private:
    std::optional<Character> predicted_;
    double time_ = 0;
    std::deque<network::Input> unanswered_;
    std::uint32_t next_input_ = 1;

    CharacterInput gathered_; ///< Since the last tick.
    double unspent_ = 0;

    std::optional<Character> shown_;
    dvec3 error_{0}; ///< What is left to show of the corrections, in the predicted character's space.
    double corrected_ = 0;
};

} // namespace fold
