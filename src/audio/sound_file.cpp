#include "audio/sound_file.hpp"

#include "core/files.hpp"

#include <foldspace/audio/audio.hpp>

#include <fmt/core.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <utility>

// Error "bad-sound": A sound file is empty, cannot be decoded, or is past a limit.
// Error "sound-cut-short": A sound file holds less than its header says.

namespace fold {
namespace {

constexpr std::size_t max_frames = std::size_t{1} << 26;
constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30;
constexpr int max_log_bytes = 4096;

using SoundHandle = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

/// Lets libsndfile work on a string, so that files are read and replaced in the same way as all others.
struct MemoryFile {
    std::string bytes;
    sf_count_t position = 0;

    sf_count_t size() const { return static_cast<sf_count_t>(bytes.size()); }
    static MemoryFile& of(void* user) { return *static_cast<MemoryFile*>(user); }

    SoundHandle open(int mode, SF_INFO& info) {
        SF_VIRTUAL_IO calls{
            .get_filelen = [](void* user) { return of(user).size(); },
            .seek =
                [](sf_count_t offset, int whence, void* user) {
                    MemoryFile& file = of(user);
                    sf_count_t base = 0;
                    if (whence == SEEK_CUR) base = file.position;
                    if (whence == SEEK_END) base = file.size();
                    file.position = base + std::clamp(offset, -base, INT64_MAX - base);
                    return file.position;
                },
            .read = [](void* into, sf_count_t count, void* user) -> sf_count_t {
                MemoryFile& file = of(user);
                if (file.position >= file.size() || count <= 0) return 0;
                count = static_cast<sf_count_t>(file.bytes.copy(static_cast<char*>(into), count, file.position));
                file.position += count;
                return count;
            },
            .write =
                [](const void* from, sf_count_t count, void* user) {
                    MemoryFile& file = of(user);
                    file.bytes.resize(std::max(file.size(), file.position + count));
                    std::copy_n(static_cast<const char*>(from), count, file.bytes.begin() + file.position);
                    file.position += count;
                    return count;
                },
            .tell = [](void* user) { return of(user).position; }};
        return {sf_open_virtual(&calls, mode, &info, this), sf_close};
    }
};

/// libsndfile plays what there is of a WAV, AIFF or Ogg file that was cut, and says so only in its log.
bool log_tells_of_a_cut(SNDFILE* file, bool has_stated_frames) {
    std::string log(max_log_bytes, '\0');
    log.resize(sf_command(file, SFC_GET_LOG_INFO, log.data(), max_log_bytes));
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        const auto has = [&](const char* words) { return line.find(words) != std::string::npos; };
        if (has("lacks an end-of-stream bit")) return true;
        // This is also said of a whole Ogg file whose sound fits in one page.
        if (has("without an End-Of-Stream flag") && !has_stated_frames) return true;
        // As "data : 9600 (should be 4800)".
        std::string chunk;
        std::string colon;
        std::uint64_t stated_bytes = 0;
        std::istringstream(line) >> chunk >> colon >> stated_bytes;
        const bool holds_samples = chunk == "data" || chunk == "SSND";
        // A program that writes to a pipe cannot know the size, and states a huge one.
        if (holds_samples && has("should be") && stated_bytes <= max_file_bytes) return true;
    }
    return false;
}

} // namespace

Result<MonoSamples> read_sound_file(const std::filesystem::path& path) {
    auto bytes = read_file(path, max_file_bytes);
    if (!bytes) return fail(bytes.error());
    MemoryFile memory{std::move(*bytes)};
    SF_INFO info{};
    const SoundHandle file = memory.open(SFM_READ, info);
    const auto refuse = [&](std::string_view why) {
        return fail("bad-sound", fmt::format("{} cannot be played: {}", path.string(), why));
    };
    if (memory.bytes.empty()) return refuse("it is empty. Copy or export it again.");
    if (!file) return refuse(fmt::format("{} Save it as WAV, FLAC, Ogg or MP3.", sf_strerror(nullptr)));
    if (info.samplerate > max_sound_rate)
        return refuse(fmt::format("its rate is above {} Hz. Resample it.", max_sound_rate));

    MonoSamples sound{.rate = info.samplerate};
    constexpr sf_count_t block_frames = 4096;
    std::vector<float> block(block_frames * info.channels);
    while (const sf_count_t frames = sf_readf_float(file.get(), block.data(), block_frames)) {
        if (sound.samples.size() + frames > max_frames)
            return refuse(fmt::format("it is longer than {} frames. Split it.", max_frames));
        for (sf_count_t frame = 0; frame < frames; ++frame) {
            const auto first = block.begin() + frame * info.channels;
            const float mean = std::accumulate(first, first + info.channels, 0.0F) / static_cast<float>(info.channels);
            if (!std::isfinite(mean)) return refuse("a sample is not a finite number. Export it again.");
            sound.samples.push_back(mean);
        }
    }
    if (sound.samples.empty()) return refuse("it holds no samples. Export it again.");
    const bool length_is_exact = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC && info.frames != SF_COUNT_MAX;
    const bool lacks_frames = length_is_exact && std::cmp_less(sound.samples.size(), info.frames);
    sound.cut_short = lacks_frames || log_tells_of_a_cut(file.get(), std::cmp_equal(sound.samples.size(), info.frames));
    return sound;
}

Result<> save_wav(const std::filesystem::path& path, std::span<const float> samples) {
    MemoryFile memory;
    SF_INFO info{.samplerate = Audio::sample_rate, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SoundHandle file = memory.open(SFM_WRITE, info);
    const auto frames = static_cast<sf_count_t>(samples.size() / 2);
    if (file) sf_command(file.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
    if (!file || sf_writef_float(file.get(), samples.data(), frames) != frames)
        return fail("cannot-write", fmt::format("{} was not written: {}", path.string(), sf_strerror(file.get())));
    file.reset();
    return write_file(path, memory.bytes);
}

} // namespace fold
