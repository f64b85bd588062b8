#include "audio/one_shots.hpp"

#include "audio/playback.hpp"
#include "audio/sound_stream.hpp"
#include "scene/sound_cues.hpp"

namespace fold {

double OneShots::seconds_of(const std::string& file) {
    const auto [known, is_new] = lengths_.try_emplace(file, 0);
    if (is_new)
        if (const Result<SoundStream> stream = SoundStream::open(file)) known->second = stream->seconds();
    return known->second;
}

void OneShots::update(Scene& scene) {
    // What was heard from its beginning, though late, must be heard to its end.
    const double lately = scene.time() - 2 * longest_late_start;
    std::vector<ObjectId> ended;
    for (const ObjectId object : scene.with<Sound>()) {
        const Sound& sound = *scene.get<Sound>(object);
        if (!sound.transient) continue;
        const double since = sound.cue.since.value_or(0);
        const double offset = sound.cue.offset + (lately - since) * sound.pitch;
        const bool has_run_out = !sound.loop && !sound.paused && since < lately && offset > seconds_of(file_of(sound));
        if (has_run_out || share_until_stop(sound, lately) == 0) ended.push_back(object);
    }
    for (const ObjectId object : ended) (void)scene.destroy(object);
}

} // namespace fold
