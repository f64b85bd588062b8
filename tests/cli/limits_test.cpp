#include "commands.hpp"

#include <fmt/core.h>

namespace fold::test {
namespace {

/// Each command has a cap on its memory and its processor time. Past either, a signal ends it.
class Limits : public Commands {
protected:
    Ran run_capped(std::vector<std::string> arguments, int mebibytes, int seconds) const {
#ifdef __SANITIZE_ADDRESS__
        // The sanitizer reserves terabytes, so it has a cap of its own, and it is several times as slow.
        return run_under({fmt::format("ASAN_OPTIONS=hard_rss_limit_mb={}:abort_on_error=1", 4 * mebibytes), "prlimit",
                          fmt::format("--cpu={}", 8 * seconds)},
                         std::move(arguments));
#else
        return run_under(
            {"prlimit", fmt::format("--data={}", std::int64_t{mebibytes} << 20), fmt::format("--cpu={}", seconds)},
            std::move(arguments));
#endif
    }

    /// What `check` says as it refuses the level.
    std::string refusal() const {
        const Ran ran = run_capped({"check", "a.level.json"}, 256, 10);
        EXPECT_EQ(ran.status, 1) << ran.err;
        return ran.out + ran.err;
    }

    /// Compiling shaders for the software driver takes most of these caps.
    Ran render(const char* size, const char* depth = "16") const {
        return run_capped({"render", "a.level.json", "-o", "a.png", "--plain", "--size", size, "--depth", depth}, 2048,
                          120);
    }
};

TEST_F(Limits, AHugePictureIsRefused) {
    write(R"({"mesh": {}})");
    for (const char* size : {"100000x1", "16384x16384"}) {
        const Ran ran = render(size);
        EXPECT_EQ(ran.status, 1);
        EXPECT_THAT(ran.err, HasSubstr("from 1 to 16384 pixels"));
    }
}

TEST_F(Limits, AHugeTextureIsRefusedBeforeItIsDecoded) {
    // A run-length TGA's header, which promises 60,000 pixels a side.
    folder.write("huge.tga", std::string{0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, '\x60', '\xEA', '\x60', '\xEA', 24, 0});
    folder.write("a.level.json", R"({"foldspace": 1, "materials": {"m": {"base_color_texture": "huge.tga"}}})");
    EXPECT_THAT(refusal(), HasSubstr("60000x60000 pixels, and the limit is 16384"));
}

TEST_F(Limits, DeepNestingIsRefused) {
    write(R"({"data": )" + std::string(1'000'000, '[') + std::string(1'000'000, ']') + "}");
    EXPECT_THAT(refusal(), HasSubstr("more than 200 deep"));

    std::string chain = R"({"id": "0"})";
    for (int link = 1; link < 20'000; ++link)
        chain += fmt::format(R"(, {{"id": "{}", "parent": "{}"}})", link, link - 1);
    write(chain);
    EXPECT_THAT(refusal(), HasSubstr("more than 4096 ancestors"));

    for (int file = 0; file < 200; ++file)
        write(fmt::format(R"({{"level": "{}.level.json"}})", file + 1), fmt::format("{}.level.json", file));
    write("", "200.level.json");
    write(R"({"level": "0.level.json"})");
    EXPECT_THAT(refusal(), HasSubstr("more than 64 deep"));
}

TEST_F(Limits, LevelsThatMultiplyAreRefusedBeforeAnyMemberIsMade) {
    for (int file = 0; file < 60; ++file)
        write(fmt::format(R"({{"level": "{0}.level.json"}}, {{"level": "{0}.level.json"}})", file + 1),
              fmt::format("{}.level.json", file));
    write(R"({"mesh": {}})", "60.level.json");
    write(R"({"level": "0.level.json"})");
    EXPECT_THAT(refusal(), HasSubstr("too-many-objects"));
}

TEST_F(Limits, AHallOfMirrorsIsDrawnWithinTheBudgetOfViewsAndSaysSo) {
    std::string objects = R"({"position": [0.3, 0.2, 0.1], "rotation": [20, 30, 0], "camera": {"fov_degrees": 120}},
        {"position": [0, 0, -1], "mesh": {"size": [0.1, 0.1, 0.1]}}, {"position": [1, 1, 1], "light": {}})";
    for (const auto& [position, rotation] : {std::pair("0, 0, -2", "0, 0, 0"),
                                             {"0, 0, 2", "0, 180, 0"},
                                             {"-2, 0, 0", "0, 90, 0"},
                                             {"2, 0, 0", "0, -90, 0"},
                                             {"0, -2, 0", "-90, 0, 0"},
                                             {"0, 2, 0", "90, 0, 0"}})
        objects += fmt::format(
            R"(, {{"position": [{}], "rotation": [{}], "portal": {{"mirror": true, "width": 4, "height": 4}}}})",
            position, rotation);
    write(objects);
    const Ran ran = render("128x128", "64");
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.err, HasSubstr("32768"));
}

} // namespace
} // namespace fold::test
