#include "assets/animation.hpp"
#include "fixtures.hpp"
#include "support/random.hpp"

namespace fold::test {
namespace {

std::string channel(int node, std::string_view path, int input, int output, std::string_view interpolation) {
    return fmt::format(R"({{"channels":[{{"sampler":0,"target":{{"node":{},"path":"{}"}}}}],
        "samplers":[{{"input":{},"output":{},"interpolation":"{}"}}]}})",
                       node, path, input, output, interpolation);
}

TEST_F(Gltf, EachInterpolationGivesItsCurveAndCarriesTheChildren) {
    accessor({0, 2}, 1);
    accessor({0, 0, 0, 4, 0, 0}, 3);
    accessor({0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0}, 3);
    accessor({0, 0, 0, 1, 0, -0.70710678F, 0, -0.70710678F}, 4);
    const Model model =
        load(fmt::format(R"("nodes":[{{"children":[1]}},{{"translation":[0,0,1]}}],"animations":[{},{},{},{}])",
                         channel(0, "translation", 0, 1, "STEP"), channel(0, "translation", 0, 1, "LINEAR"),
                         channel(0, "translation", 0, 2, "CUBICSPLINE"), channel(0, "rotation", 0, 3, "LINEAR")));
    const auto child_at = [&](const char* name, double seconds, bool loop = false) {
        return dvec3(pose_model(model, find_animation(model, name), seconds, loop).model_from_node[1][3]);
    };
    EXPECT_TRUE(near(child_at("0", 1.9), {0, 0, 1}));
    EXPECT_TRUE(near(child_at("1", 0.5), {1, 0, 1}));
    EXPECT_TRUE(near(child_at("1", 9), {4, 0, 1}));
    EXPECT_TRUE(near(child_at("1", -1.5, true), {1, 0, 1}));
    EXPECT_TRUE(near(child_at("2", 0.5), {0.625, 2.25, 1}));
    EXPECT_TRUE(near(child_at("3", 2.0 / 3), {0.5, 0, std::sqrt(0.75)})) << "the short way round, at a steady rate";
    EXPECT_TRUE(near(child_at("none", 1), {0, 0, 1}));
}

TEST_F(Gltf, AMeshIsMorphedAndThenSkinnedWhateverItsOwnNodeDoes) {
    triangle();
    accessor({0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}, 4);
    accessor({1, 0, 0, 0, 1, 0, 0, 0, 2, 2, 0, 0}, 4);
    accessor({0, 0, 0, 2, 0, 0, 0, 0, 0}, 3);
    const auto keys = [](std::string_view joints) {
        return fmt::format(R"("scenes":[{{"nodes":[0]}}],"skins":[{{"joints":{}}}],"nodes":[{{"mesh":0,"skin":0,
            "translation":[9,9,9]}},{{"children":[2]}},{{"scale":[3,3,3]}}],"meshes":[{{"weights":[0.5],"primitives":[
            {{"attributes":{{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}},"targets":[{{"POSITION":3}}]}}]}}])",
                           joints);
    };
    const Model model = load(keys("[1,2]"));
    const std::vector<Vertex> vertices = deform(model, model.parts.at(0), pose_model(model, nullptr, 0, false));
    EXPECT_TRUE(near(vertices[1].position, {6, 0, 0}));
    EXPECT_TRUE(near(vertices[2].position, {0, 2, 0}));
    EXPECT_EQ(model.bounds.high, dvec3(6, 2, 0));
    EXPECT_THAT(verdict(attempt(keys("[1]"))), testing::HasSubstr("has 1 joints"));
}

TEST_F(Gltf, MorphTargetsMoveTangentsUvsAndColours) {
    triangle();
    accessor({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3);
    accessor({1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}, 4);
    accessor({0, 2, 0, 0, 2, 0, 0, 2, 0}, 3);
    accessor({1, 3, 1, 3, 1, 3}, 2);
    const Model model = load(lone(R"("attributes":{"POSITION":0,"NORMAL":1,"TANGENT":2},
        "targets":[{"TANGENT":3,"TEXCOORD_0":4,"TEXCOORD_1":4,"COLOR_0":1}])",
                                  R"(,"weights":[-0.5])"));
    const Vertex vertex = deform(model, model.parts.at(0), pose_model(model, nullptr, 0, false)).at(1);
    EXPECT_TRUE(near(vertex.tangent, vec4(glm::normalize(vec3(1, -1, 0)), 1)));
    EXPECT_TRUE(near(vertex.uv0, {-0.5, -1.5}));
    EXPECT_TRUE(near(vertex.uv1, {-0.5, -1.5}));
    EXPECT_TRUE(near(vertex.color, {1, 1, 0.5, 1}));
}

TEST(Poses, MixRotationsAlongTheShorterArc) {
    Random random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        const dquat from = random.rotation();
        const dquat to =
            from * rotation_from_degrees(random.point(random.between(0, 120))) * (trial % 2 == 0 ? 1.0 : -1.0);
        const double share = random.between(0, 1);
        LocalPose pose{{{.rotation = from}}, {{}}};
        mix_poses(pose, {{{.rotation = to}}, {{}}}, share);
        ASSERT_LT(glm::length(pose.transforms[0].rotation - glm::slerp(from, to, share)), 1e-6) << trial;
    }
}

} // namespace
} // namespace fold::test
