#include "audio/mixer.hpp"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace fold {

namespace {

/// OpenAL ramps a gain from one mixed block to the next, but changes a filter within one sample, which clicks. So no
/// filter ever changes: a voice is a clear source and a muffled one, and only their gains move.
constexpr std::size_t sources_per_voice = 2;
constexpr std::size_t sources_per_channel = sources_per_voice * voices_per_channel;
/// What the muffled source keeps at 5 kHz.
constexpr double muffled_high_gain = 0.1;

constexpr std::size_t stereo = 2;
/// A ramp lasts for one block, so a shorter block would click.
constexpr std::size_t least_block_samples = stereo * 256;
/// Two of a device's usual blocks.
constexpr std::chrono::milliseconds fade_out_time{50};

/// On a machine with no device, ALSA and OpenAL write a dozen lines to stderr, and OpenAL has no switch for ALSA's.
/// They are kept for whoever has asked OpenAL for its log.
ALCdevice* open_device_quietly() {
    if (std::getenv("ALSOFT_LOGLEVEL") != nullptr) return alcOpenDevice(nullptr);
    const int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (kept >= 0) dup2(nowhere, STDERR_FILENO);
    ALCdevice* device = alcOpenDevice(nullptr);
    dup2(kept, STDERR_FILENO);
    close(kept);
    close(nowhere);
    return device;
}

} // namespace

struct Mixer::Handles {
    ALCdevice* device = nullptr;
    ALCcontext* context = nullptr;
    std::array<ALuint, channel_count * sources_per_channel> sources{};
    std::array<ALuint, stream_count> streams{};
    std::array<ALuint, reverb_count> slots{};
    std::vector<ALuint> buffers;
    /// A source copies a filter's settings and a slot an effect's, so one of each serves all.
    ALuint filter = 0;
    ALuint effect = 0;

    std::span<const ALuint> sources_of(std::size_t channel) const {
        assert(channel < channel_count);
        return std::span(sources).subspan(channel * sources_per_channel, sources_per_channel);
    }

    ALint low_pass(double gain, double high_gain) const {
        alFilterf(filter, AL_LOWPASS_GAIN, static_cast<float>(std::clamp(gain, 0.0, 1.0)));
        alFilterf(filter, AL_LOWPASS_GAINHF, static_cast<float>(std::clamp(high_gain, 0.0, 1.0)));
        return static_cast<ALint>(filter);
    }

    /// Gives one of a voice's sources its share of the voice.
    void set_source(ALuint source, const Voice& voice, double share, double high_gain) const {
        const vec3 direction(voice.direction);
        alSource3f(source, AL_POSITION, direction.x, direction.y, direction.z);
        alSourcef(source, AL_GAIN, static_cast<float>(share * std::min(voice.gain, max_sound_gain)));
        alSourcei(source, AL_DIRECT_FILTER, low_pass(1, high_gain));
        for (std::size_t send = 0; send < reverb_count; ++send) {
            alSource3i(source, AL_AUXILIARY_SEND_FILTER, static_cast<ALint>(slots[send]), static_cast<ALint>(send),
                       low_pass(voice.reverb_gains[send], high_gain));
        }
    }
};

Mixer::Mixer() : handles_(std::make_unique<Handles>()) {}

