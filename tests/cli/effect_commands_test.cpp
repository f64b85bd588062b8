#include "commands.hpp"

#include <fstream>
#include <iterator>

namespace fold::test {
namespace {

using EffectCommands = Commands;

TEST_F(EffectCommands, APictureAtATimeIsTheSameOnEveryRunAndShowsTheWayThatABodyCame) {
    const auto picture = [&](const std::string& effect) {
        // By the time of the picture the body has fallen out of it.
        write(R"({"id": "eye", "camera": {"fov_degrees": 20}},
                 {"id": "rocket", "position": [0, 1, -3], "collider": {"shape": "box"}, "body": {})" +
              effect + "}");
        const Ran ran = run({"render", "a.level.json", "-o", "a.png", "--size", "32x32", "--time", "0.8", "--plain"});
        EXPECT_EQ(ran.status, 0) << ran.err;
        std::ifstream file(folder.path() / "a.png", std::ios::binary);
        return std::string(std::istreambuf_iterator<char>(file), {});
    };
    const std::string sparks = R"(, "emitter": {"rate": 500, "speed": [0, 0.1], "glow": 1})";
    const std::string first = picture(sparks);
    EXPECT_TRUE(first == picture(sparks));
    EXPECT_FALSE(first == picture(""));
}

} // namespace
} // namespace fold::test
