#include "fixtures.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

namespace fold::test {
namespace {

TEST_F(Gltf, DracoIsDecodedAndScaledAsTheAccessorsSay) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const std::array<vec3, 3> corners{vec3(0), {2, 0, 0}, {0, 3, 0}};
    const std::array<std::uint8_t, 3> red{255, 0, 51};
    builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                      draco::FaceIndex(0), &corners[0], &corners[1], &corners[2]);
    builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8),
                                      draco::FaceIndex(0), &red, &red, &red);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    view({packed.data(), packed.size()});
    view({packed.data(), packed.size() / 2});
    accessors = {R"({"componentType":5126,"count":3,"type":"VEC3"})",
                 R"({"componentType":5121,"normalized":true,"count":3,"type":"VEC3"})"};
    const auto keys = [](int index) {
        return lone(
            fmt::format(R"("attributes":{{"POSITION":0,"COLOR_0":1}},"extensions":{{"KHR_draco_mesh_compression":
            {{"bufferView":{},"attributes":{{"POSITION":0,"COLOR_0":1}}}}}})",
                        index));
    };
    const Model model = load(keys(0));
    EXPECT_EQ(model.bounds.high, dvec3(2, 3, 0));
    EXPECT_TRUE(near(model.parts.at(0).mesh->vertices[0].color, {1, 0, 0.2F, 1}));
    EXPECT_THAT(verdict(attempt(keys(1))), testing::HasSubstr("is damaged"));
}

} // namespace
} // namespace fold::test
