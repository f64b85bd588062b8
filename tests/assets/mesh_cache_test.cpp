#include "assets/mesh_cache.hpp"
#include "assets/mesh_finishing.hpp"
#include "core/files.hpp"
#include "fixtures.hpp"

namespace fold::test {
namespace {

Mesh unfinished_hills(float height) {
    constexpr std::uint32_t side = 40;
    Mesh mesh;
    for (std::uint32_t at = 0; at < side * side; ++at) {
        const vec2 place(uvec2(at % side, at / side));
        mesh.vertices.push_back({.position = {place.x, height * std::sin(place.x + place.y), place.y}, .uv0 = place});
        if (place.x + 1 < side && place.y + 1 < side)
            mesh.indices.insert(mesh.indices.end(), {at, at + side, at + 1, at + 1, at + side, at + side + 1});
    }
    return mesh;
}

std::string all_of(const Mesh& mesh) {
    return bytes_of(mesh.vertices) + bytes_of(mesh.indices) + bytes_of(mesh.clusters) + bytes_of(mesh.lods) +
           bytes_of(std::vector{mesh.bounds}) + std::to_string(mesh.triangle_count);
}

TEST(MeshCache, GivesWhatFinishingDoesAndNoticesAChangedMeshOrADamagedFile) {
    const std::filesystem::path usual_cache = cache_folder().parent_path();
    const ScratchFolder folder;
    ::setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
    const auto agrees = [](float height, Derive derive = Derive::tangents) {
        return all_of(finish_mesh_once(unfinished_hills(height), derive, 0).value()) ==
               all_of(finish_mesh(unfinished_hills(height), derive).value());
    };
    EXPECT_TRUE(agrees(1));
    const std::filesystem::path file = *std::filesystem::directory_iterator(cache_folder() / "meshes");
    const auto long_ago = last_write_time(file) - std::chrono::hours(1);
    last_write_time(file, long_ago);
    EXPECT_TRUE(agrees(1));
    EXPECT_EQ(last_write_time(file), long_ago);
    EXPECT_TRUE(agrees(2));
    EXPECT_TRUE(agrees(1, Derive::smooth_normals_and_tangents));
    std::string damaged = read_file(file, 1 << 24).value();
    damaged[1000] ^= 1;
    ASSERT_TRUE(write_file(file, damaged));
    EXPECT_TRUE(agrees(1));
    ::setenv("XDG_CACHE_HOME", usual_cache.c_str(), 1);
}

} // namespace
} // namespace fold::test
