#pragma once

#include "audio/mixer.hpp"

#include <foldspace/core/ids.hpp>

namespace fold {

/// A sound that began less than this long before it is first seen is heard from its beginning.
inline constexpr double longest_late_start = 0.25;

/// A file in the mixer's memory.
struct LoadedClip {
    Mixer& mixer;
    Mixer::Clip handle;
    double seconds;

    LoadedClip(Mixer& owner, Mixer::Clip added, double length) : mixer(owner), handle(added), seconds(length) {}
    LoadedClip(const LoadedClip&) = delete;
    LoadedClip& operator=(const LoadedClip&) = delete;
    ~LoadedClip() { mixer.remove_clip(handle); }
};

/// One playing of a file by an object. It runs on whether or not it is heard, or there is a device.
/// Its times are those of the `Audio`'s own clock.
struct Playback {
    ObjectId object;
    Sound sound;
    std::shared_ptr<const LoadedClip> clip; ///< Null without a mixer, and for a stream.
    double seconds = 0;                     ///< The file's, once there is a mixer.
    std::uint64_t number = 0;               ///< It differs wherever the mixer must start afresh.
    double started = 0;
    double since = 0; ///< When it was at `offset`.
    double offset = 0;

    /// Counted on past the file's end.
    double offset_at(double now) const { return offset + (sound.paused ? 0 : (now - since) * sound.pitch); }
    double offset_in_file(double now) const { return std::fmod(offset_at(now), seconds); }
    bool has_ended(double now) const { return !sound.loop && offset_at(now) > seconds; }

    /// What its fades leave of its amplitude.
    double envelope(double now) const {
        const double rise = sound.fade_in > 0 ? std::min((now - started) / sound.fade_in, 1.0) : 1;
        if (sound.loop || !(sound.fade_out > 0)) return rise;
        return rise * std::clamp((seconds - offset_at(now)) / sound.pitch / sound.fade_out, 0.0, 1.0);
    }
};

} // namespace fold
