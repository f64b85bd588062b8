#include "audio/earshot.hpp"
#include "audio/voices.hpp"
#include "core/log.hpp"

#include <foldspace/audio/audio.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

namespace fold {
namespace {

/// The rest of the channels are for sounds that are fading out.
constexpr std::size_t max_heard = channel_count * 3 / 4;
/// Between tries to open a device.
constexpr double retry_seconds = 1;

/// A file in the mixer's memory.
struct Clip {
    Mixer& mixer;
    Mixer::Clip handle;
    double seconds;

    Clip(Mixer& owner, Mixer::Clip added, double length) : mixer(owner), handle(added), seconds(length) {}
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
    ~Clip() { mixer.remove_clip(handle); }
};

/// One playing of a clip by an object. It runs on whether or not it has a channel, or there is a device.
struct Playback {
    ObjectId object;
    std::string file;
    std::shared_ptr<const Clip> clip; ///< Null without a mixer.
    bool loop = false;
    double started = 0;

    bool operator==(const Playback&) const = default;
};

struct Channel {
    std::optional<Playback> playback;
    Voices voices;
    Voices wanted;
    bool waits = false; ///< Stays silent for one update, so that the mixer has a gain of 0 to ramp from.
};

struct Heard {
    const Playback* playback = nullptr;
    Place place;
    SoundQuery query;
    double gain = 0;
    double distance = 0; ///< Until its lines are known, the least that it can be.
    std::vector<RouteTree::Line> lines;

    double loudness() const { return gain / std::max(distance, 1.0); }
};

bool louder(const Heard& left, const Heard& right) {
    return left.loudness() > right.loudness();
}

} // namespace

struct Audio::State {
    Output output = Output::device;
    double volume = 1;
    double now = 0;
    bool paused = false;
    std::vector<Error> problems;

    std::optional<double> last_try; ///< To open the mixer.
    std::unique_ptr<Mixer> mixer;
    ReverbPool reverbs;
    std::array<Channel, channel_count> channels;
    std::unordered_map<std::string, std::weak_ptr<const Clip>> clips;
    std::unordered_set<std::string> unreadable;

    std::optional<std::uint64_t> listed_scene;
    std::optional<std::uint64_t> listed_version; ///< Of that scene's sounds.
    std::unordered_map<ObjectId, Playback> playbacks;
    std::unordered_map<SpaceId, std::vector<const Playback*>> by_space;
    double longest_range = 0;

    ~State() {
        const auto sounding = [](const Channel& channel) { return !silent(channel.voices); };
        if (output == Output::device && std::any_of(channels.begin(), channels.end(), sounding)) mixer->fade_out();
        if (mixer) close();
    }

    void report(Error error) {
        if (output == Output::device) log_warning(error.message);
        problems.push_back(std::move(error));
    }

    /// Opens the mixer once there is something to play, and again whenever its device has gone.
    void keep_open(const Scene& scene) {
        if (mixer && output == Output::device && !mixer->connected()) {
            report({"audio-device-lost", "The audio device has gone. Sound goes on when there is one again."});
            close();
        }
        const bool due = !last_try || now - *last_try >= retry_seconds;
        if (mixer || !due || scene.with<Sound>().empty()) return;
        Result<std::unique_ptr<Mixer>> opened = Mixer::open(output == Output::device, sample_rate);
        if (opened) {
            mixer = std::move(*opened);
            listed_version.reset();
        } else if (!last_try) {
            report(opened.error());
        }
        last_try = now;
    }

    /// Drops the mixer and all that it holds. Each playback keeps its time.
    void close() {
        for (std::size_t index = 0; index < channel_count; ++index) mixer->stop(index);
        channels = {};
        reverbs = {};
        for (auto& [object, playback] : playbacks) playback.clip = nullptr;
        mixer = nullptr;
    }

