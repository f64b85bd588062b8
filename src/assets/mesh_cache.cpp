#include "assets/mesh_cache.hpp"

#include "assets/mesh_finishing.hpp"
#include "core/disk_cache.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <cstring>

namespace fold {
namespace {

/// Raise it with any change to what `finish_mesh` gives, or to the structs below.
constexpr int finished_mesh_version = 1;
/// A smaller mesh is finished in a few milliseconds.
constexpr std::size_t least_cached_triangles = 2000;

/// What a file starts with. The four lists follow it.
struct MeshHeader {
    Bounds bounds;
    std::array<std::uint64_t, 4> lengths;
    std::uint64_t triangle_count;
};

template <class AnyMesh, class Visit>
void for_each_list(AnyMesh& mesh, const Visit& visit) {
    visit(0, mesh.vertices);
    visit(1, mesh.indices);
    visit(2, mesh.clusters);
    visit(3, mesh.lods);
}

std::string packed_mesh(const Mesh& mesh) {
    MeshHeader header{.bounds = mesh.bounds, .triangle_count = mesh.triangle_count};
    std::string bytes(sizeof header, '\0');
    for_each_list(mesh, [&](int place, const auto& list) {
        header.lengths[place] = list.size();
        bytes.append(reinterpret_cast<const char*>(list.data()), std::span(list).size_bytes());
    });
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

std::optional<Mesh> unpacked_mesh(std::string_view bytes) {
    MeshHeader header;
    if (bytes.size() < sizeof header) return std::nullopt;
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes.remove_prefix(sizeof header);
    Mesh mesh{.triangle_count = static_cast<std::uint32_t>(header.triangle_count), .bounds = header.bounds};
    bool is_whole = true;
    for_each_list(mesh, [&]<class Item>(int place, std::vector<Item>& list) {
        is_whole = is_whole && header.lengths[place] > 0 && header.lengths[place] <= bytes.size() / sizeof(Item);
        if (!is_whole) return;
        list.resize(header.lengths[place]);
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(list.data()), std::span(list).size_bytes()));
    });
    return is_whole && bytes.empty() ? std::optional(std::move(mesh)) : std::nullopt;
}

} // namespace

Result<Mesh> finish_mesh_once(Mesh mesh, Derive derive, int tangent_uv_set) {
    const bool deforms = !mesh.influences.empty() || !mesh.targets.empty();
    if (deforms || mesh.indices.size() < 3 * least_cached_triangles)
        return finish_mesh(std::move(mesh), derive, tangent_uv_set);
    const CachedFile file("meshes", {std::as_bytes(std::span(mesh.vertices)), std::as_bytes(std::span(mesh.indices))},
                          fmt::format("{} {} {} {}", static_cast<int>(derive), tangent_uv_set, finished_mesh_version,
                                      MESHOPTIMIZER_VERSION));
    if (std::optional<Mesh> kept = unpacked_mesh(file.read().value_or(""))) return std::move(*kept);
    Result<Mesh> finished = finish_mesh(std::move(mesh), derive, tangent_uv_set);
    if (finished) file.write(packed_mesh(*finished));
    return finished;
}

} // namespace fold
