#include "audio/earshot.hpp"
#include "audio/streams.hpp"
#include "audio/voices.hpp"
#include "core/log.hpp"
#include "scene/sound_cues.hpp"

#include <foldspace/audio/audio.hpp>
#include <foldspace/scene/sounds.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <unordered_set>
#include <utility>

namespace fold {
namespace {

/// The rest of the channels are for sounds that are fading out.
constexpr std::size_t max_heard = channel_count * 3 / 4;
/// Between tries to open a device.
constexpr double retry_seconds = 1;
/// So many short files stay in memory after their last use, since footsteps and shots come again.
constexpr std::size_t recent_clips = 64;
constexpr double longest_recent_clip = 10;

struct Channel {
    std::uint64_t number = 0; ///< Its playback's, or 0 while it is free.
    std::shared_ptr<const LoadedClip> clip;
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

/// What a sound comes from, and is not muffled by: for a one-shot, the object that it was played on.
ObjectId maker_of(const Scene& scene, const Playback& playback) {
    const ObjectId parent = scene.parent(playback.object);
    return playback.sound.transient && parent && scene.get<Space>(parent) == nullptr ? parent : playback.object;
}

} // namespace

struct Audio::State {
    Output output = Output::device;
    double volume = 1;
    std::unordered_map<std::string, double> bus_volumes;
    double now = 0;
    bool paused = false;
    std::vector<Error> problems;

    std::optional<double> last_try; ///< To open the mixer.
    std::unique_ptr<Mixer> mixer;
    ReverbPool reverbs;
    std::array<Channel, channel_count> channels;
    std::unordered_map<std::string, std::weak_ptr<const LoadedClip>> clips;
    std::deque<std::shared_ptr<const LoadedClip>> recent;
    StreamPlayers streams;
    std::unordered_map<std::string, double> streamed_seconds;
    std::unordered_set<std::string> unreadable;

    std::optional<std::uint64_t> listed_scene;
    std::optional<std::uint64_t> listed_version; ///< Of that scene's sounds.
    std::unordered_map<ObjectId, Playback> playbacks;
    std::unordered_map<SpaceId, std::vector<const Playback*>> by_space;
    std::vector<const Playback*> placeless;
    std::uint64_t playbacks_made = 0;
    double longest_range = 0;

