#include "assets/gltf/import.hpp"
#include "fixtures.hpp"
#include "support/random.hpp"

#include <meshoptimizer.h>

namespace fold::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

const Vertex& corner(const Model& model, std::size_t index, std::size_t part = 0) {
    const Mesh& mesh = *model.parts.at(part).mesh;
    return mesh.vertices.at(mesh.indices.at(index));
}

TEST_F(Gltf, ABareTriangleGetsAFlatNormalAndTheFormatsOwnMaterial) {
    triangle();
    const Model model = load(lone(positions_only));
    EXPECT_EQ(corner(model, 1).position, vec3(1, 0, 0));
    EXPECT_EQ(corner(model, 1).normal, vec3(0, 0, 1));
    EXPECT_EQ(*model.parts[0].material, (Material{.base_color = vec4(1), .metallic = 1, .roughness = 1}));
}

TEST_F(Gltf, InterleavedQuantisedAndSparseAccessorsCombine) {
    view(bytes_of<std::int16_t>({0, 0, 0, -1, 32767, 0, 0, 255, 0, 0, 0, -1}), R"(,"byteStride":8)");
    view(bytes_of<std::int16_t>({2, 0, -32768, 0}));
    accessors = {R"({"bufferView":0,"componentType":5122,"normalized":true,"count":3,"type":"VEC3","sparse":{"count":1,
                    "indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":1,"byteOffset":2}}})",
                 R"({"bufferView":0,"byteOffset":6,"componentType":5121,"normalized":true,"count":3,"type":"VEC2"})"};
    const Model model = load(lone(R"("attributes":{"POSITION":0,"TEXCOORD_1":1})"));
    EXPECT_EQ(corner(model, 1).position, vec3(1, 0, 0));
    EXPECT_EQ(corner(model, 2).position, vec3(0, -1, 0));
    EXPECT_EQ(corner(model, 1).uv1, vec2(1, 0));
}

TEST_F(Gltf, StripsAndFansKeepTheirWindingAndLinesAreKeptApart) {
    accessor({0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0}, 3);
    accessor({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 3);
    const Model model = load(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5},
        {"attributes":{"POSITION":1},"mode":6},{"attributes":{"POSITION":1},"mode":1}]}])");
    for (std::size_t i = 0; i < 12; ++i) EXPECT_EQ(corner(model, i % 6, i / 6).normal, vec3(0, 0, 1));
    EXPECT_TRUE(model.warnings.empty());
    EXPECT_EQ(model.wires.at(0).wires->positions.size(), 4U);
}

TEST_F(Gltf, AnOrthographicCameraKeepsItsHeight) {
    const Model model = load(R"("nodes":[{"camera":0}],
        "cameras":[{"type":"orthographic","orthographic":{"xmag":4,"ymag":1.5,"znear":0.5,"zfar":9}}])");
    EXPECT_EQ(model.cameras.at(0).camera, (Camera{.near = 0.5, .orthographic_height = 3}));
}

TEST_F(Gltf, MeshoptCompressionIsDecoded) {
    const std::vector<float> positions{0, 0, 0, 2, 0, 0, 0, 3, 0};
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
    view(bytes_of(packed), fmt::format(R"(,"extensions":{{"EXT_meshopt_compression":{{"buffer":0,"byteLength":{},
        "byteStride":12,"count":3,"mode":"ATTRIBUTES"}}}})",
                                       packed.size()));
    accessors = {R"({"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"})"};
    EXPECT_EQ(load(lone(positions_only)).bounds.high, dvec3(2, 3, 0));
}

TEST_F(Gltf, TheDefaultSceneIsPlacedParentsFirstWithInstancesLightsAndCameras) {
    triangle();
    accessor({0, 0, 0, 0, 0, 5}, 3);
    const Model model = load(R"("scene":1,"scenes":[{"nodes":[2]},{"nodes":[1]}],"nodes":[
        {"mesh":0,"scale":[-1,1,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}},
        {"matrix":[2,0,0,0, 0,2,0,0, 0,0,2,0, 10,0,0,1],"children":[0],"camera":0,"extras":{"a":1},
         "extensions":{"KHR_lights_punctual":{"light":0}}}, {"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.5}}],
        "extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":7,"spot":{"outerConeAngle":0.5}}]}})");
    ASSERT_EQ(model.parts.size(), 2);
    EXPECT_EQ(model.parts[0].mesh, model.parts[1].mesh);
    EXPECT_EQ(model.bounds.low, dvec3(8, 0, 0));
    EXPECT_EQ(model.bounds.high, dvec3(10, 2, 10));
    EXPECT_EQ(model.nodes[0].extras, R"({"a":1})");
    EXPECT_EQ(model.cameras.at(0).camera, (Camera{.fov_degrees = glm::degrees(1.0), .near = 0.5}));
    EXPECT_EQ(model.lights.at(0).light,
              (Light{.type = LightType::spot, .intensity = 7, .outer_degrees = glm::degrees(0.5)}));
}