Result<std::unique_ptr<Mixer>> Mixer::open(bool device, int sample_rate) {
    std::unique_ptr<Mixer> mixer(new Mixer);
    Handles& handles = *mixer->handles_;
    std::vector<ALCint> attributes{ALC_MAX_AUXILIARY_SENDS, reverb_count, ALC_STEREO_SOURCES, stream_count};
    if (!device) {
        attributes.insert(attributes.end(), {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT,
                                             ALC_FLOAT_SOFT, ALC_FREQUENCY, sample_rate, ALC_HRTF_SOFT, ALC_FALSE});
    }
    attributes.push_back(0);
    handles.device = device ? open_device_quietly() : alcLoopbackOpenDeviceSOFT(nullptr);
    if (handles.device != nullptr) handles.context = alcCreateContext(handles.device, attributes.data());
    if (handles.context == nullptr)
        return fail("no-audio-device", "No audio device could be opened, so there is no sound until one is plugged in. "
                                       "ALSOFT_LOGLEVEL=2 shows why.");

    mixer->make_current();
    alDistanceModel(AL_NONE);
    alGenSources(handles.sources.size(), handles.sources.data());
    alGenSources(stream_count, handles.streams.data());
    alGenAuxiliaryEffectSlots(reverb_count, handles.slots.data());
    alGenEffects(1, &handles.effect);
    alGenFilters(1, &handles.filter);
    alFilteri(handles.filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    for (const ALuint source : handles.sources) {
        alSourcei(source, AL_SOURCE_RELATIVE, AL_TRUE);
        alSourcef(source, AL_ROLLOFF_FACTOR, 0);
        alSourcef(source, AL_MAX_GAIN, max_sound_gain);
        alSourcei(source, AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, AL_FALSE);
    }
    for (const ALuint source : handles.streams) {
        alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
        alSourcef(source, AL_MAX_GAIN, max_sound_gain);
    }
    if (alGetError() != AL_NO_ERROR)
        return fail("no-audio-device", "OpenAL has too few sources or effect slots, so there will be no sound. "
                                       "Remove the limits on them from alsoft.conf.");
    return mixer;
}

Mixer::~Mixer() {
    if (handles_->context != nullptr) {
        make_current();
        alDeleteSources(handles_->sources.size(), handles_->sources.data());
        for (std::size_t stream = 0; stream < stream_count; ++stream) stop_stream(stream);
        alDeleteSources(stream_count, handles_->streams.data());
        alDeleteAuxiliaryEffectSlots(reverb_count, handles_->slots.data());
        alDeleteBuffers(static_cast<ALsizei>(handles_->buffers.size()), handles_->buffers.data());
        alDeleteEffects(1, &handles_->effect);
        alDeleteFilters(1, &handles_->filter);
        alcSetThreadContext(nullptr);
        alcDestroyContext(handles_->context);
    }
    if (handles_->device != nullptr) alcCloseDevice(handles_->device);
}

void Mixer::make_current() const {
    if (alcGetThreadContext() != handles_->context) alcSetThreadContext(handles_->context);
}

Result<Mixer::Clip> Mixer::add_clip(const MonoSamples& sound) {
    make_current();
    alGetError();
    ALuint buffer = 0;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, sound.samples.data(),
                 static_cast<ALsizei>(sound.samples.size() * sizeof(float)), sound.rate);
    if (alGetError() != AL_NO_ERROR) {
        alDeleteBuffers(1, &buffer);
        return fail("out-of-memory", "There is no memory left for another sound. Use fewer or shorter ones.");
    }
    handles_->buffers.push_back(buffer);
    return buffer;
}

void Mixer::remove_clip(Clip clip) {
    make_current();
    alDeleteBuffers(1, &clip);
    std::erase(handles_->buffers, clip);
}

void Mixer::start(std::size_t channel, Clip clip, bool loop, double offset_seconds) {
    alListenerf(AL_GAIN, 1);
    set_voices(channel, {});
    for (const ALuint source : handles_->sources_of(channel)) {
        alSourcei(source, AL_BUFFER, static_cast<ALint>(clip));
        alSourcei(source, AL_LOOPING, loop ? AL_TRUE : AL_FALSE);
        alSourcef(source, AL_SEC_OFFSET, static_cast<float>(offset_seconds));
    }
    alSourcePlayv(sources_per_channel, handles_->sources_of(channel).data());
}

void Mixer::stop(std::size_t channel) {
    make_current();
    alSourceRewindv(sources_per_channel, handles_->sources_of(channel).data());
    for (const ALuint source : handles_->sources_of(channel)) alSourcei(source, AL_BUFFER, 0);
}

void Mixer::set_voices(std::size_t channel, const Voices& voices) {
    make_current();
    for (std::size_t index = 0; index < voices.size(); ++index) {
        const Voice& voice = voices[index];
        const auto sources = handles_->sources_of(channel).subspan(index * sources_per_voice);
        handles_->set_source(sources[0], voice, voice.high_gain, 1);
        handles_->set_source(sources[1], voice, 1 - voice.high_gain, muffled_high_gain);
    }
}

