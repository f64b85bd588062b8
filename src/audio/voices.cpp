#include "audio/voices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fold {
namespace {

/// Long enough that a step in gain is no click, and short enough that turning the head has no lag.
constexpr double glide_seconds = 0.025;
/// A slow frame glides no further than this, so that a sound is not stopped before its fade has been mixed.
constexpr double longest_glide_step = 1.0 / 30;
/// A reverb falls by 60 dB in its decay time. It is turned off 90 dB down.
constexpr double decays_until_inaudible = 1.5;
/// How long a fading voice goes on feeding a reverb.
constexpr double fade_seconds = 10 * glide_seconds;
/// Decay times that differ by less than this share have one reverb.
constexpr double same_decay = 0.01;

/// Mixing the two would not do: between opposite directions, the mix keeps to one and then leaps to the other.
dvec3 turn_toward(const dvec3& from, const dvec3& to, double share) {
    const dvec3 axis = glm::cross(from, to);
    const double angle = std::atan2(glm::length(axis), glm::dot(from, to));
    const dvec3 any_square_axis = look_rotation(from) * dvec3(0, 1, 0);
    const dvec3 unit_axis = glm::length(axis) > 1e-9 ? glm::normalize(axis) : any_square_axis;
    return glm::normalize(glm::angleAxis(angle * share, unit_axis) * from);
}

/// How much of the sound would have to change.
double difference(const Voice& first, const Voice& second) {
    return glm::distance(first.gain * first.direction, second.gain * second.direction) +
           std::abs(first.gain - second.gain);
}

void approach(Voice& voice, const Voice& wanted, double share) {
    if (wanted.gain > 0) {
        const double shape_share = voice.gain < inaudible_gain ? 1 : share;
        voice.direction = turn_toward(voice.direction, wanted.direction, shape_share);
        voice.high_gain = std::lerp(voice.high_gain, wanted.high_gain, shape_share);
        for (std::size_t send = 0; send < reverb_count; ++send)
            voice.reverb_gains[send] = std::lerp(voice.reverb_gains[send], wanted.reverb_gains[send], shape_share);
    }
    voice.gain = std::lerp(voice.gain, wanted.gain, share);
}

} // namespace

double glide_share(double seconds) {
    return 1 - std::exp(-std::min(seconds, longest_glide_step) / glide_seconds);
}

void glide(Voices& voices, const Voices& wanted, double seconds) {
    std::array<std::size_t, voices_per_channel> order{};
    std::iota(order.begin(), order.end(), 0);
    auto best = order;
    double least = infinity;
    do {
        double total = 0;
        for (std::size_t index = 0; index < order.size(); ++index)
            total += difference(voices[index], wanted[order[index]]);
        if (total >= least) continue;
        least = total;
        best = order;
    } while (std::next_permutation(order.begin(), order.end()));

    const double share = glide_share(seconds);
    for (std::size_t index = 0; index < best.size(); ++index) approach(voices[index], wanted[best[index]], share);
}

bool silent(const Voices& voices) {
    return std::all_of(voices.begin(), voices.end(), [](const Voice& voice) { return voice.gain < inaudible_gain; });
}

std::size_t ReverbPool::choose(Mixer& mixer, double decay_seconds, double now) {
    const auto unfit = [&](const Reverb& reverb) {
        return reverb.decay > 0 ? std::abs(std::log(reverb.decay / decay_seconds)) : same_decay;
    };
    const auto chosen =
        std::min_element(reverbs_.begin(), reverbs_.end(),
                         [&](const Reverb& left, const Reverb& right) { return unfit(left) < unfit(right); });
    const auto index = static_cast<std::size_t>(chosen - reverbs_.begin());
    if (chosen->decay == 0) {
        chosen->decay = decay_seconds;
        mixer.set_reverb(index, decay_seconds);
    }
    chosen->rings_until = now + fade_seconds + decays_until_inaudible * chosen->decay;
    return index;
}

void ReverbPool::release(Mixer& mixer, double now) {
    for (std::size_t index = 0; index < reverb_count; ++index) {
        if (reverbs_[index].decay == 0 || reverbs_[index].rings_until > now) continue;
        reverbs_[index] = {};
        mixer.set_reverb(index, 0);
    }
}

} // namespace fold
