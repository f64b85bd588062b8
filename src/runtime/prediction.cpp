#include "runtime/prediction.hpp"

#include <cassert>

namespace fold {
namespace {

constexpr std::size_t max_unanswered = 240;
constexpr std::size_t resent_inputs = 8;
/// A larger correction is shown at once. A smaller one is eased in.
constexpr double longest_eased = 1.5;
constexpr double easing_seconds = 0.1;
/// Easing never takes the character through an opening, only this share of the way there.
constexpr double short_of_an_opening = 0.99;

/// Steps a character by `seconds` that end at `time`.
Route step(World& world, Character& character, const CharacterInput& input, double seconds, double time) {
    world.scene().set_time(time);
    return step_character(character, world.player(), input, seconds, world.collision(), world.player_object()).route;
}

network::Moment moment_of(const Character& character) {
    return {.transform = {.position = character.centre.position},
            .space = character.centre.space,
            .crossings = character.crossings};
}

std::optional<dmat4> passage(World& world, const Character& from, const Character& to) {
    return network::passage_between(world.collision().topology(), moment_of(from), moment_of(to));
}

} // namespace

void Prediction::correct(World& world, const Character& character, double time, std::uint32_t last_input) {
    while (!unanswered_.empty() && next_input_ - unanswered_.size() <= last_input) unanswered_.pop_front();
    Character replayed = character;
    for (const network::Input& input : unanswered_) {
        time += network::tick_seconds;
        step(world, replayed, from_wire(input), network::tick_seconds, time);
    }

    if (const auto now_from_before = predicted_ ? passage(world, *predicted_, replayed) : std::nullopt) {
        // A server that had to wait for an input has moved the time on, and with it whatever carries the player.
        const dvec3 before = predicted_->centre.position + predicted_->carried * (time - time_);
        const dvec3 error = transform_point(*now_from_before, before) - replayed.centre.position;
        corrected_ += glm::length(error);
        error_ = transform_vector(*now_from_before, error_) + error;
        if (glm::length(error_) > longest_eased * replayed.scale) error_ = dvec3(0);
    } else {
        error_ = dvec3(0);
    }
    predicted_ = replayed;
    time_ = time;
}

std::optional<network::Inputs> Prediction::advance(World& world, double seconds, const CharacterInput& input) {
    assert(predicted_);
    gathered_ = {.move = input.move,
                 .look_degrees = gathered_.look_degrees + input.look_degrees,
                 .run = input.run,
                 .jump = gathered_.jump || input.jump,
                 .crouch = input.crouch};
    std::size_t taken = 0;
    for (unspent_ += seconds; unspent_ > network::tick_seconds - 1e-9; unspent_ -= network::tick_seconds) {
        ++taken;
        time_ += network::tick_seconds;
        unanswered_.push_back(to_wire(gathered_));
        ++next_input_;
        gathered_ = {.move = input.move, .run = input.run, .jump = input.jump, .crouch = input.crouch};
        const Route route = step(world, *predicted_, from_wire(unanswered_.back()), network::tick_seconds, time_);
        error_ = transform_vector(route.end_from_start, error_);
    }
    while (unanswered_.size() > max_unanswered) unanswered_.pop_front();
    if (taken == 0) return std::nullopt;
    gathered_.jump = false;
    const auto count =
        static_cast<std::uint32_t>(std::min({taken + resent_inputs, unanswered_.size(), network::max_inputs}));
    return network::Inputs{next_input_ - count, {unanswered_.end() - count, unanswered_.end()}};
}

void Prediction::show(World& world, double seconds) {
    assert(predicted_);
    Character shown = *predicted_;
    const double part = std::max(unspent_, 0.0);
    const Route route = step(world, shown, from_wire(to_wire(gathered_)), part, time_ + part);
    error_ *= std::exp(-seconds / easing_seconds);
    const Ray eased{shown.centre, transform_vector(route.end_from_start, error_)};
    const auto crossing = world.collision().topology().first_crossing(eased, 0, 1, Traveller::body);
    shown.centre = eased.at(crossing ? short_of_an_opening * crossing->t : 1);
    world.place_character(shown, shown_ ? passage(world, *shown_, shown) : std::nullopt);
    shown_ = shown;
}

} // namespace fold
