#include "fixtures.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>

#include <future>

namespace fold::test {
namespace {

using Library = Gltf;

TEST_F(Library, ReadsAFileOnceForEverySpellingAndThread) {
    triangle();
    folder.write("sub/a.glb", glb(lone(positions_only)));
    std::filesystem::create_directory_symlink("sub", folder.path() / "link");
    std::vector<std::future<std::shared_ptr<const Model>>> loads;
    for (const char* name : {"sub/a.glb", "sub/../sub/a.glb", "link/a.glb", "./sub/a.glb"})
        loads.push_back(
            std::async(std::launch::async, [=, this] { return library.model(folder.path() / name).value(); }));
    const auto first = loads[0].get();
    for (std::size_t i = 1; i < loads.size(); ++i) EXPECT_EQ(loads[i].get(), first);
}

TEST_F(Library, ForgettingAnImageReloadsTheGraphThatUsesIt) {
    const auto image = folder.write("a.png", png({1, 2, 3, 4}));
    const auto path = folder.write("a.json", R"({"nodes":[{"id":"t","type":"texture","path":"a.png"}]})");
    const auto before = library.graph(path).value();
    folder.write("a.png", png({5, 6, 7, 8}));
    EXPECT_EQ(library.graph(path).value(), before);
    library.forget(image);
    EXPECT_THAT(library.graph(path).value()->textures.at(0).texture.image->rgba, testing::ElementsAre(5, 6, 7, 8));
}

TEST_F(Library, RefusesAnOversizedImageFromItsHeader) {
    const std::string header = png(std::vector<std::uint8_t>(4 * 16385)).substr(0, 60);
    EXPECT_THAT(verdict(library.image(folder.write("wide.png", header))), testing::StartsWith("image-too-large"));
    EXPECT_THAT(verdict(library.image(folder.write("text.png", "hello"))), testing::StartsWith("bad-image"));
    EXPECT_THAT(verdict(library.image(folder.path() / "none.png")), testing::StartsWith("missing-file"));
}

TEST_F(Library, ReadsLinearRadianceFromEachFormat) {
    const std::array<float, 3> bright{8, 4, 2};
    stbi_write_hdr((folder.path() / "a.hdr").c_str(), 1, 1, 3, bright.data());
    EXPECT_EQ(library.hdr_image(folder.path() / "a.hdr").value()->pixels.at(0), vec3(8, 4, 2));
    {
        const std::array<Imf::Rgba, 2> pixels{Imf::Rgba(8, 4, 2), Imf::Rgba(NAN, -1, 1)};
        Imf::RgbaOutputFile file((folder.path() / "a.exr").c_str(), 1, 2);
        file.setFrameBuffer(pixels.data(), 1, 1);
        file.writePixels(2);
    }
    EXPECT_THAT(library.hdr_image(folder.path() / "a.exr").value()->pixels,
                testing::ElementsAre(vec3(8, 4, 2), vec3(0, 0, 1)));
    EXPECT_TRUE(near(library.hdr_image(folder.write("a.png", png({255, 188, 0, 255}))).value()->pixels.at(0),
                     {1, 0.5F, 0}, 0.01));
}

/// An OpenEXR file of one pixel, from each part's name and its channels' values.
void write_exr_parts(const std::filesystem::path& path,
                     std::vector<std::pair<std::string, std::map<std::string, float>>> parts) {
    std::vector<Imf::Header> headers;
    for (const auto& [name, channels] : parts) {
        Imf::Header& header = headers.emplace_back(1, 1);
        header.setName(name);
        header.setType(Imf::SCANLINEIMAGE);
        for (const auto& [channel, value] : channels) header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    }
    Imf::MultiPartOutputFile file(path.c_str(), headers.data(), static_cast<int>(headers.size()));
    for (std::size_t index = 0; index < parts.size(); ++index) {
        Imf::FrameBuffer buffer;
        for (auto& [channel, value] : parts[index].second)
            buffer.insert(channel, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(&value), sizeof value, sizeof value));
        Imf::OutputPart part(file, static_cast<int>(index));
        part.setFrameBuffer(buffer);
        part.writePixels(1);
    }
}

TEST_F(Library, FindsAnExrsPictureInAnyLayerOrPartAndRefusesOneWithNone) {
    const auto path = folder.path() / "sky.exr";
    const auto pixel = [&] { return library.hdr_image(path).value()->pixels.at(0); };
    write_exr_parts(path, {{"a",
                            {{"View.AO.R", 9},
                             {"View.AO.G", 9},
                             {"View.AO.B", 9},
                             {"Z", 9},
                             {"View.Combined.R", 1},
                             {"View.Combined.G", 2},
                             {"View.Combined.B", 3}}}});
    EXPECT_EQ(pixel(), vec3(1, 2, 3));
    write_exr_parts(path, {{"depth", {{"Z", 9}}},
                           {"albedo", {{"R", 9}, {"G", 9}, {"B", 9}}},
                           {"beauty", {{"R", 4}, {"G", 5}, {"B", 6}}}});
    EXPECT_EQ(pixel(), vec3(4, 5, 6));
    write_exr_parts(path, {{"a", {{"sky.red", 3}, {"sky.green", 2}, {"sky.blue", 1}}}});
    EXPECT_EQ(pixel(), vec3(3, 2, 1));
    write_exr_parts(path, {{"a", {{"sky.Y", 7}}}});
    EXPECT_EQ(pixel(), vec3(7));
    write_exr_parts(path, {{"a", {{"N.X", 1}, {"N.Y", 1}, {"N.Z", 1}}}});
    EXPECT_THAT(verdict(library.hdr_image(path)),
                testing::AllOf(testing::StartsWith("bad-image"), testing::HasSubstr("N.X, N.Y, N.Z")));
    {
        const std::vector<Imf::Rgba> pixels(4, Imf::Rgba(0.8F, 0.4F, 0.2F));
        Imf::RgbaOutputFile file(path.c_str(), 2, 2, Imf::WRITE_YC);
        file.setFrameBuffer(pixels.data(), 1, 2);
        file.writePixels(2);
    }
    EXPECT_TRUE(near(pixel(), {0.8F, 0.4F, 0.2F}, 0.03));
}

} // namespace
} // namespace fold::test
