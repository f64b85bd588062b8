#include "assets/gltf/meshopt.hpp"
#include "assets/variants.hpp"
#include "core/files.hpp"
#include "fixtures.hpp"
#include "support/random.hpp"

#include <meshoptimizer.h>
#include <webp/encode.h>

namespace fold::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

/// `packed_sample_words`, as meshoptimizer 1.3 encodes them at level 3. It has two blocks and each mode of channel.
std::string packed_sample() {
    return read_file("tests/assets/data/attributes-v1.bin", 1 << 16).value();
}

std::vector<std::uint32_t> packed_sample_words() {
    std::vector<std::uint32_t> words;
    std::uint32_t noise = 1;
    for (std::uint32_t i = 0; i < 270; ++i) {
        noise = noise * 1664525 + 1013904223;
        const std::uint32_t rare = i % 40 == 0 ? 9 : 0;
        words.insert(words.end(),
                     {i / 8 | (i % 7) << 8 | (noise >> 24) << 24, i * 200 | (60000 - i * 3 - (noise >> 29)) << 16,
                      (noise >> 26) << 5, i < 100 ? noise >> 24 : rare});
    }
    return words;
}

class Extensions : public Gltf {
protected:
    int packed_view(std::string_view packed, std::size_t stride, std::size_t count, std::string_view filter = "NONE") {
        return view(packed, fmt::format(R"(,"byteStride":{2},"extensions":{{"KHR_meshopt_compression":{{"buffer":0,
            "byteOffset":{0},"byteLength":{1},"byteStride":{2},"count":{3},"mode":"ATTRIBUTES","filter":"{4}"}}}})",
                                        binary.size(), packed.size(), stride, count, filter));
    }

    /// A triangle of the first material. `keys` follow the node and the mesh.
    Model painted(const std::string& keys) {
        triangle();
        return load(lone(R"("attributes":{"POSITION":0},"material":0)") + "," + keys);
    }

    static std::string webp(const std::vector<std::uint8_t>& rgba) {
        std::uint8_t* encoded = nullptr;
        const int size = static_cast<int>(rgba.size());
        const std::size_t length = WebPEncodeLosslessRGBA(rgba.data(), size / 4, 1, size, &encoded);
        std::string bytes(encoded, encoded + length);
        WebPFree(encoded);
        return bytes;
    }
};

TEST_F(Extensions, TheNewerMeshoptStreamGivesTheBytesThatWereEncoded) {
    const std::string expected = bytes_of(packed_sample_words());
    std::string decoded(expected.size(), '\0');
    ASSERT_TRUE(gltf::decode_attributes_v1(packed_sample(), 16, decoded));
    EXPECT_TRUE(decoded == expected);

    packed_view(packed_sample(), 16, 270);
    accessors = {R"({"bufferView":0,"byteOffset":4,"componentType":5123,"count":270,"type":"VEC3"})"};
    const Model model = load(lone(positions_only) + R"(,"extensionsRequired":["KHR_meshopt_compression"])");
    EXPECT_EQ(model.bounds.high.x, 269 * 200);
    EXPECT_EQ(model.parts.at(0).position_step, 1);
    EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(Extensions, ACutMeshoptStreamIsRefusedAndSoAreManyDamagedOnes) {
    const std::string whole = packed_sample();
    std::string decoded(packed_sample_words().size() * 4, '\0');
    for (std::size_t size = 0; size < whole.size(); ++size)
        ASSERT_FALSE(gltf::decode_attributes_v1(whole.substr(0, size), 16, decoded)) << size;
    Random random(3);
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
        std::string damaged = whole;
        damaged[random.below(whole.size())] = static_cast<char>(random.below(256));
        refused += gltf::decode_attributes_v1(damaged, 16, decoded) ? 0 : 1;
    }
    EXPECT_GT(refused, 20);
}

TEST_F(Extensions, TheMeshoptColourFilterIsUndoneAtBothWidths) {
    // These three colours, as meshoptimizer 1.3 filters them to 8 and to 12 bits.
    const std::array colors{vec4(1, 0.5, 0, 1), vec4(0.2, 0.4, 0.9, 0.5), vec4(0, 1, 0.25, 0)};
    const std::string narrow = bytes_of<std::uint8_t>({127, 127, 0, 255, 122, 167, 237, 192, 143, 224, 111, 128});
    const std::string wide =
        bytes_of<std::uint16_t>({2047, 2047, 0, 4095, 1946, 64103, 65229, 3072, 2303, 65024, 1791, 2048});
    triangle();
    for (const std::string& filtered : {narrow, wide}) {
        const std::size_t stride = filtered.size() / 3;
        std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, stride));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 3, stride));
        accessors.resize(2);
        accessors[1] =
            fmt::format(R"({{"bufferView":{},"componentType":{},"normalized":true,"count":3,"type":"VEC4"}})",
                        packed_view(bytes_of(packed), stride, 3, "COLOR"), stride == 4 ? 5121 : 5123);
        const Model model = load(lone(R"("attributes":{"POSITION":0,"COLOR_0":1})"));
        const Mesh& mesh = *model.parts.at(0).mesh;
        for (std::size_t i = 0; i < 3; ++i)
            EXPECT_TRUE(near(mesh.vertices[mesh.indices[i]].color, colors[i], stride == 4 ? 0.01 : 0.001)) << stride;
    }
}

