// No command writes over a level, or over what it names.
#include "three_floors.hpp"

namespace fold::test {
namespace {

class LostWork : public ThreeFloors {
protected:
    void expect_refusal(std::vector<std::string> arguments) const {
        SCOPED_TRACE(arguments.back());
        const std::filesystem::path target = weakly_canonical(folder.path() / arguments.back());
        const std::string before = contents(target);
        ASSERT_FALSE(before.empty());
        arguments.emplace_back("--json");
        const Ran ran = run(arguments);
        ASSERT_EQ(ran.status, 1);
        EXPECT_EQ(Json::parse(ran.out)["error"]["code"], "would-overwrite");
        EXPECT_EQ(contents(target), before);
    }

    void expect_no_save_over(const std::string& file, const std::string& of) const {
        expect_refusal({"simulate", of, "--seconds", "0", "--save", file});
    }

    /// A level that names files of every kind, some of them only through others.
    void write_house() const {
        std::filesystem::copy("tests/level/data", folder.path() / "parts");
        folder.write("parts/flat.bin", std::string(36, '\0'));
        folder.write("parts/flat.gltf",
                     R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "flat.bin", "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})");
        write(R"({"id": "flat", "model": "parts/flat.gltf"},
                 {"id": "attic", "level": {"path": "parts/format-1.level.json", "enabled": false}})",
              "house.level.json");
    }
};

TEST_F(LostWork, ASaveReplacesNoLevelHoweverItsPathIsSpelt) {
    std::filesystem::create_symlink("a.level.json", folder.path() / "soft.json");
    std::filesystem::create_hard_link(level, folder.path() / "hard.json");
    write("", "other.json");
    folder.write("broken.level.json", R"({"foldspace": 1, "objects": [)");
    for (const char* file :
         {"a.level.json", "./absent/../a.level.json", "soft.json", "hard.json", "other.json", "broken.level.json"})
        expect_no_save_over(file, level);
}

TEST_F(LostWork, NoOutputReplacesWhatTheLevelNames) {
    write_house();
    for (const char* file : {"parts/flat.bin", "parts/click.wav", "parts/tint.graph.json"})
        expect_no_save_over(file, "house.level.json");
    expect_refusal({"record", level, "-o", "hum.wav"});
    expect_refusal({"render", "house.level.json", "-o", "parts/grey.png"});

    std::filesystem::create_symlink("parts/grey.png", folder.path() / "film-0002.png");
    EXPECT_EQ(run({"render", "house.level.json", "-o", "film.png", "--frames", "3"}).status, 1);
    EXPECT_FALSE(exists(folder.path() / "film-0000.png"));
    EXPECT_THAT(run({"convert", "house.level.json", "--force", "-o", "parts/flat.gltf"}).err,
                HasSubstr("the level uses"));
}

TEST_F(LostWork, EarlierOutputsMayBeReplacedAndALevelConvertedInPlace) {
    EXPECT_EQ(run({"simulate", level, "--seconds", "0.1", "--save", "run.json"}).status, 0);
    EXPECT_NEAR(answer({"simulate", level, "--seconds", "0.1", "--resume", "run.json", "--save", "run.json"})["time"],
                0.2, 1e-9);
    EXPECT_EQ(run({"convert", level, "--force"}).status, 0);
    folder.write("heard.wav", "an earlier recording");
    const Json recorded = answer({"record", level, "-o", "heard.wav", "--seconds", "0.25", "--listener", "ear"});
    EXPECT_EQ(recorded["file"], "heard.wav");
    EXPECT_EQ(recorded["seconds"], 0.25);
    EXPECT_GT(recorded["peak"], 0.01);
}

} // namespace
} // namespace fold::test
