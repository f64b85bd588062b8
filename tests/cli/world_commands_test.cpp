#include "three_floors.hpp"

namespace fold::test {
namespace {

using WorldCommands = ThreeFloors;

TEST_F(WorldCommands, ARayFollowsBothDoorsAndMayMeetNothing) {
    EXPECT_EQ(run({"query", "ray", level, "--from", "aim"}).out, "post at (1, 1, 5) in last, 9 m away, through a, c\n");
    EXPECT_EQ(answer({"query", "ray", level, "--from", "aim"}).at("portals"), Json({"a", "c"}));
    EXPECT_EQ(answer({"query", "ray", level, "--from", "ear"}).at("object"), nullptr);

    const Ran unknown = run({"query", "ray", level, "--from", "nobody", "--json"});
    EXPECT_EQ(unknown.status, 1);
    EXPECT_EQ(Json::parse(unknown.out).at("error").at("code"), "unknown-object");
}

TEST_F(WorldCommands, APathFollowsBothDoorsIfTheWalkerFits) {
    const Json path = answer({"query", "path", level, "--from", "player", "--to", "radio"});
    EXPECT_EQ(path.at("portals"), Json({"a", "c"}));
    EXPECT_NEAR(path.at("length"), 7, 1e-6);
    EXPECT_EQ(path.at("points").back().at("space"), "last");
    EXPECT_EQ(answer({"query", "path", level, "--from", "player", "--to", "radio", "--height", "3.5"}).at("found"),
              false);
}

TEST_F(WorldCommands, ASoundFollowsBothDoors) {
    const Json route = answer({"query", "sound", level, "--from", "radio", "--to", "ear"}).at("routes").at(0);
    EXPECT_EQ(route.at("portals"), Json({"d", "b"}));
    EXPECT_NEAR(route.at("distance"), 7, 1e-6);
    EXPECT_NEAR(route.at("direction").at(0), 1, 1e-6);
}

TEST_F(WorldCommands, ASimulationThatIsSavedAndResumedEndsAsAnUnbrokenOneDoes) {
    EXPECT_THAT(run({"simulate", level, "--seconds", "0.75", "--events", "--save", "saved.json"}).out,
                HasSubstr("crate crossed a"));
    EXPECT_EQ(answer({"simulate", level, "--seconds", "0.25", "--resume", "saved.json"}),
              answer({"simulate", level, "--seconds", "1"}));

    const Ran no_save = run({"simulate", level, "--seconds", "1", "--resume", level, "--json"});
    EXPECT_EQ(no_save.status, 1);
    EXPECT_EQ(Json::parse(no_save.out).at("error").at("code"), "bad-save");
    EXPECT_EQ(run({"simulate", level, "--seconds", "1e9"}).status, 2);
}

TEST_F(WorldCommands, ARecordingHasTheRadioOnTheSideOfTheDoor) {
    const std::string file = folder.path() / "heard.wav";
    ASSERT_EQ(run({"record", level, "--listener", "ear", "--seconds", "0.25", "-o", file}).status, 0);
    constexpr std::size_t header_bytes = 44;
    std::vector<std::int16_t> samples(Audio::sample_rate / 2);
    ASSERT_EQ(std::filesystem::file_size(file), header_bytes + 2 * samples.size());
    std::ifstream(file, std::ios::binary)
        .seekg(header_bytes)
        .read(reinterpret_cast<char*>(samples.data()), 2 * std::ssize(samples));
    std::array<double, 2> sums{};
    for (std::size_t index = 0; index < samples.size(); ++index) sums[index % 2] += std::abs(samples[index]);
    EXPECT_GT(sums[1], 3 * sums[0]);

    std::filesystem::remove(folder.path() / "hum.wav");
    const Ran missing = run({"record", level, "-o", file});
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.err, HasSubstr("hum.wav"));
}

} // namespace
} // namespace fold::test