    std::shared_ptr<const Clip> load(const std::string& file, const std::string& object) {
        if (file.empty() || unreadable.contains(file)) return nullptr;
        if (auto known = clips[file].lock()) return known;
        const auto sound = read_sound_file(file);
        const auto handle = sound.and_then([&](const MonoSamples& samples) { return mixer->add_clip(samples); });
        if (!handle) {
            unreadable.insert(file);
            report({handle.error().code,
                    fmt::format("The sound of \"{}\" is silent. {}", object, handle.error().message)});
            return nullptr;
        }
        auto clip = std::make_shared<Clip>(*mixer, *handle, sound->seconds());
        clips[file] = clip;
        return clip;
    }

    void list_sounds(const Scene& scene) {
        const bool same_scene = listed_scene == scene.identity();
        if (same_scene && listed_version == scene.version<Sound>()) return;
        listed_scene = scene.identity();
        listed_version = scene.version<Sound>();
        const auto before = std::exchange(playbacks, {});
        if (!same_scene) unreadable.clear();
        by_space.clear();
        longest_range = 0;
        for (const ObjectId object : scene.with<Sound>()) {
            if (!scene.in_world(object)) continue;
            const Sound& sound = *scene.get<Sound>(object);
            Playback playback{.object = object, .file = file_of(sound), .loop = sound.loop, .started = now};
            if (mixer) playback.clip = load(playback.file, scene.id(object));
            if (mixer && !playback.clip) continue;
            const auto old = same_scene ? before.find(object) : before.end();
            const bool goes_on =
                old != before.end() && old->second.file == playback.file && old->second.loop == sound.loop;
            if (goes_on) playback.started = old->second.started;
            by_space[scene.space(object)].push_back(&(playbacks[object] = playback));
            longest_range = std::max(longest_range, sound.range);
        }
    }

    /// The sounds that may be in earshot, loudest first.
    std::vector<Heard> candidates(const Scene& scene, const Earshot& earshot) const {
        std::vector<Heard> found;
        for (const SpaceId space : earshot.spaces()) {
            const auto here = by_space.find(space);
            if (here == by_space.end()) continue;
            for (const Playback* playback : here->second) {
                const Sound& sound = *scene.get<Sound>(playback->object);
                const bool ended = !sound.loop && now - playback->started > playback->clip->seconds;
                if (ended || !(sound.gain > 0)) continue;
                const SoundQuery query{.range = sound.range, .routes = voices_per_channel, .source = playback->object};
                const Place place = scene.pose(playback->object).place();
                const double least = earshot.least_distance_from(place);
                if (least <= sound.range)
                    found.push_back({playback, place, query, std::min(sound.gain, max_sound_gain), least});
            }
        }
        std::stable_sort(found.begin(), found.end(), louder);
        return found;
    }

    /// The loudest sounds in earshot.
    std::vector<Heard> listen(const Scene& scene, const Earshot& earshot) const {
        std::vector<Heard> heard;
        for (Heard& next : candidates(scene, earshot)) {
            if (heard.size() == max_heard && !louder(next, heard.back())) break;
            next.lines = earshot.lines_from(next.place, next.query);
            if (next.lines.empty()) continue;
            next.distance = earshot.distance_along(next.lines.front());
            const auto rank = std::upper_bound(heard.begin(), heard.end(), next, louder);
            heard.insert(rank, std::move(next));
            if (heard.size() > max_heard) heard.pop_back();
        }
        return heard;
    }

    /// Each space's reverb gets its share of the route's length, which does not jump at a crossing.
    Voice voice_of(const Scene& scene, const SoundRoute& route) {
        Voice voice{.direction = route.direction, .gain = route.gain, .high_gain = route.high_gain};
        for (const SoundStretch& stretch : route.stretches) {
            const double decay = scene.environment(stretch.from.space).reverb;
            const double share = route.distance > 0 ? stretch.length / route.distance : 1;
            if (decay > 0) voice.reverb_gains[reverbs.choose(*mixer, decay, now)] += share;
        }
        return voice;
    }

