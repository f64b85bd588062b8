#include "audio/sound_stream.hpp"

#include "audio/sound_file.hpp"

#include <fmt/core.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fold {
namespace {

/// A single channel goes to both sides, and so do all after the first two.
void add_as_stereo(std::span<const float> frame, std::vector<float>& samples) {
    float shared = 0;
    for (const float sample : frame.subspan(std::min<std::size_t>(frame.size(), 2)))
        shared += sample / std::numbers::sqrt2_v<float>;
    for (const float side : {frame[0] + shared, frame[frame.size() > 1 ? 1 : 0] + shared})
        samples.push_back(std::isfinite(side) ? side : 0);
}

} // namespace

struct SoundStream::Decoder {
    SF_INFO info{};
    std::unique_ptr<SNDFILE, decltype(&sf_close)> file{nullptr, sf_close};
};

SoundStream::SoundStream(std::unique_ptr<Decoder> decoder) : decoder_(std::move(decoder)) {}
SoundStream::SoundStream(SoundStream&&) noexcept = default;
SoundStream& SoundStream::operator=(SoundStream&&) noexcept = default;
SoundStream::~SoundStream() = default;

Result<SoundStream> SoundStream::open(const std::filesystem::path& path) {
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
        return fail("missing-file", fmt::format("{} is not a file. Correct the path.", path.string()));
    auto decoder = std::make_unique<Decoder>();
    decoder->file.reset(sf_open(path.c_str(), SFM_READ, &decoder->info));
    const auto refuse = [&](std::string_view why) {
        return fail("bad-sound", fmt::format("{} cannot be played: {}", path.string(), why));
    };
    if (!decoder->file) return refuse(fmt::format("{} Save it as WAV, FLAC, Ogg or MP3.", sf_strerror(nullptr)));
    if (decoder->info.samplerate > max_sound_rate)
        return refuse(fmt::format("its rate is above {} Hz. Resample it.", max_sound_rate));
    if (decoder->info.frames <= 0) return refuse("it holds no samples. Export it again.");
    return SoundStream(std::move(decoder));
}

int SoundStream::rate() const {
    return decoder_->info.samplerate;
}

double SoundStream::seconds() const {
    return static_cast<double>(decoder_->info.frames) / rate();
}

void SoundStream::seek(double seconds) {
    if (seconds > 0) sf_seek(decoder_->file.get(), std::llround(std::min(seconds, this->seconds()) * rate()), SEEK_SET);
}

std::vector<float> SoundStream::read(std::size_t frames, bool loop) {
    const auto channels = static_cast<std::size_t>(decoder_->info.channels);
    std::vector<float> block(frames * channels);
    std::vector<float> samples;
    samples.reserve(2 * frames);
    for (bool just_rewound = false; frames > 0;) {
        const auto count = static_cast<std::size_t>(std::max<sf_count_t>(
            sf_readf_float(decoder_->file.get(), block.data(), static_cast<sf_count_t>(frames)), 0));
        for (std::size_t frame = 0; frame < count; ++frame)
            add_as_stereo(std::span(block).subspan(frame * channels, channels), samples);
        frames -= count;
        if (count == 0 && (!loop || just_rewound || sf_seek(decoder_->file.get(), 0, SEEK_SET) < 0)) break;
        just_rewound = count == 0;
    }
    return samples;
}

} // namespace fold
