#pragma once

#include <foldspace/collision/collision_world.hpp>

#include <filesystem>

namespace fold {

/// Plays a scene's `Sound` components as one listener hears them. One thread at a time may use it.
class Audio {
public:
    static constexpr int sample_rate = 48000;

    enum class Output {
        /// The system's default, opened when there is first something to play. While there is none, or after it
        /// is unplugged, one warning is logged, sounds run on unheard, and it is tried again every second.
        device,
        /// Nothing is mixed until `render` asks.
        samples,
    };

    explicit Audio(Output output = Output::device);
    Audio(Audio&&) noexcept;
    Audio& operator=(Audio&&) noexcept;
    ~Audio();

    /// Follows the scene and the listener, `seconds` after the last call. Call it every frame, with a collision world
    /// that is up to date. A sound starts when it is first seen, and runs on while it is out of earshot. The cost
    /// follows what is in earshot, not the size of the world. Given another scene, it lets music that both have play
    /// on.
    void update(const Scene& scene, const CollisionWorld& world, const Pose& listener, double seconds);

    /// While it is paused nothing is heard, and `update` does nothing. Each sound then goes on from where it was.
    void set_paused(bool paused);

    /// Scales everything. 0 mutes.
    void set_volume(double volume);
    /// Scales the sounds of one bus, such as "effects", "music" or "interface". It is for a person's settings, and
    /// multiplies whatever the scene's `SoundBus` components do.
    void set_bus_volume(const std::string& bus, double volume);

    /// For `Output::samples`, mixes the next frames: left, right, left and so on. Otherwise it writes silence.
    void render(std::span<float> samples);

    /// What could not be opened or read so far. Each was also logged once, unless the output is `samples`.
    std::span<const Error> problems() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Saves what `Audio::render` gave as a 16-bit stereo WAV file.
Result<> save_wav(const std::filesystem::path& path, std::span<const float> samples);

} // namespace fold