void Mixer::set_pitch(std::size_t channel, double pitch) {
    make_current();
    for (const ALuint source : handles_->sources_of(channel)) alSourcef(source, AL_PITCH, static_cast<float>(pitch));
}

void Mixer::feed_stream(std::size_t stream, std::span<const float> samples, int rate) {
    make_current();
    const ALuint source = handles_->streams.at(stream);
    ALuint buffer = 0;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, samples.data(), static_cast<ALsizei>(samples.size_bytes()), rate);
    ALint state = 0;
    alGetSourcei(source, AL_SOURCE_STATE, &state);
    // One that has run dry would otherwise play its old blocks again.
    if (state == AL_STOPPED) blocks_waiting(stream);
    alSourceQueueBuffers(source, 1, &buffer);
    if (state == AL_PLAYING) return;
    alListenerf(AL_GAIN, 1);
    alSourcePlay(source);
}

std::size_t Mixer::blocks_waiting(std::size_t stream) {
    make_current();
    const ALuint source = handles_->streams.at(stream);
    ALint count = 0;
    alGetSourcei(source, AL_BUFFERS_PROCESSED, &count);
    if (std::vector<ALuint> played(static_cast<std::size_t>(count)); count > 0) {
        alSourceUnqueueBuffers(source, count, played.data());
        alDeleteBuffers(count, played.data());
    }
    alGetSourcei(source, AL_BUFFERS_QUEUED, &count);
    return static_cast<std::size_t>(count);
}

void Mixer::set_stream(std::size_t stream, double gain, double pitch) {
    make_current();
    alSourcef(handles_->streams.at(stream), AL_GAIN, static_cast<float>(std::min(gain, max_sound_gain)));
    alSourcef(handles_->streams.at(stream), AL_PITCH, static_cast<float>(pitch));
}

void Mixer::stop_stream(std::size_t stream) {
    make_current();
    alSourceStop(handles_->streams.at(stream));
    blocks_waiting(stream);
}

void Mixer::set_reverb(std::size_t index, double decay_seconds) {
    make_current();
    const ALuint effect = handles_->effect;
    alEffecti(effect, AL_EFFECT_TYPE, decay_seconds > 0 ? AL_EFFECT_REVERB : AL_EFFECT_NULL);
    if (decay_seconds > 0) {
        alEffectf(effect, AL_REVERB_DECAY_TIME,
                  std::clamp(static_cast<float>(decay_seconds), AL_REVERB_MIN_DECAY_TIME, AL_REVERB_MAX_DECAY_TIME));
    }
    alAuxiliaryEffectSloti(handles_->slots.at(index), AL_EFFECTSLOT_EFFECT, static_cast<ALint>(effect));
}

void Mixer::begin_changes() {
    make_current();
    alDeferUpdatesSOFT();
}

void Mixer::end_changes() {
    make_current();
    alProcessUpdatesSOFT();
}

bool Mixer::connected() const {
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(handles_->device, ALC_CONNECTED, 1, &connected);
    return connected == ALC_TRUE;
}

void Mixer::fade_out() {
    make_current();
    alListenerf(AL_GAIN, 0);
    std::this_thread::sleep_for(fade_out_time);
}

void Mixer::render(std::span<float> samples) {
    samples = samples.first(samples.size() - samples.size() % stereo);
    if (const std::size_t ready = mixed_ahead_.size(); ready < samples.size()) {
        const std::size_t block = std::max(samples.size() - ready, least_block_samples);
        mixed_ahead_.resize(ready + block);
        alcRenderSamplesSOFT(handles_->device, &mixed_ahead_[ready], static_cast<ALCsizei>(block / stereo));
    }
    const auto end = mixed_ahead_.begin() + std::ssize(samples);
    std::copy(mixed_ahead_.begin(), end, samples.begin());
    mixed_ahead_.erase(mixed_ahead_.begin(), end);
}

} // namespace fold
