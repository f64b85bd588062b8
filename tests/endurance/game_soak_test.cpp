// The game is in the folder `range`. Its scripts count what happens in `game`.
#include "host_bytes.hpp"

#include "support/scripted.hpp"
#include <foldspace/render/renderer.hpp>

#include <fmt/core.h>

namespace fold::test {
namespace {

/// Plays the range, and watches it from before the door.
class GameSoak : public testing::Test {
protected:
    static constexpr int round_frames = 1000;
    static constexpr int frames_a_picture = 16;
    static constexpr int frames_a_save = 100;

    struct Memory {
        double host = 0;
        double video = 0;
    };

    /// Returns what is in use after it.
    Memory play_round(bool resumes) {
        bool save_is_due = false;
        for (int frame = 0; frame < round_frames; ++frame) {
            must(game.advance(1.0 / 60));
            for (const Error& message : game.take_messages()) ADD_FAILURE() << message.message;
            if (frame % frames_a_save == 0) save_is_due = true;
            if (save_is_due) save_is_due = !try_to_save(resumes);
            if (frame % frames_a_picture == 0) draw();
        }
        frames += round_frames;
        const auto video_bytes = static_cast<double>(renderer.stats().value().video_memory_bytes);
        const Memory memory{host_bytes(), video_bytes};
        fmt::print("After {} frames: {:.0f} KiB on the heap, {:.0f} KiB of video memory\n", frames, memory.host / 1024,
                   memory.video / 1024);
        return memory;
    }

    /// Plays five rounds. The first two compile pipelines and find how large the lists must be.
    void expect_flat_memory(bool resumes) {
        play_round(resumes);
        const Memory settled = play_round(resumes);
        Memory last;
        for (int round = 0; round < 3; ++round) last = play_round(resumes);
        EXPECT_LT(last.host - settled.host, 256 << 10);
        EXPECT_LT(last.video - settled.video, 256 << 10);
    }

    /// It cannot while a script waits.
    bool try_to_save(bool resumes) {
        const Result<std::string> saved = game.save();
        if (!saved) {
            EXPECT_EQ(saved.error().code, "cannot-save-now");
            return false;
        }
        ++saves;
        if (resumes) must(game.resume(*saved));
        return true;
    }

    void draw() {
        const Eye eye{{to_matrix({{0.8, 1.8, -1}})}};
        must(renderer.draw(game.level().scene(), eye, {.width = 24, .height = 16, .depth = 2}));
        const std::vector<vec3> radiance = renderer.layers().value().radiance;
        renderer.finished_frames();
        for (int channel = 0; channel < 3; ++channel) {
            const auto is_of_that_colour = [&](const vec3& light) {
                return light[channel] > 2 * std::max(light[(channel + 1) % 3], light[(channel + 2) % 3]) + 0.5F;
            };
            if (std::ranges::any_of(radiance, is_of_that_colour)) ++pictures_with[channel];
        }
    }

    Playthrough game =
        Playthrough::open("tests/endurance/range/range.level.json", {.player = false, .stops_at_fault = true}).value();
    Renderer renderer = Renderer::create({.validate = true}).value();
    int frames = 0;
    int saves = 0;
    glm::ivec3 pictures_with{0}; ///< Red, green and blue.
};

TEST_F(GameSoak, TenThousandFramesOfScriptsJointsEffectsAndSavesLeaveMemoryFlat) {
    expect_flat_memory(true);
    EXPECT_EQ(game.worlds_begun(), 1 + saves);
    // A resume replaces the world, and so would hide whatever piles up inside one.
    expect_flat_memory(false);

    EXPECT_EQ(saves, frames / frames_a_save);
    const Data counts = game.game();
    for (const char* of_each_shot : {"waits", "spawns", "crossings", "connections", "snapped_ropes", "removals"})
        EXPECT_GT(counts[of_each_shot].integer().value_or(0), 600) << of_each_shot;
    for (const char* other : {"joints_through_the_door", "mended_joints", "laser_hits", "tweens", "clips"})
        EXPECT_GT(counts[other].integer().value_or(0), 250) << other;
    const int half_the_pictures = frames / frames_a_picture / 2;
    EXPECT_GT(pictures_with.r, half_the_pictures) << "The laser";
    EXPECT_GT(pictures_with.g, half_the_pictures) << "Particles";
    EXPECT_GT(pictures_with.b, half_the_pictures) << "Trails";
}

TEST(Spawning, NothingIsKeptOfObjectsThatHaveBeenRemoved) {
    Scripted scripted;
    const char* const rules = R"(
        function update()
          world.spawn({name = ("x"):rep(1000)}):remove()
          game.spawns = (game.spawns or 0) + 1
        end)";
    Playthrough game = scripted.try_lua(rules, 30).value();
    const double settled = host_bytes();
    must(game.advance(100));
    EXPECT_GT(game.game()["spawns"].integer(), 15'000);
    EXPECT_LT(host_bytes() - settled, 256 << 10);
}

} // namespace
} // namespace fold::test
