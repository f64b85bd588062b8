#pragma once

#include "audio/mixer.hpp"

namespace fold {

inline constexpr double inaudible_gain = 1e-5;

/// How much of the way to what is wanted a gain moves in an update.
double glide_share(double seconds);

/// Moves each voice toward the wanted one that it most resembles. Routes are not matched by their openings, because
/// those change at a crossing while the sound does not.
void glide(Voices& voices, const Voices& wanted, double seconds);

bool silent(const Voices& voices);

/// Shares the mixer's few reverbs among the decay times in earshot.
class ReverbPool {
public:
    /// The reverb with that decay. If all are still ringing with others, it is the nearest of them.
    std::size_t choose(Mixer& mixer, double decay_seconds, double now);
    /// Turns off those that have died away, since a silent one costs as much as any other.
    void release(Mixer& mixer, double now);

private:
    struct Reverb {
        double decay = 0;
        double rings_until = 0;
    };

    std::array<Reverb, reverb_count> reverbs_{};
};

} // namespace fold