TEST_F(Extensions, AWebPImageIsPreferredAndItsFallbackStandsInWhenItIsDamaged) {
    const std::string good = webp({10, 20, 30, 255, 40, 50, 60, 128});
    folder.write("a.png", png({1, 2, 3, 4}));
    const auto with = [&](const std::string& bytes) {
        return painted(fmt::format(R"("images":[{{"uri":"a.png"}},{{"bufferView":{}}}],)", view(bytes)) +
                       R"("extensionsRequired":["EXT_texture_webp"],"materials":[{"emissiveTexture":{"index":0}}],
                       "textures":[{"source":0,"extensions":{"EXT_texture_webp":{"source":1}}}])");
    };
    triangle();
    const Model whole = with(good);
    EXPECT_THAT(whole.parts[0].material->texture(TextureSlot::emissive).image->rgba,
                ElementsAre(10, 20, 30, 255, 40, 50, 60, 128));
    EXPECT_THAT(whole.warnings, IsEmpty());
    const Model cut = with(good.substr(0, good.size() - 8));
    EXPECT_THAT(cut.parts[0].material->texture(TextureSlot::emissive).image->rgba, ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(cut.warnings, ElementsAre(HasSubstr("images[1] cannot be decoded")));
    EXPECT_EQ(library.image(folder.write("alone.webp", good)).value()->width, 2);
}

TEST_F(Extensions, OnlyAKtx2TextureWithNoFallbackIsWarnedOfWithItsCure) {
    folder.write("a.png", png({1, 2, 3, 4}));
    const Model model =
        painted(R"("extensionsRequired":["KHR_texture_basisu"],"images":[{"uri":"a.png"},{"uri":"a.ktx2"}],
        "materials":[{"emissiveTexture":{"index":0},"normalTexture":{"index":1}}],"textures":[
        {"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}},{"extensions":{"KHR_texture_basisu":{"source":1}}}])");
    EXPECT_TRUE(model.parts[0].material->texture(TextureSlot::emissive).image);
    EXPECT_THAT(model.warnings,
                ElementsAre(AllOf(HasSubstr("textures[1] is only in KTX2"), HasSubstr("PNG, JPEG or WebP"))));
}

TEST_F(Extensions, AHiddenNodeHidesItsDescendantsMeshesAndLightsButNotTheirCameras) {
    triangle();
    const Model model = load(R"("extensionsRequired":["KHR_node_visibility"],"nodes":[
        {"children":[1],"extensions":{"KHR_node_visibility":{"visible":false}}},
        {"mesh":0,"camera":0,"translation":[9,0,0],"extensions":{"KHR_node_visibility":{"visible":true},"KHR_lights_punctual":{"light":0}}},
        {"mesh":0,"extensions":{"KHR_node_visibility":{}}}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "cameras":[{"perspective":{"yfov":1}}],"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point"}]}})");
    EXPECT_EQ(model.parts.size(), 1);
    EXPECT_EQ(model.bounds.high.x, 1);
    EXPECT_THAT(model.lights, IsEmpty());
    EXPECT_EQ(model.cameras.size(), 1);
}

TEST_F(Extensions, AVariantReplacesOnlyTheMaterialsThatItMaps) {
    triangle();
    const Model model = load(lone(R"("attributes":{"POSITION":0},"material":0,
        "extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[2,0]}]}})") +
                             R"(,"materials":[{},{"doubleSided":true}],"extensions":{"KHR_materials_variants":
        {"variants":[{"name":"red"},{"name":"green"},{"name":"blue"}]}})");
    EXPECT_THAT(model.variants, ElementsAre("red", "green", "blue"));
    for (const std::string name : {"red", "green", "blue", "", "pink"})
        EXPECT_EQ(material_in_variant(model.parts[0], find_variant(model, name))->double_sided,
                  name == "red" || name == "blue")
            << name;
}

TEST_F(Extensions, ASpecularGlossinessMetalReflectsItsSpecularColour) {
    folder.write("a.png", png({255, 200, 90, 200}));
    const Model model = painted(R"("extensionsRequired":["KHR_materials_pbrSpecularGlossiness"],
        "images":[{"uri":"a.png"}],"textures":[{"source":0}],"materials":[{"pbrMetallicRoughness":{},"extensions":{
        "KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[0,0,0,1],"specularFactor":[1,0.75,0.25],
        "glossinessFactor":0.5,"specularGlossinessTexture":{"index":0}}}}])");
    const Material& gold = *model.parts[0].material;
    const float reflected = (gold.ior - 1) * (gold.ior - 1) / ((gold.ior + 1) * (gold.ior + 1)) * gold.specular;
    EXPECT_TRUE(near(reflected * gold.specular_color, {1, 0.75, 0.25}, 0.01));
    EXPECT_EQ(gold.metallic, 0);
    EXPECT_THAT(gold.texture(TextureSlot::specular_color).image->rgba, ElementsAre(255, 200, 90, 200));
    EXPECT_EQ(gold.roughness * gold.texture(TextureSlot::metallic_roughness).image->rgba[1], 255 - 100);
    EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(Extensions, TheCoatsNormalMapHasAScaleOfItsOwn) {
    const Model model = painted(R"("images":[{"uri":"a.png"}],"textures":[{"source":0}],"materials":[{"extensions":{
        "KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0,"scale":0.25}}}}])");
    EXPECT_EQ(model.parts[0].material->clearcoat_normal_scale, 0.25F);
    EXPECT_EQ(model.parts[0].material->normal_scale, 1);
}

} // namespace
} // namespace fold::test
