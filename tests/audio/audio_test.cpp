#include "audio/checks.hpp"
#include "audio/voices.hpp"
#include "support/process.hpp"
#include "support/rooms.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/audio/audio.hpp>
#include <foldspace/scene/sounds.hpp>

#include <gmock/gmock.h>

#include <sndfile.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <numbers>
#include <random>

namespace fold {
namespace {

constexpr double step = 1.0 / 60;
constexpr std::size_t step_samples = 2 * Audio::sample_rate / 60;
constexpr int left = 0;
constexpr int right = 1;
/// The corners of a ramp add a little. A step of 1% of the tone would give 10.
constexpr double most_added_roughness = 3;

double level(std::span<const float> samples, int side) {
    double sum = 0;
    for (std::size_t index = side; index < samples.size(); index += 2) sum += samples[index] * samples[index];
    return std::sqrt(2 * sum / static_cast<double>(samples.size()));
}

/// The greatest second difference. A click makes it far greater than a low tone does.
double roughness(std::span<const float> samples) {
    double greatest = 0;
    for (std::size_t index = 4; index < samples.size(); ++index)
        greatest = std::max<double>(greatest, std::abs(samples[index] - 2 * samples[index - 2] + samples[index - 4]));
    return greatest;
}

/// That of a steady tone of 240 Hz that is as loud.
double pure_roughness(std::span<const float> samples) {
    const double radians_a_sample = 2 * std::numbers::pi * 240 / Audio::sample_rate;
    return radians_a_sample * radians_a_sample * *std::max_element(samples.begin(), samples.end());
}

class Hearing : public testing::Test, protected test::Rooms {
protected:
    Hearing() {
        scene = test::two_rooms().scene;
        radio = with(add("radio", {0, 1, 0}, scene.find("far")), Sound{.path = tone(240)});
    }

    /// A file of a quarter of a second.
    std::string tone(double hertz) {
        std::vector<float> samples(Audio::sample_rate / 2);
        for (std::size_t frame = 0; 2 * frame < samples.size(); ++frame)
            samples[2 * frame] = samples[2 * frame + 1] = static_cast<float>(
                0.5 * std::sin(2 * std::numbers::pi * hertz * static_cast<double>(frame) / Audio::sample_rate));
        const auto path = folder.path() / ("tône " + std::to_string(hertz) + ".wav");
        test::must(save_wav(path, samples));
        return path;
    }

    std::vector<float> listen(
        int steps, const std::function<void()>& each_step = [] {}) {
        std::vector<float> samples(steps * step_samples);
        for (int index = 0; index < steps; ++index) {
            each_step();
            world.update(scene);
            audio.update(scene, world, ear, step);
            for (std::size_t done = 0; done < step_samples; done += samples_a_call)
                audio.render(std::span(samples).subspan(index * step_samples + done, samples_a_call));
        }
        return samples;
    }

    std::vector<float> settled() {
        listen(20);
        return listen(6);
    }

    void stand(const dvec3& position, double yaw_degrees = 0) {
        ear = {to_matrix({.position = position, .rotation = rotation_from_degrees({0, yaw_degrees, 0})})};
    }

    /// Expects the level to change little from each step to the next.
    static void expect_even(std::span<const float> samples) {
        for (std::size_t at = step_samples; at + step_samples <= samples.size(); at += step_samples) {
            const auto before = samples.subspan(at - step_samples, step_samples);
            const double louder = std::max(level(before, left), level(before, right));
            ASSERT_GT(louder, 0.01);
            for (const int side : {left, right})
                ASSERT_NEAR(level(samples.subspan(at, step_samples), side), level(before, side), 0.03 * louder)
                    << at / step_samples;
        }
        EXPECT_LT(roughness(samples), 1.5 * pure_roughness(samples));
    }

    /// Expects a change to be heard, and to add little to the roughness of the tone before or after it.
    void expect_to_glide(const char* what, const std::function<void()>& change) {
        const auto before = settled();
        change();
        std::vector<float> samples = before;
        const auto during = listen(20);
        samples.insert(samples.end(), during.begin(), during.end());
        const auto after = listen(6);
        std::vector<float> difference(after.size());
        std::transform(after.begin(), after.end(), before.begin(), difference.begin(), std::minus());
        EXPECT_GT(level(difference, left), 0.01 * level(before, left)) << what;
        EXPECT_LT(roughness(samples), most_added_roughness * std::max(roughness(before), roughness(after))) << what;
    }

