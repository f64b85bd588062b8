#include "audio/mixer.hpp"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace fold {

namespace {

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
    std::array<ALuint, channel_count * voices_per_channel> sources{};
    std::array<ALuint, reverb_count> slots{};
    std::vector<ALuint> buffers;
    /// A source copies a filter's settings and a slot an effect's, so one of each serves all.
    ALuint filter = 0;
    ALuint effect = 0;

    ALuint* sources_of(std::size_t channel) { return &sources.at(channel * voices_per_channel); }

    ALint low_pass(double gain, double high_gain) const {
        alFilterf(filter, AL_LOWPASS_GAIN, static_cast<float>(std::clamp(gain, 0.0, 1.0)));
        alFilterf(filter, AL_LOWPASS_GAINHF, static_cast<float>(std::clamp(high_gain, 0.0, 1.0)));
        return static_cast<ALint>(filter);
    }
};

Mixer::Mixer() : handles_(std::make_unique<Handles>()) {}

Result<std::unique_ptr<Mixer>> Mixer::open(bool device, int sample_rate) {
    std::unique_ptr<Mixer> mixer(new Mixer);
    Handles& handles = *mixer->handles_;
    std::vector<ALCint> attributes{ALC_MAX_AUXILIARY_SENDS, reverb_count};
    if (!device) {
        attributes.insert(attributes.end(), {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT,
                                             ALC_FLOAT_SOFT, ALC_FREQUENCY, sample_rate, ALC_HRTF_SOFT, ALC_FALSE});
    }
    attributes.push_back(0);
    handles.device = device ? open_device_quietly() : alcLoopbackOpenDeviceSOFT(nullptr);
    if (handles.device != nullptr) handles.context = alcCreateContext(handles.device, attributes.data());
    if (handles.context == nullptr)
        return fail("no-audio-device",
                    "No audio device could be opened, so there will be no sound. ALSOFT_LOGLEVEL=2 shows why.");

    mixer->make_current();
    alDistanceModel(AL_NONE);
    alGenSources(handles.sources.size(), handles.sources.data());
    alGenAuxiliaryEffectSlots(reverb_count, handles.slots.data());
    alGenEffects(1, &handles.effect);
    alGenFilters(1, &handles.filter);
    alFilteri(handles.filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    for (const ALuint source : handles.sources) {
        alSourcei(source, AL_SOURCE_RELATIVE, AL_TRUE);
        alSourcef(source, AL_ROLLOFF_FACTOR, 0);
        alSourcef(source, AL_MAX_GAIN, 16);
        alSourcei(source, AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, AL_FALSE);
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
    set_voices(channel, {});
    for (const ALuint source : std::span(handles_->sources_of(channel), voices_per_channel)) {
        alSourcei(source, AL_BUFFER, static_cast<ALint>(clip));
        alSourcei(source, AL_LOOPING, loop ? AL_TRUE : AL_FALSE);
        alSourcef(source, AL_SEC_OFFSET, static_cast<float>(offset_seconds));
    }
    alSourcePlayv(voices_per_channel, handles_->sources_of(channel));
}

void Mixer::stop(std::size_t channel) {
    make_current();
    alSourceRewindv(voices_per_channel, handles_->sources_of(channel));
    for (const ALuint source : std::span(handles_->sources_of(channel), voices_per_channel))
        alSourcei(source, AL_BUFFER, 0);
}

void Mixer::set_voices(std::size_t channel, const Voices& voices) {
    make_current();
    const ALuint* source = handles_->sources_of(channel);
    for (const Voice& voice : voices) {
        const vec3 direction(voice.direction);
        alSource3f(*source, AL_POSITION, direction.x, direction.y, direction.z);
        alSourcef(*source, AL_GAIN, static_cast<float>(voice.gain));
        alSourcei(*source, AL_DIRECT_FILTER, handles_->low_pass(1, voice.high_gain));
        for (std::size_t send = 0; send < reverb_count; ++send) {
            alSource3i(*source, AL_AUXILIARY_SEND_FILTER, static_cast<ALint>(handles_->slots[send]),
                       static_cast<ALint>(send), handles_->low_pass(voice.reverb_gains[send], voice.high_gain));
        }
        ++source;
    }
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

void Mixer::render(std::span<float> samples) {
    alcRenderSamplesSOFT(handles_->device, samples.data(), static_cast<ALCsizei>(samples.size() / 2));
}

} // namespace fold
