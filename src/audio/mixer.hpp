#pragma once

#include "audio/sound_file.hpp"

#include <foldspace/core/math.hpp>

#include <array>
#include <memory>
#include <span>

namespace fold {

inline constexpr std::size_t reverb_count = 4;
inline constexpr std::size_t voices_per_channel = 3;
inline constexpr std::size_t channel_count = 32;
inline constexpr std::size_t stream_count = 16;
inline constexpr double max_sound_gain = 16;

/// How a sound arrives by one route.
struct Voice {
    dvec3 direction{0, 0, -1};
    double gain = 0;
    double high_gain = 1;                            ///< The share of `gain` that is not muffled.
    std::array<double, reverb_count> reverb_gains{}; ///< Relative to `gain`.
};

using Voices = std::array<Voice, voices_per_channel>;

/// One OpenAL context. A channel is a few voices that play one clip in step, and a stream plays blocks of stereo as
/// they come. It knows nothing of scenes.
class Mixer {
public:
    using Clip = unsigned;

    /// With no device, it mixes only in `render`.
    static Result<std::unique_ptr<Mixer>> open(bool device, int sample_rate);
    Mixer(const Mixer&) = delete;
    Mixer& operator=(const Mixer&) = delete;
    ~Mixer();

    Result<Clip> add_clip(const MonoSamples& sound);
    /// No channel may be playing it.
    void remove_clip(Clip clip);

    void start(std::size_t channel, Clip clip, bool loop, double offset_seconds);
    void stop(std::size_t channel);
    void set_voices(std::size_t channel, const Voices& voices);
    void set_pitch(std::size_t channel, double pitch);

    /// Adds a block to those that a stream has to play, and starts it if it had stopped.
    void feed_stream(std::size_t stream, std::span<const float> samples, int rate);
    /// Drops the blocks that have been played, and counts the rest.
    std::size_t blocks_waiting(std::size_t stream);
    void set_stream(std::size_t stream, double gain, double pitch);
    void stop_stream(std::size_t stream);

    /// 0 turns the reverb off.
    void set_reverb(std::size_t index, double decay_seconds);
    /// Changes between these two are heard at the same instant.
    void begin_changes();
    void end_changes();

    /// False once the device has been unplugged. It never comes back: open another mixer.
    bool connected() const;
    /// Turns everything down until the next `start` or `feed_stream`, and waits until a device has played that.
    void fade_out();

    void render(std::span<float> samples);

private:
    struct Handles;

    Mixer();
    void make_current() const;

    std::unique_ptr<Handles> handles_;
    std::vector<float> mixed_ahead_; ///< By `render`, past what was asked for.
};

} // namespace fold