    test::ScratchFolder folder;
    std::size_t samples_a_call = step_samples;
    ObjectId radio;
    Pose ear{to_matrix({.position = {0, 1, 0}})};
    CollisionWorld world;
    Audio audio{Audio::Output::samples};
};

/// The radio is gone, and the scene's time runs.
class Cueing : public Hearing {
protected:
    Cueing() { test::must(scene.destroy(radio)); }

    std::vector<float> run(int steps) {
        return listen(steps, [&] { scene.set_time(scene.time() + step); });
    }

    /// A file of 3 s whose left side rises steadily from silence to 0.6, so that its level tells the time. The right
    /// side is silent.
    std::string swell() {
        std::vector<float> samples(std::size_t{6} * Audio::sample_rate);
        for (std::size_t frame = 0; 2 * frame < samples.size(); ++frame) {
            const double seconds = static_cast<double>(frame) / Audio::sample_rate;
            samples[2 * frame] = static_cast<float>(0.2 * seconds * std::sin(2 * std::numbers::pi * 240 * seconds));
        }
        test::must(save_wav(folder.path() / "swell.wav", samples));
        return folder.path() / "swell.wav";
    }

    double seconds_into_swell() { return level(run(1), left) * std::numbers::sqrt2 / 0.2; }
};

int rises_through_zero(std::span<const float> samples) {
    int count = 0;
    for (std::size_t index = 2; index < samples.size(); index += 2)
        count += samples[index - 2] < 0 && samples[index] >= 0 ? 1 : 0;
    return count;
}

TEST_F(Cueing, AOneShotIsHeardThroughAnOpeningAtItsPitchAndEnds) {
    stand({0, 1, 2});
    const Place beyond = scene.pose(add("spot", {0, 1, 0}, scene.find("far"))).place();
    const ObjectId shot = play_sound(scene, {.path = tone(240), .loop = false, .pitch = 2}, beyond).value();
    const std::vector<float> first = run(6);
    EXPECT_GT(level(first, left), 0.005);
    EXPECT_NEAR(rises_through_zero(first), 48, 2);
    run(4);
    EXPECT_LT(level(run(6), left), 1e-4);
    test::must(replay_sound(scene, shot));
    EXPECT_NEAR(level(run(6), left), level(first, left), 0.02 * level(first, left));
}

TEST_F(Cueing, MusicIsStereoAndPausesReplaysAndLoops) {
    const ObjectId music = play_sound(scene, {.path = swell()}).value();
    EXPECT_LT(level(run(60), right), 1e-4);
    EXPECT_NEAR(seconds_into_swell(), 1, 0.03);
    test::must(pause_sound(scene, music, true));
    run(30);
    EXPECT_LT(seconds_into_swell(), 1e-3);
    test::must(pause_sound(scene, music, false));
    run(90);
    EXPECT_NEAR(seconds_into_swell(), 2.5, 0.05);
    run(58);
    EXPECT_NEAR(seconds_into_swell(), 0.5, 0.05);
    test::must(replay_sound(scene, music, 1.5));
    run(30);
    EXPECT_NEAR(seconds_into_swell(), 2, 0.03);

    // As after a save is resumed.
    audio = Audio(Audio::Output::samples);
    run(29);
    EXPECT_NEAR(seconds_into_swell(), 2.5, 0.05);
}

TEST_F(Cueing, MusicThatTheNextSceneHasTooPlaysOn) {
    const Sound music{.path = swell()};
    ASSERT_TRUE(play_sound(scene, music));
    run(60);
    scene = Scene();
    ASSERT_TRUE(play_sound(scene, music));
    run(30);
    EXPECT_NEAR(seconds_into_swell(), 1.5, 0.03);
}

TEST_F(Cueing, FadesAndBusesScaleASoundWithOrWithoutAPlace) {
    stand({0, 1, 2});
    for (const bool placed : {true, false}) {
        const Sound sound{.path = tone(240), .fade_in = 1, .bus = "voices"};
        const ObjectId object =
            (placed ? play_sound(scene, sound, Place{{0, 1, 1}}) : play_sound(scene, sound)).value();
        run(30);
        const double half_way = level(run(1), left);
        const std::vector<float> rising = run(40);
        EXPECT_LT(roughness(rising), 1.5 * pure_roughness(rising));
        const double full = level(run(1), left);
        EXPECT_NEAR(half_way / full, 0.5, 0.05) << placed;

        audio.set_bus_volume("voices", 0.5);
        audio.set_bus_volume("music", 0);
        const ObjectId bus = with(add(placed ? "bus" : "other bus", {}), SoundBus{"voices", 0.4});
        run(20);
        EXPECT_NEAR(level(run(1), left) / full, 0.2, 0.005) << placed;
        test::must(scene.destroy(bus));
        audio.set_bus_volume("voices", 1);

        test::must(stop_sound(scene, object, 1));
        run(30);
        EXPECT_NEAR(level(run(1), left) / full, 0.5, 0.05) << placed;
        run(50);
        EXPECT_LT(level(run(1), left), 1e-4) << placed;
    }
}

TEST_F(Cueing, AStreamThatCannotBeReadIsReportedOnce) {
    ASSERT_TRUE(play_sound(scene, {.path = folder.write("noise.ogg", "not a sound")}));
    EXPECT_EQ(level(run(5), left), 0);
    EXPECT_THAT(audio.problems(), testing::ElementsAre(testing::Field(&Error::code, "bad-sound")));
}

TEST_F(Hearing, SoundComesFromTheDoor) {
    stand({0, 1, 0}, 90);
    const auto door_on_the_right = settled();
    EXPECT_GT(level(door_on_the_right, right), 3 * level(door_on_the_right, left));
    stand({0, 1, 0}, -90);
    const auto door_on_the_left = settled();
    EXPECT_GT(level(door_on_the_left, left), 3 * level(door_on_the_left, right));
}

TEST_F(Hearing, TheLevelHalvesAsTheRouteDoublesAndEndsAtTheRange) {
    stand({0, 1, -3});
    const double at_five = level(settled(), left);
    EXPECT_GT(at_five, 0.02);
    stand({0, 1, 2});
    EXPECT_NEAR(level(settled(), left), at_five / 2, at_five / 200);
    with(radio, Sound{.path = tone(240), .range = 9.9});
    EXPECT_LT(level(settled(), left), 1e-5);
}

TEST_F(Hearing, TheVolumeScalesEverythingAndZeroMutes) {
    const double full = level(settled(), left);
    ASSERT_GT(full, 0.01);
    audio.set_volume(0.25);
    EXPECT_NEAR(level(settled(), left), full / 4, full / 200);
    audio.set_volume(0);
    EXPECT_LT(level(settled(), left), 1e-6);
}

TEST_F(Hearing, APauseIsSilentAndUsesUpNoSound) {
    const double full = level(settled(), left);
    ASSERT_GT(full, 0.01);
    audio.set_paused(true);
    EXPECT_LT(level(settled(), left), 1e-3 * full);
    audio.set_paused(false);
    EXPECT_NEAR(level(settled(), left), full, 0.01 * full);

    test::must(scene.destroy(radio));
    with(add("bell", {0, 1, 0}, scene.find("far")), Sound{.path = tone(240), .loop = false});
    listen(2);
    audio.set_paused(true);
    listen(60);
    audio.set_paused(false);
    EXPECT_GT(level(listen(6), left), 0.5 * full);
    EXPECT_LT(level(settled(), left), 1e-3 * full);
}

TEST_F(Hearing, ASealedSpaceIsSilentAndADoorShutsWithoutAClick) {
    const auto before = settled();
    test::must(scene.destroy(scene.find("b")));
    std::vector<float> samples = before;
    const auto after = listen(20);
    samples.insert(samples.end(), after.begin(), after.end());
    EXPECT_LT(roughness(samples), 2 * roughness(before));
    EXPECT_LT(level(listen(3), left), 1e-6);
}

TEST_F(Hearing, NothingJumpsWhenTheListenerCrosses) {
    move("radio", {2, 1, 0});
    stand({0.2, 1, -3}, -10);
    settled();
    expect_even(listen(80, [&] { scene.topology()->move(ear, {0, 0, -1.5 * step}); }));
    EXPECT_EQ(ear.space, scene.space(radio));
}

TEST_F(Hearing, NothingTicksWhileTheListenerCrossesWithTheSourceToOneSide) {
    move("radio", {4, 1, 4});
    stand({0, 1, -3.5});
    settled();
    const auto samples = listen(60, [&] { scene.topology()->move(ear, {0, 0, -3 * step}); });
    EXPECT_EQ(ear.space, scene.space(radio));
    EXPECT_LT(roughness(samples), 1.5 * pure_roughness(samples));
}

TEST_F(Hearing, EverySuddenChangeGlides) {
    // A quarter of a period late, so that each step begins at a crest, where a jump is greatest.
    std::array<float, 2 * Audio::sample_rate / 240 / 4> late{};
    listen(1);
    audio.render(late);
    for (const std::size_t samples : {step_samples, std::size_t{2}}) {
        SCOPED_TRACE(samples);
        samples_a_call = samples;
        ObjectId pillar;
        expect_to_glide("a pillar comes", [&] { pillar = box({0, 1, -2}, {0.5, 2, 0.5}); });
        expect_to_glide("it goes", [&] { test::must(scene.destroy(pillar)); });
        expect_to_glide("the head turns", [&] { stand({0, 1, 0}, 90); });
        expect_to_glide("it turns right round", [&] { stand({0, 1, 0}, -90); });
        expect_to_glide("the route goes", [&] { test::must(scene.set_visible(scene.find("b"), false)); });
        expect_to_glide("it comes back", [&] { test::must(scene.set_visible(scene.find("b"), true)); });
        expect_to_glide("the volume falls", [&] { audio.set_volume(0.2); });
        expect_to_glide("the gain rises", [&] { with(radio, Sound{.path = tone(240), .gain = 5}); });
        with(radio, Sound{.path = tone(240)});
        audio.set_volume(1);
        stand({0, 1, 0});
    }
    samples_a_call = step_samples;
    expect_to_glide("a reverb comes", [&] { with(scene.find("far"), Space{.reverb = 2}); });
    expect_to_glide("it changes", [&] { with(scene.find("far"), Space{.reverb = 5}); });
    expect_to_glide("it goes", [&] { with(scene.find("far"), Space{}); });
    const std::string silence = tone(0);
    expect_to_glide("louder sounds take every channel", [&] {
        for (std::size_t index = 0; index < channel_count; ++index) with(add("", {0, 1, -1}), Sound{.path = silence});
    });
}

TEST(Voices, ADirectionTurnsToItsOppositeByEverSmallerSteps) {
    for (const dvec3& start : {dvec3(1, 0, 0), dvec3(0, 1, 0), dvec3(0, 0, 1)}) {
        Voices voices{{{.direction = start, .gain = 1}}};
        const Voices wanted{{{.direction = -start, .gain = 1}}};
        for (int frame = 0; frame < 200; ++frame) {
            const dvec3 before = voices[0].direction;
            glide(voices, wanted, 0.002);
            ASSERT_GT(glm::dot(glm::normalize(before), glm::normalize(voices[0].direction)), 0.95);
        }
        EXPECT_NEAR(glm::dot(voices[0].direction, start), -1, 1e-6);
    }
}

TEST_F(Hearing, NothingJumpsWhenTheSourceCrosses) {
    move("radio", {0.3, 1, 3});
    stand({1, 1, 0}, -30);
    settled();
    expect_even(listen(80, [&] {
        RuntimePose moved{scene.pose(radio)};
        scene.topology()->move(moved.pose, {0, 0, 1.5 * step});
        test::must(scene.set_runtime_pose(radio, moved));
    }));
    EXPECT_EQ(scene.space(radio), SpaceId{});
}

TEST_F(Hearing, AWallTakesMoreFromHighNotesThanFromLow) {
    const auto left_by_a_wall = [&](double hertz) {
        with(radio, Sound{.path = tone(hertz)});
        const double clear = level(settled(), left);
        const ObjectId wall = box({0, 1, -2}, {3, 2, 0.2});
        const double muffled = level(settled(), left);
        test::must(scene.destroy(wall));
        return muffled / clear;
    };
    const double low = left_by_a_wall(240);
    EXPECT_NEAR(low, 0.35, 0.02);
    EXPECT_LT(left_by_a_wall(6000), low / 3);
}

TEST_F(Hearing, TheReverbIsThatOfTheSpacesCrossed) {
    space("elsewhere", {.reverb = 5});
    const auto tail = [&](double reverb) {
        audio = Audio(Audio::Output::samples);
        with(scene.find("far"), Space{.reverb = reverb});
        with(radio, Sound{.path = tone(240), .loop = false});
        EXPECT_GT(level(listen(40), left), 0.005);
        return level(listen(10), left);
    };
    EXPECT_LT(tail(0), 1e-6);
    EXPECT_GT(tail(0.5), 1e-6);
    EXPECT_GT(tail(3), 20 * tail(0.5));
}

TEST_F(Hearing, AFileThatCannotBePlayedIsNamedOnceAndTheRestPlay) {
    with(add("missing", {}), Sound{.path = folder.path() / "none.wav"});
    with(add("text", {}), Sound{.path = folder.write("text.wav", "RIFF is not all it takes")});
    EXPECT_GT(level(settled(), left), 0.01);
    with(radio, Sound{.path = tone(240), .gain = 0.5});
    listen(1);
    ASSERT_EQ(audio.problems().size(), 2);
    EXPECT_EQ(audio.problems()[0].code, "missing-file");
    EXPECT_THAT(audio.problems()[1].message, testing::HasSubstr("text.wav"));
}

TEST_F(Hearing, AFileThatIsCutShortIsAWarningUntilItIsWholeAgain) {
    SoundCheck check;
    std::vector<float> noise(Audio::sample_rate * 3);
    std::generate(noise.begin(), noise.end(), [random = std::mt19937(1)]() mutable { return random() % 99 / 200.0F; });
    for (const int format : {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
                             SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_OGG | SF_FORMAT_VORBIS}) {
        SCOPED_TRACE(format);
        const std::filesystem::path path = folder.path() / "noise";
        SF_INFO info{.samplerate = Audio::sample_rate, .channels = 1, .format = format};
        SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
        ASSERT_EQ(sf_writef_float(file, noise.data(), std::ssize(noise)), std::ssize(noise));
        sf_close(file);
        with(radio, Sound{.path = path});
        EXPECT_THAT(check(scene), testing::IsEmpty());

        std::filesystem::resize_file(path, std::filesystem::file_size(path) * 2 / 3);
        const std::vector<Finding> found = check(scene);
        ASSERT_EQ(found.size(), 1);
        EXPECT_EQ(found[0].error.code, "sound-cut-short") << found[0].error.message;
        EXPECT_EQ(found[0].severity, Severity::warning);
    }
}

using HearingDeathTest = Hearing;

/// The device is OpenAL's writer of WAV files. It cannot be opened without its folder, and is lost when a write fails.
TEST_F(HearingDeathTest, ADeviceIsOpenedWhenItIsPluggedInAndAgainAfterItIsUnplugged) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto plug_and_unplug = [&] {
        const std::filesystem::path speaker = folder.path() / "socket" / "speaker.wav";
        const std::string settings = "drivers = wave\n[wave]\nfile = " + speaker.string() + "\n";
        setenv("ALSOFT_CONF", folder.write("alsoft.conf", settings).c_str(), 1);
        unsetenv("ALSOFT_DRIVERS");
        audio = Audio();
        const auto play_until = [&](const std::function<bool()>& happened) {
            const auto play = [&] {
                listen(6);
                return happened();
            };
            if (!test::eventually(play)) std::_Exit(1);
        };
        const auto sounds = [&] {
            constexpr std::size_t header_bytes = 100;
            const std::string written = test::contents(speaker);
            return written.size() > header_bytes && written.find_first_not_of('\0', header_bytes) != std::string::npos;
        };
        play_until([&] { return audio.problems().size() == 1; });
        std::filesystem::create_directory(speaker.parent_path());
        play_until(sounds);

        std::filesystem::remove_all(speaker.parent_path());
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit full{4096, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &full);
        play_until([&] { return audio.problems().size() == 2; });
        setrlimit(RLIMIT_FSIZE, &usual);
        std::filesystem::create_directory(speaker.parent_path());
        play_until(sounds);

        const bool said_no_more = audio.problems().size() == 2;
        audio = Audio();
        std::filesystem::remove_all(folder.path());
        std::_Exit(said_no_more ? 0 : 1);
    };
    EXPECT_EXIT(plug_and_unplug(), testing::ExitedWithCode(0), "No audio device.*device has gone");
}

TEST(AudioDeathTest, WithNoDeviceThereIsOneWarning) {
    // OpenAL reads its settings once, so this needs a process that starts afresh.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto listen = [] {
        setenv("ALSOFT_DRIVERS", "alsa", 1);
        setenv("ALSA_CONFIG_PATH", "/dev/null", 1);
        test::Rooms rooms;
        rooms.with(rooms.add("radio", {}), Sound{.path = "hum.wav"});
        CollisionWorld world;
        world.update(rooms.scene);
        Audio audio;
        for (int frame = 0; frame < 5; ++frame) audio.update(rooms.scene, world, {}, 1);
        std::_Exit(0);
    };
    EXPECT_EXIT(listen(), testing::ExitedWithCode(0), "^[^\n]*No audio device[^\n]*\n$");
}

} // namespace
} // namespace fold