    Voices voices_of(const Scene& scene, const Earshot& earshot, const Heard& heard) {
        Voices voices;
        double amplitude = 0;
        double energy = 0;
        for (std::size_t index = 0; index < heard.lines.size(); ++index) {
            voices[index] = voice_of(scene, earshot.describe(heard.lines[index], heard.query));
            amplitude += voices[index].gain;
            energy += voices[index].gain * voices[index].gain;
        }
        // The voices are in phase, so their amplitudes add; those of real routes are not, and add as energies.
        const double out_of_phase = amplitude > 0 ? std::sqrt(energy) / amplitude : 0;
        for (Voice& voice : voices) voice.gain *= volume * heard.gain * out_of_phase;
        return voices;
    }

    void play(const Playback& playback, const Voices& wanted) {
        const auto holding = [&](const std::optional<Playback>& which) {
            return std::find_if(channels.begin(), channels.end(),
                                [&](const Channel& one) { return one.playback == which; });
        };
        auto channel = holding(playback);
        if (channel == channels.end()) {
            channel = holding(std::nullopt);
            if (channel == channels.end()) return;
            // A sound that starts now keeps its attack. One that comes into earshot fades in.
            const bool starts = playback.started == now;
            *channel = {.playback = playback, .voices = starts ? wanted : Voices{}, .waits = !starts};
            mixer->start(channel - channels.begin(), playback.clip->handle, playback.loop,
                         std::fmod(now - playback.started, playback.clip->seconds));
        }
        channel->wanted = wanted;
    }

    void mix(double seconds) {
        for (std::size_t index = 0; index < channel_count; ++index) {
            Channel& channel = channels[index];
            if (!channel.playback) continue;
            if (silent(channel.voices) && silent(channel.wanted)) {
                mixer->stop(index);
                channel = {};
                continue;
            }
            const Voices wanted = std::exchange(channel.wanted, {});
            if (!std::exchange(channel.waits, false)) glide(channel.voices, wanted, seconds);
            mixer->set_voices(index, channel.voices);
        }
        reverbs.release(*mixer, now);
    }
};

Audio::Audio(Output output) : state_(std::make_unique<State>()) {
    state_->output = output;
}

Audio::Audio(Audio&&) noexcept = default;
Audio& Audio::operator=(Audio&&) noexcept = default;
Audio::~Audio() = default;

void Audio::update(const Scene& scene, const CollisionWorld& world, const Pose& listener, double seconds) {
    State& state = *state_;
    if (state.paused) return;
    seconds = std::isfinite(seconds) ? std::max(seconds, 0.0) : 0;
    state.now += seconds;
    state.keep_open(scene);
    state.list_sounds(scene);
    if (!state.mixer) return;

    const Earshot earshot(world, listener, state.longest_range);
    state.mixer->begin_changes();
    for (const Heard& heard : state.listen(scene, earshot))
        state.play(*heard.playback, state.voices_of(scene, earshot, heard));
    state.mix(seconds);
    state.mixer->end_changes();
}

void Audio::set_paused(bool paused) {
    State& state = *state_;
    if (std::exchange(state.paused, paused) == paused || !paused || !state.mixer) return;
    if (state.output == Output::device) state.mixer->fade_out();
    for (std::size_t index = 0; index < channel_count; ++index) state.mixer->stop(index);
    state.channels = {};
}

void Audio::set_volume(double volume) {
    state_->volume = volume > 0 ? std::min(volume, max_sound_gain) : 0;
}

void Audio::render(std::span<float> samples) {
    std::fill(samples.begin(), samples.end(), 0.0F);
    if (state_->mixer && state_->output == Output::samples) state_->mixer->render(samples);
}

std::span<const Error> Audio::problems() const {
    return state_->problems;
}

} // namespace fold
