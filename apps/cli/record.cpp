#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/audio/audio.hpp>
#include <foldspace/runtime/world.hpp>

namespace fold::cli {
namespace {

constexpr std::size_t channels = 2;
constexpr std::size_t steps_a_second = 120;
constexpr std::size_t step_samples = channels * Audio::sample_rate / steps_a_second;
constexpr double step_seconds = 1.0 / steps_a_second;

struct RecordCall {
    std::string level;
    std::string output;
    std::optional<std::string> listener;
    double seconds = 5;
    double walk = 0;
    bool json = false;
};

void print_recording_json(const RecordCall& call, std::span<const float> samples) {
    float peak = 0;
    for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    print_json(json_object({{"file", json(call.output)},
                            {"seconds", json(static_cast<double>(samples.size()) / channels / Audio::sample_rate)},
                            {"sample_rate", json(Audio::sample_rate)},
                            {"peak", json(static_cast<double>(peak))}}));
}

Result<> record(const RecordCall& call) {
    if (!call.output.ends_with(".wav") && !call.output.ends_with(".WAV"))
        return wrong_call(fmt::format("{} does not end in .wav, which is the only format written.", call.output));
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    if (Result<> free = check_output(*level, call.output); !free) return free;
    const Scene& scene = level->scene();
    const Result<ObjectId> listener = call.listener ? find_object(scene, *call.listener, "--listener") : ObjectId{};
    if (!listener) return fail(listener.error());

    const bool walks = call.walk != 0 || !*listener;
    CameraFollower follower;
    WorldDef def{.player = walks};
    if (*listener) def.start = follower.follow(scene, *listener);
    World world(*level, def);
    // With no ground under it, a listener that stands still must not fall away.
    const CharacterInput input{.move = {0, call.walk}, .fly = call.walk == 0};
    Audio audio(Audio::Output::samples);
    std::vector<float> samples(channels * static_cast<std::size_t>(std::llround(call.seconds * Audio::sample_rate)));
    for (std::size_t done = 0; done < samples.size(); done += step_samples) {
        if (Result<> advanced = world.advance(step_seconds, input); !advanced) return advanced;
        audio.update(scene, world.collision(), walks ? world.eye_pose() : follower.follow(scene, *listener).pose,
                     step_seconds);
        if (!audio.problems().empty()) return fail(audio.problems().front());
        audio.render(std::span(samples).subspan(done, std::min(step_samples, samples.size() - done)));
    }
    if (Result<> saved = save_wav(call.output, samples); !saved) return saved;
    if (call.json) print_recording_json(call, samples);
    return {};
}

} // namespace

void add_record(const Command& program) {
    const auto call = std::make_shared<RecordCall>();
    const Command command = program.command("record", "Write what a listener hears to a WAV file");
    command.option("LEVEL", call->level, level_help);
    command.option("-o,--output", call->output, "The file to write").required().called("FILE");
    command.option("--listener", call->listener, "The object that listens (the player)").called("ID");
    command.option("--seconds", call->seconds, "How long to run, up to 600").range(0, 600);
    command.option("--walk", call->walk, "Walk straight ahead from there, at this share of the player's speed")
        .range(-1, 1);
    command.json_flag(call->json);
    command.run([call] { return record(*call); });
}

} // namespace fold::cli
