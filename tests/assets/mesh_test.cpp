#include "fixtures.hpp"
#include "support/random.hpp"

#include <numbers>

namespace fold::test {
namespace {

std::vector<std::uint32_t> indices_of(const Mesh& mesh, const Lod& lod) {
    std::vector<std::uint32_t> indices;
    for (const Cluster& cluster : std::span(mesh.clusters).subspan(lod.first_cluster, lod.cluster_count))
        for (std::uint32_t i = 0; i < 3 * cluster.triangle_count; ++i)
            indices.push_back(mesh.indices[cluster.first_index + i]);
    return indices;
}

double volume(const Mesh& mesh, std::span<const std::uint32_t> indices) {
    double sum = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3)
        sum += glm::determinant(mat3(mesh.vertices[indices[i]].position, mesh.vertices[indices[i + 1]].position,
                                     mesh.vertices[indices[i + 2]].position));
    return sum / 6;
}

void expect_sound_clusters(const Mesh& mesh) {
    EXPECT_THAT(indices_of(mesh, mesh.lods[0]), testing::ElementsAreArray(mesh.triangles()));
    for (const Cluster& cluster : mesh.clusters) {
        ASSERT_LE(cluster.triangle_count, cluster_triangles);
        for (std::uint32_t i = 0; i < 3 * cluster.triangle_count; ++i)
            ASSERT_LE(
                glm::distance(mesh.vertices.at(mesh.indices.at(cluster.first_index + i)).position, cluster.centre),
                cluster.radius);
    }
    for (std::size_t i = 1; i < mesh.lods.size(); ++i) EXPECT_GT(mesh.lods[i].error, mesh.lods[i - 1].error);
}

TEST(Primitives, FaceOutwardAndEncloseTheirVolume) {
    constexpr double pi = std::numbers::pi;
    for (const auto& [shape, expected] :
         {std::pair(Shape::box, 1.0), {Shape::sphere, pi / 6}, {Shape::cylinder, pi / 4}}) {
        const Mesh& mesh = *primitive_mesh(shape);
        EXPECT_NEAR(volume(mesh, mesh.triangles()), expected, 0.003);
        EXPECT_TRUE(near(mesh.bounds.size(), dvec3(1)));
        for (const Lod& lod : mesh.lods) // Shrunk all round by its error, it would hold less than the level does.
            EXPECT_GE(volume(mesh, indices_of(mesh, lod)), expected * std::pow(1 - 2 * lod.error, 3) - 0.003);
        EXPECT_LE(indices_of(mesh, mesh.lods.back()).size(), 3 * 12);
        expect_sound_clusters(mesh);
    }
}

TEST(Primitives, HaveTheTangentsThatTheirUvsImply) {
    for (const Shape shape : {Shape::box, Shape::sphere, Shape::cylinder, Shape::plane}) {
        const Mesh& given = *primitive_mesh(shape);
        const auto derived =
            make_mesh(given.vertices, {given.triangles().begin(), given.triangles().end()}, Derive::tangents).value();
        for (const Vertex& vertex : derived->vertices) {
            const auto twin = std::find_if(given.vertices.begin(), given.vertices.end(), [&](const Vertex& other) {
                return other.uv0 == vertex.uv0 && near(other.normal, vertex.normal);
            });
            ASSERT_TRUE(near(vertex.tangent, twin->tangent, 0.11));
        }
    }
}

TEST(Meshes, KeepEveryTriangleAndSimplifyToAHandful) {
    const Mesh& sphere = *primitive_mesh(Shape::sphere);
    Random random(1);
    const dvec3 stretch = random.point(2) + 8.0;
    std::vector<Vertex> vertices = sphere.vertices;
    for (Vertex& vertex : vertices) vertex.position *= stretch;
    for (const Derive derive : {Derive::flat_normals_and_tangents, Derive::smooth_normals_and_tangents}) {
        const auto mesh = make_mesh(vertices, {sphere.triangles().begin(), sphere.triangles().end()}, derive).value();
        EXPECT_EQ(mesh->triangle_count, sphere.triangle_count);
        EXPECT_NEAR(volume(*mesh, mesh->triangles()),
                    volume(sphere, sphere.triangles()) * stretch.x * stretch.y * stretch.z, 0.01);
        EXPECT_LE(indices_of(*mesh, mesh->lods.back()).size(), 3 * 32);
        EXPECT_GT(mesh->lods.back().error, 0.5) << "errors are in the mesh's units";
        for (const Vertex& vertex : mesh->vertices)
            ASSERT_TRUE(near(vertex.normal, glm::normalize(vertex.position / vec3(stretch * stretch)), 0.15));
        expect_sound_clusters(*mesh);
    }
}

TEST(Meshes, CountLostLeavesAsError) {
    Random random(3);
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t leaf = 0; leaf < 800; leaf += 4) {
        const dmat4 pose = to_matrix(random.pose(1));
        for (const dvec3 corner : {dvec3(0.1, 0, 0), dvec3(0, 0.1, 0), dvec3(-0.1, 0, 0), dvec3(0, -0.1, 0)})
            vertices.push_back({.position = transform_point(pose, corner)});
        for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3, 0, 2, 1, 0, 3, 2}) indices.push_back(leaf + corner);
    }
    EXPECT_GT(make_mesh(vertices, indices, Derive::nothing).value()->lods.at(1).error, 0.05);
}

TEST(Meshes, SplitAVertexOnAMirroredSeam) {
    const auto mesh = make_mesh({{.position = {0, 0, 0}, .uv0 = {0, 1}},
                                 {.position = {0, 1, 0}, .uv0 = {0, 0}},
                                 {.position = {1, 0, 0}, .uv0 = {1, 1}},
                                 {.position = {-1, 0, 0}, .uv0 = {1, 1}}},
                                {0, 2, 1, 0, 1, 3})
                          .value();
    for (std::size_t i = 0; i < 6; ++i)
        EXPECT_TRUE(near(mesh->vertices[mesh->indices[i]].tangent, i < 3 ? vec4(1, 0, 0, 1) : vec4(-1, 0, 0, -1)));
}

TEST(Meshes, RefuseBadIndicesAndNumbers) {
    using testing::HasSubstr;
    EXPECT_THAT(verdict(make_mesh({{}, {}, {}}, {0, 1, 3})), HasSubstr("an index is 3"));
    EXPECT_THAT(verdict(make_mesh({{}, {}, {}}, {0, 1})), HasSubstr("whole triangles"));
    EXPECT_THAT(verdict(make_mesh({{}, {.position = vec3(NAN)}, {}}, {0, 1, 2})), HasSubstr("vertex 1"));
}

} // namespace
} // namespace fold::test
