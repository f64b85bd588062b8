#include "commands.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStringAttribute.h>

namespace fold::test {
namespace {

class PictureCommands : public Commands {
protected:
    /// The crate is in a space of its own, 3 m behind a door that is 2 m ahead, and slides to the right at 1 m/s.
    void SetUp() override {
        write(R"({"id": "eye", "camera": {"fov_degrees": 90}},
                 {"id": "door", "position": [0, 0, -2], "portal": {"link": "a"}},
                 {"id": "far", "space": {}},
                 {"id": "exit", "parent": "far", "rotation": [0, 90, 0], "portal": {"link": "a"}},
                 {"id": "crate", "parent": "far", "position": [3.5, 0, 0], "mesh": {}, "motion": {"velocity": [0, 0, 1]}})");
    }

    /// The value of a channel at the picture's middle.
    float middle(const char* file, const char* channel) const {
        Imf::InputFile input((folder.path() / file).c_str());
        const Imath::V2i size = input.header().dataWindow().size() + Imath::V2i(1);
        std::vector<float> values(static_cast<std::size_t>(size.x) * size.y);
        Imf::FrameBuffer buffer;
        buffer.insert(channel, Imf::Slice::Make(Imf::FLOAT, values.data(), input.header().dataWindow()));
        input.setFrameBuffer(buffer);
        input.readPixels(0, size.y - 1);
        return values[values.size() / 2];
    }

    std::string object_at_middle(const char* file) const {
        const Imf::InputFile input((folder.path() / file).c_str());
        return Json::parse(input.header().typedAttribute<Imf::StringAttribute>("objects").value())
            .at(static_cast<std::size_t>(middle(file, "object")));
    }
};

TEST_F(PictureCommands, AnExrHoldsTheUnfoldedLayers) {
    const Ran ran = run({"render", "a.level.json", "-o", "a.exr", "--plain", "--size", "61x61"});
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(object_at_middle("a.exr"), "crate");
    EXPECT_NEAR(middle("a.exr", "Z"), 5, 1e-4);
    EXPECT_EQ(middle("a.exr", "hops"), 1);
    EXPECT_NEAR(middle("a.exr", "N.Z"), 1, 1e-3);
    EXPECT_NEAR(middle("a.exr", "velocity.X"), 30.5 / 5 / 60, 1e-3);

    ASSERT_EQ(run({"render", "a.level.json", "-o", "a.exr", "--plain", "--size", "61x61", "--depth", "0"}).status, 0);
    EXPECT_EQ(object_at_middle("a.exr"), "door");
}

TEST_F(PictureCommands, ATracedExrHasTheSameLayersAndAProgressBar) {
    const Ran ran = run({"render", "a.level.json", "-o", "a.exr", "--trace", "--samples", "3", "--size", "31x31"});
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.err, HasSubstr("3 of 3"));
    EXPECT_EQ(object_at_middle("a.exr"), "crate");
    EXPECT_GT(middle("a.exr", "G"), 0);
    EXPECT_EQ(run({"render", "a.level.json", "-o", "a.exr", "--trace", "--plain"}).status, 2);
}

TEST_F(PictureCommands, AStereoPairHasEachEyesViewsSideBySide) {
    const Ran ran = run(
        {"render", "a.level.json", "-o", "a.exr", "--plain", "--size", "32x32", "--stereo", "--view-table", "--json"});
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(Json::parse(ran.out).at("views").size(), 4U);
    EXPECT_EQ(Imf::InputFile((folder.path() / "a.exr").c_str()).header().dataWindow().max, Imath::V2i(63, 31));
}

TEST_F(PictureCommands, ASequenceIsNumberedAndTheViewTableNamesTheOpenings) {
    const Ran ran =
        run({"render", "a.level.json", "-o", "a.png", "--size", "32x32", "--frames", "2", "--view-table", "--json"});
    ASSERT_EQ(ran.status, 0) << ran.err;
    const Json said = Json::parse(ran.out);
    EXPECT_EQ(said.at("files"), Json({"a-0000.png", "a-0001.png"}));
    EXPECT_TRUE(std::filesystem::exists(folder.path() / "a-0001.png"));
    EXPECT_THAT(ran.err, HasSubstr("2 of 2"));
    const Json& view = said.at("views").at(1);
    EXPECT_EQ(view.at("portals"), Json({"door"}));
    EXPECT_EQ(view.at("space"), "far");
    EXPECT_DOUBLE_EQ(view.at("coverage"), 1.0 / 8);
}

TEST_F(PictureCommands, BenchCountsWhatAFrameDid) {
    const Json said = answer({"bench", "a.level.json", "--size", "32x32", "--frames", "3", "--warm-up", "2"});
    EXPECT_EQ(said.at("views"), 2);
    EXPECT_EQ(said.at("occurrences"), 1);
    EXPECT_EQ(said.at("rows_resolved"), 1);
    EXPECT_GE(said.at("frame_ms").at("p99"), said.at("frame_ms").at("median"));
}

TEST_F(PictureCommands, BenchNeverSaysAFrameTookLessThanItsOwnPasses) {
    const Json said = answer({"bench", "a.level.json", "--size", "96x96", "--frames", "20", "--warm-up", "2"});
    EXPECT_GT(said.at("gpu_ms"), 0);
    EXPECT_GE(said.at("frame_ms").at("median"), said.at("gpu_ms"));
}

TEST_F(PictureCommands, AFailureSaysWhatToDo) {
    EXPECT_THAT(run({"render", "a.level.json", "-o", "a.jpg"}).err, HasSubstr(".png or .exr"));
    EXPECT_THAT(run({"render", "a.level.json", "-o", "a.png", "--camera", "nobody"}).err, HasSubstr("nobody"));
    const Ran ran = run_under({"FOLDSPACE_DEVICE=an abacus"}, {"render", "a.level.json", "-o", "a.png"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, HasSubstr("llvmpipe"));
}

} // namespace
} // namespace fold::test
