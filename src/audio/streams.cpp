#include "audio/streams.hpp"

#include "audio/voices.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fold {
namespace {

/// A stream holds this much, which is how long a frame may take before it runs dry.
constexpr std::size_t blocks_ahead = 24;
constexpr double block_seconds = 1.0 / 12;
/// More would make a frame slow when music starts.
constexpr std::size_t blocks_an_update = 4;

} // namespace

Result<> StreamPlayers::play(const Playback& playback, double gain, double now) {
    auto slot = std::ranges::find_if(slots_, [&](const auto& one) { return one && one->number == playback.number; });
    if (slot == slots_.end()) {
        slot = std::ranges::find_if(slots_, [](const auto& one) { return !one; });
        if (slot == slots_.end() || playback.has_ended(now)) return {};
        Result<SoundStream> stream = SoundStream::open(file_of(playback.sound));
        if (!stream) return fail(stream.error());
        stream->seek(playback.offset_in_file(now));
        const bool starts = playback.started == now;
        *slot = Slot{.stream = std::move(*stream),
                     .number = playback.number,
                     .loop = playback.sound.loop,
                     .gain = starts ? gain : 0,
                     .waits = !starts};
    }
    (*slot)->pitch = playback.sound.pitch;
    (*slot)->wanted = gain;
    (*slot)->is_wanted = true;
    return {};
}

void StreamPlayers::mix(Mixer& mixer, double seconds, bool fills) {
    for (std::size_t index = 0; index < stream_count; ++index) {
        if (!slots_[index]) continue;
        Slot& slot = *slots_[index];
        const bool is_wanted = std::exchange(slot.is_wanted, false);
        if (!is_wanted && slot.gain < inaudible_gain) {
            mixer.stop_stream(index);
            slots_[index].reset();
            continue;
        }
        if (!std::exchange(slot.waits, false))
            slot.gain = std::lerp(slot.gain, is_wanted ? slot.wanted : 0, glide_share(seconds));
        mixer.set_stream(index, slot.gain, slot.pitch);

        const auto frames = static_cast<std::size_t>(std::ceil(block_seconds * slot.stream.rate() * slot.pitch));
        const std::size_t room = blocks_ahead - mixer.blocks_waiting(index);
        const auto due = static_cast<std::size_t>(std::min<double>(seconds / block_seconds, blocks_ahead));
        for (std::size_t left = fills ? room : std::min(room, blocks_an_update + due); left > 0; --left) {
            const std::vector<float> samples = slot.stream.read(frames, slot.loop);
            if (samples.empty()) break;
            mixer.feed_stream(index, samples, slot.stream.rate());
        }
    }
}

void StreamPlayers::stop(Mixer& mixer) {
    for (std::size_t index = 0; index < stream_count; ++index) mixer.stop_stream(index);
    slots_ = {};
}

bool StreamPlayers::is_silent() const {
    return std::ranges::all_of(slots_, [](const auto& slot) { return !slot || slot->gain < inaudible_gain; });
}

} // namespace fold