TEST_F(Gltf, MaterialsCarryTheirExtensionsAndShareImages) {
    triangle();
    const auto image = library.image(folder.write("a b+❤.png", png({1, 2, 3, 4}))).value();
    const Model model =
        load(lone(R"("attributes":{"POSITION":0},"material":0)") + R"(,"extensionsUsed":["ACME_glitter"],
        "images":[{"uri":"a%20b+%E2%9D%A4.png"},{"uri":"gone.png"}],"samplers":[{"wrapS":33071,"magFilter":9728}],
        "textures":[{"source":0,"sampler":0},{"source":1}],"materials":[{"alphaMode":"MASK","emissiveFactor":[1,0.5,0],
        "normalTexture":{"index":1},"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[2,3],"texCoord":1}}},
        "extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4},"KHR_materials_unlit":{},
        "KHR_materials_clearcoat":{"clearcoatFactor":0.25},"KHR_materials_ior":{"ior":1.25}}}])");
    Material expected{.base_color = vec4(1),
                      .metallic = 1,
                      .roughness = 1,
                      .ior = 1.25F,
                      .emissive = {4, 2, 0},
                      .clearcoat = 0.25F,
                      .alpha_mode = AlphaMode::mask,
                      .unlit = true};
    expected.texture(TextureSlot::emissive) = {
        .image = image, .sampler = {.wrap_u = Wrap::clamp, .nearest = true}, .uv_set = 1, .scale = {2, 3}};
    EXPECT_EQ(*model.parts[0].material, expected);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("gone.png"), HasSubstr("ACME_glitter")));
}

TEST_F(Gltf, TextFilesTakeAByteOrderMarkAndEmbeddedOrSeparateBuffers) {
    triangle();
    const auto load_text = [&](std::string_view uri) {
        return library.model(
            folder.write("a.gltf", "\xEF\xBB\xBF" + json(lone(positions_only), fmt::format(R"("uri":"{}")", uri))));
    };
    EXPECT_THAT(verdict(load_text("data\\\\a.bin")), testing::StartsWith("missing-file"));
    folder.write("data/a.bin", binary);
    EXPECT_EQ(load_text("data\\\\a.bin").value()->bounds.high, dvec3(1, 1, 0));
    EXPECT_EQ(load_text("data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA").value()->bounds.high,
              dvec3(1, 1, 0));
}

TEST_F(Gltf, ANumberThatIsNotFiniteIsRepairedWithAWarningInEveryAttributeButThePosition) {
    triangle();
    accessor({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3);
    accessor({0, 0, 0, 1, 1, 0}, 2); // U runs along Y.
    accessor({NAN, 0, 0, 0, 0, 1, 0, 0, 1}, 3);
    accessor({1, 0, 0, 1, 1, INFINITY, 0, 1, 1, 0, 0, 1}, 4);
    accessor({0.5, 1e30, 0.5, 0.5, 0.5, 0.5}, 2);
    accessor({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 4);
    const auto repaired = [&](const std::string& attributes, const std::string& named, const std::string& more = "") {
        Model model = load(lone(R"("attributes":{"POSITION":0,)" + attributes + "}" + more));
        EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("not finite in its " + named)));
        return model;
    };
    EXPECT_EQ(corner(repaired(R"("NORMAL":3)", "NORMAL"), 0).normal, vec3(0, 0, 1));
    EXPECT_EQ(vec3(corner(repaired(R"("NORMAL":1,"TEXCOORD_0":2,"TANGENT":4)", "TANGENT"), 1).tangent), vec3(0, 1, 0));
    const Model unused = repaired(R"("TEXCOORD_1":5)", "TEXCOORD_1");
    EXPECT_EQ(corner(unused, 0).uv1, vec2(0));
    EXPECT_EQ(corner(unused, 1).uv1, vec2(0.5));
    EXPECT_EQ(corner(repaired(R"("COLOR_0":3)", "COLOR_0"), 0).color, vec4(1));
    const Model skinned = repaired(R"("JOINTS_0":6,"WEIGHTS_0":4)", "WEIGHTS");
    EXPECT_THAT(skinned.parts[0].mesh->influences,
                testing::Each(testing::Field(&Influence::weights, vec4(0.5, 0.5, 0, 0))));
    const Model morphed = repaired(R"("NORMAL":1)", "morph targets", R"(,"targets":[{"POSITION":3}])");
    EXPECT_THAT(morphed.parts[0].mesh->targets[0].positions, testing::Contains(vec3(0)));
}