    ~State() {
        const auto sounding = [](const Channel& channel) { return !silent(channel.voices); };
        const bool is_heard = std::any_of(channels.begin(), channels.end(), sounding) || !streams.is_silent();
        if (output == Output::device && is_heard) mixer->fade_out();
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

    void silence() {
        for (std::size_t index = 0; index < channel_count; ++index) mixer->stop(index);
        channels = {};
        streams.stop(*mixer);
    }

    /// Drops the mixer and all that it holds. Each playback keeps its time.
    void close() {
        silence();
        recent.clear();
        reverbs = {};
        for (auto& [object, playback] : playbacks) playback.clip = nullptr;
        mixer = nullptr;
    }

    void give_up_on(const std::string& file, const std::string& object, const Error& error) {
        unreadable.insert(file);
        report({error.code, fmt::format("The sound of \"{}\" is silent. {}", object, error.message)});
    }

    Result<std::shared_ptr<const LoadedClip>> load(const std::string& file) {
        if (auto known = clips[file].lock()) return known;
        const auto sound = read_sound_file(file);
        const auto handle = sound.and_then([&](const MonoSamples& samples) { return mixer->add_clip(samples); });
        if (!handle) return fail(handle.error());
        const auto clip = std::make_shared<const LoadedClip>(*mixer, *handle, sound->seconds());
        clips[file] = clip;
        if (clip->seconds <= longest_recent_clip) recent.push_back(clip);
        if (recent.size() > recent_clips) recent.pop_front();
        return clip;
    }

    Result<double> seconds_streamed(const std::string& file) {
        if (const auto known = streamed_seconds.find(file); known != streamed_seconds.end()) return known->second;
        return SoundStream::open(file).map(
            [&](const SoundStream& stream) { return streamed_seconds[file] = stream.seconds(); });
    }

    /// Returns whether its file can be played.
    bool prepare(Playback& playback, const std::string& object) {
        const std::string& file = file_of(playback.sound);
        if (file.empty() || unreadable.contains(file)) return false;
        const auto take_clip = [&](const std::shared_ptr<const LoadedClip>& clip) {
            playback.clip = clip;
            return clip->seconds;
        };
        const Result<double> seconds = playback.sound.placed ? load(file).map(take_clip) : seconds_streamed(file);
        if (!seconds) give_up_on(file, object, seconds.error());
        playback.seconds = seconds.value_or(0);
        return seconds.has_value();
    }

    Playback started(const Scene& scene, ObjectId object) {
        const Sound& sound = *scene.get<Sound>(object);
        const double late = scene.time() - sound.cue.since.value_or(scene.time());
        const bool is_late = late > longest_late_start;
        return {.object = object,
                .sound = sound,
                .number = ++playbacks_made,
                .started = is_late ? now - late : now,
                .since = now,
                .offset = is_late ? offset_at(sound, scene.time()) : sound.cue.offset};
    }

    Playback continued(Playback playback, ObjectId object, const Sound& sound) {
        // The mixer has run on a little while it faded out.
        if (playback.sound.paused && !sound.paused) playback.number = ++playbacks_made;
        playback.offset = playback.offset_at(now);
        playback.since = now;
        playback.object = object;
        playback.sound = sound;
        return playback;
    }

    using Playbacks = std::unordered_map<ObjectId, Playback>;

    /// The playback that a sound goes on from, if any. In another scene only music does, and only once.
    static Playbacks::iterator earlier_of(Playbacks& before, bool same_scene, ObjectId object, const Sound& sound) {
        const auto is_alike = [&](const auto& entry) {
            const Sound& old = entry.second.sound;
            return file_of(old) == file_of(sound) && old.loop == sound.loop && old.placed == sound.placed;
        };
        if (!same_scene) return sound.placed || !sound.loop ? before.end() : std::ranges::find_if(before, is_alike);
        const auto old = before.find(object);
        const bool goes_on =
            old != before.end() && is_alike(*old) && old->second.sound.cue.replays == sound.cue.replays;
        return goes_on ? old : before.end();
    }

    void list_sounds(const Scene& scene) {
        const bool same_scene = listed_scene == scene.identity();
        if (same_scene && listed_version == scene.version<Sound>()) return;
        listed_scene = scene.identity();
        listed_version = scene.version<Sound>();
        Playbacks before = std::exchange(playbacks, {});
        if (!same_scene) {
            unreadable.clear();
            streamed_seconds.clear();
            recent.clear();
        }
        by_space.clear();
        placeless.clear();
        longest_range = 0;
        for (const ObjectId object : scene.with<Sound>()) {
            if (!scene.in_world(object)) continue;
            const Sound& sound = *scene.get<Sound>(object);
            const auto old = earlier_of(before, same_scene, object, sound);
            Playback playback = old != before.end() ? continued(std::move(before.extract(old).mapped()), object, sound)
                                                    : started(scene, object);
            if (mixer && !prepare(playback, scene.id(object))) continue;
            const Playback* listed = &(playbacks[object] = std::move(playback));
            (sound.placed ? by_space[scene.space(object)] : placeless).push_back(listed);
            if (sound.placed) longest_range = std::max(longest_range, sound.range);
        }
    }

    static bool is_running(const Scene& scene, const Playback& playback) {
        return !playback.sound.paused && share_until_stop(playback.sound, scene.time()) > 0;
    }

    /// With its bus and its fades, and without the whole's volume.
    double gain_of(const Scene& scene, const Playback& playback) const {
        const Sound& sound = playback.sound;
        const auto chosen = bus_volumes.find(sound.bus);
        const double bus = bus_gain(scene, sound.bus) * (chosen != bus_volumes.end() ? chosen->second : 1);
        const double fades = playback.envelope(now) * share_until_stop(sound, scene.time());
        return std::min(sound.gain * bus, max_sound_gain) * fades;
    }

    /// The sounds that may be in earshot, loudest first.
    std::vector<Heard> candidates(const Scene& scene, const Earshot& earshot) const {
        std::vector<Heard> found;
        for (const SpaceId space : earshot.spaces()) {
            const auto here = by_space.find(space);
            if (here == by_space.end()) continue;
            for (const Playback* playback : here->second) {
                if (!is_running(scene, *playback) || playback->has_ended(now)) continue;
                const double gain = gain_of(scene, *playback);
                if (!(gain > 0)) continue;
                const SoundQuery query{
                    .range = playback->sound.range, .routes = voices_per_channel, .source = maker_of(scene, *playback)};
                const Place place = scene.pose(playback->object).place();
                const double least = earshot.least_distance_from(place);
                if (least <= query.range) found.push_back({playback, place, query, gain, least});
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
        auto channel = std::ranges::find(channels, playback.number, &Channel::number);
        const bool is_new = channel == channels.end();
        if (is_new) channel = std::ranges::find(channels, 0U, &Channel::number);
        if (channel == channels.end()) return;
        const auto index = static_cast<std::size_t>(channel - channels.begin());
        mixer->set_pitch(index, playback.sound.pitch);
        if (is_new) {
            // A sound that starts now keeps its attack. One that comes into earshot fades in.
            const bool starts = playback.started == now;
            *channel = {playback.number, playback.clip, starts ? wanted : Voices{}, {}, !starts};
            mixer->start(index, playback.clip->handle, playback.sound.loop, playback.offset_in_file(now));
        }
        channel->wanted = wanted;
    }

    void stream(const Scene& scene, double seconds) {
        for (const Playback* playback : placeless) {
            const std::string& file = file_of(playback->sound);
            // A device plays a little behind the clock, so a stream is left to run out by itself.
            if (!is_running(scene, *playback) || playback->has_ended(now - longest_late_start)) continue;
            if (unreadable.contains(file)) continue;
            if (const Result<> playing = streams.play(*playback, volume * gain_of(scene, *playback), now); !playing)
                give_up_on(file, scene.id(playback->object), playing.error());
        }
        streams.mix(*mixer, seconds, output == Output::samples);
    }

    void mix(double seconds) {
        for (std::size_t index = 0; index < channel_count; ++index) {
            Channel& channel = channels[index];
            if (channel.number == 0) continue;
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
    state.stream(scene, seconds);
}

void Audio::set_paused(bool paused) {
    State& state = *state_;
    if (std::exchange(state.paused, paused) == paused || !paused || !state.mixer) return;
    if (state.output == Output::device) state.mixer->fade_out();
    state.silence();
}

void Audio::set_volume(double volume) {
    state_->volume = volume > 0 ? std::min(volume, max_sound_gain) : 0;
}

void Audio::set_bus_volume(const std::string& bus, double volume) {
    state_->bus_volumes[bus] = volume > 0 ? std::min(volume, max_sound_gain) : 0;
}

void Audio::render(std::span<float> samples) {
    std::fill(samples.begin(), samples.end(), 0.0F);
    if (state_->mixer && state_->output == Output::samples) state_->mixer->render(samples);
}

std::span<const Error> Audio::problems() const {
    return state_->problems;
}

} // namespace fold
