#pragma once

#include "audio/playback.hpp"
#include "audio/sound_stream.hpp"

#include <optional>

namespace fold {

/// Keeps the mixer's streams fed with the sounds that have no place.
class StreamPlayers {
public:
    /// Has a sound heard in this update. With every stream taken it waits for one.
    Result<> play(const Playback& playback, double gain, double now);
    /// Fades out whatever `play` was not called for. With `fills`, it decodes all that a stream can hold at once.
    void mix(Mixer& mixer, double seconds, bool fills);
    void stop(Mixer& mixer);
    bool is_silent() const;

private:
    struct Slot {
        SoundStream stream;
        std::uint64_t number = 0;
        bool loop = false;
        double pitch = 1;
        double gain = 0;
        double wanted = 0;
        bool is_wanted = false;
        bool waits = false; ///< Stays silent for one update, so that the mixer has a gain of 0 to ramp from.
    };

    std::array<std::optional<Slot>, stream_count> slots_;
};

} // namespace fold