TEST_F(Gltf, AGlbOpensWhetherItsPaddingIsInTheFileOrInItsLengthsOrInNeither) {
    triangle();
    view("x");
    std::string text = json(lone(positions_only));
    text.append((5 - text.size() % 4) % 4, ' ');
    const auto word = [](std::size_t value) { return bytes_of(std::vector{static_cast<std::uint32_t>(value)}); };
    for (const std::size_t stored : {0, 3}) {
        for (const std::size_t counted : {0, 3}) {
            for (const char filler : {' ', '\0'}) {
                const std::string padding(stored, filler);
                std::string file = "glTF" + word(2) + word(28 + text.size() + binary.size() + 2 * counted);
                file.append(word(text.size() + counted)).append("JSON").append(text).append(padding);
                file.append(word(binary.size() + counted)).append("BIN\0", 4).append(binary).append(padding);
                EXPECT_EQ(verdict(import_gltf(file, "a.glb", library)), "accepted") << stored << ' ' << counted;
            }
        }
    }
    EXPECT_THAT(verdict(import_gltf(text, "a.gltf", library)), HasSubstr("the file has no binary chunk"));
}

TEST_F(Gltf, FaultsAreNamed) {
    triangle();
    accessor({0, 1, 7}, 1);
    accessor({0, 0, NAN}, 3);
    accessor({0, 0, 1}, 3);
    accessors.emplace_back(R"({"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"})");
    accessors.emplace_back(R"({"componentType":5126,"count":4000000000,"type":"VEC3"})");
    const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
    for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
             {lone(R"("attributes":{"POSITION":0},"indices":1)"), "has the index 7, and 3 vertices"},
             {lone(R"("attributes":{"POSITION":1})"), "accessors[1].type has 1 components"},
             {lone(R"("attributes":{"POSITION":2})"), "accessors[2] holds nan"},
             {lone(R"("attributes":{"POSITION":0,"NORMAL":3})"), "NORMAL has 1 elements"},
             {lone(R"("attributes":{"POSITION":4})"), "needs 48 bytes"},
             {lone(R"("attributes":{"POSITION":5})"), "the limit"},
             {lone(R"("attributes":{"POSITION":0},"material":0)"), "material is 0"},
             {lone(positions_only, R"(,"scale":"big")"), "nodes[0].scale must be a list"},
             {lone(positions_only, R"(,"extras":)" + deep), "nested"},
             {R"("scenes":[{"nodes":[0]}],"nodes":[{"children":[1]},{"children":[0]}])", "its own ancestor"},
             {R"("extensionsRequired":["ACME_voxels"])", "ACME_voxels"}})
        EXPECT_THAT(verdict(attempt(keys)), testing::AllOf(HasSubstr("model.glb"), HasSubstr(cause)));
}

TEST_F(Gltf, ACutFileIsRefusedAndADamagedOneGivesNoIndexOutOfRange) {
    triangle();
    accessor({0, 1, 2}, 1);
    const std::string whole = glb(lone(R"("attributes":{"POSITION":0,"NORMAL":0},"indices":1)"));
    for (std::size_t size = 0; size < whole.size(); ++size)
        ASSERT_FALSE(import_gltf(whole.substr(0, size), "a", library));
    Random random(2);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string damaged = whole;
        damaged[random.below(whole.size())] = "0123456789-\x7f\xff"[random.below(13)];
        const Result<Model> model = import_gltf(damaged, "a", library);
        if (!model || model->parts.empty()) continue;
        ++accepted;
        ASSERT_THAT(model->parts[0].mesh->indices, testing::Each(testing::Lt(model->parts[0].mesh->vertices.size())));
    }
    EXPECT_GT(accepted, 100);
}

} // namespace
} // namespace fold::test
