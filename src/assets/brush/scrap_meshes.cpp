#include "assets/brush/scrap_meshes.hpp"

#include "assets/mesh_finishing.hpp"
#include "assets/numbers.hpp"
#include "core/geometry.hpp"

#include <algorithm>
#include <map>

namespace fold::csg {
namespace {

struct ScrapLook {
    std::string material;
    bool drawn = true;
    TextureMap map; ///< For points among the siblings.
};

const BrushFace* entry_of(const PlacedBrush& brush, const Facet& facet) {
    return facet.tag < 0 ? nullptr : &brush.brush.faces[static_cast<std::size_t>(facet.tag)];
}

/// The entry of a brush's own face that looks the same way as a cut, so that a threshold continues the floor.
const BrushFace* entry_facing(const PlacedBrush& solid, const dvec3& normal) {
    constexpr double same_way = 0.9999;
    for (const Polytope& piece : solid.pieces)
        for (const Facet& facet : piece.facets)
            if (facet.tag >= 0 && glm::dot(facet.plane.normal, normal) > same_way) return entry_of(solid, facet);
    return nullptr;
}

/// A cut has its cutter's look, as far as that has one.
ScrapLook look_of(const PlacedBrush& solid, const Scrap& scrap) {
    static const BrushFace plain;
    const BrushFace* entry = entry_of(*scrap.source, *scrap.facet);
    const PlacedBrush* giver = scrap.source;
    if (giver != &solid && entry == nullptr && giver->brush.material.empty()) {
        giver = &solid;
        entry = entry_facing(solid, scrap.normal);
    }
    const BrushFace& face = entry != nullptr ? *entry : plain;
    const Brush& whole = giver->brush.material.empty() ? solid.brush : giver->brush;
    const dmat4 texture_from_siblings = giver->texture_from_object * inverse_affine(giver->siblings_from_object);
    const dvec3 normal = glm::normalize(glm::transpose(glm::inverse(dmat3(texture_from_siblings))) * scrap.normal);
    return {face.material.empty() ? whole.material : face.material, face.drawn,
            texture_map(face, whole.texture_size, normal).from(texture_from_siblings)};
}

/// The polygon with each edge moved outward. A sharp corner goes only a few times as far.
Winding widened(const Winding& corners, const dvec3& normal, double margin) {
    constexpr double bluntness = 0.05;
    const auto outward = [&](const dvec3& from, const dvec3& to) {
        const dvec3 across = glm::cross(to - from, normal);
        return across / std::max(glm::length(across), 1e-30);
    };
    Winding wider;
    for (std::size_t at = 0; at < corners.size(); ++at) {
        const dvec3 before = outward(corners[(at + corners.size() - 1) % corners.size()], corners[at]);
        const dvec3 after = outward(corners[at], corners[(at + 1) % corners.size()]);
        wider.push_back(corners[at] + (before + after) * (margin / std::max(1 + glm::dot(before, after), bluntness)));
    }
    return wider;
}

/// The tangent follows +U and the bitangent −V, as in every other mesh.
vec4 tangent_of(const TextureMap& map, const dvec3& normal) {
    dvec3 tangent = glm::cross(normal, map.v);
    if (!(glm::length(tangent) > 1e-20))
        tangent = glm::cross(normal, std::abs(normal.y) < 0.7 ? dvec3(0, 1, 0) : dvec3(1, 0, 0));
    tangent = glm::normalize(glm::dot(tangent, map.u) < 0 ? -tangent : tangent);
    return {vec3(tangent), glm::dot(glm::cross(normal, tangent), map.v) > 0 ? -1 : 1};
}

void add_polygon(Mesh& mesh, const Winding& corners, const dvec3& normal, TextureMap map) {
    // Far from the origin, whole repeats would use up a float's digits.
    constexpr double repeats_kept = 512;
    map.offset -= glm::round(map.uv_at(corners.front()) / repeats_kept) * repeats_kept;
    const vec4 tangent = tangent_of(map, normal);
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const auto usable = [](const auto& value) {
        return glm::clamp(value, -double{largest_asset_number}, double{largest_asset_number});
    };
    for (const dvec3& corner : corners)
        mesh.vertices.push_back(
            {.position = usable(corner), .normal = normal, .tangent = tangent, .uv0 = usable(map.uv_at(corner))});
    for (std::uint32_t at = 2; at < corners.size(); ++at)
        mesh.indices.insert(mesh.indices.end(), {first, first + at - 1, first + at});
}

} // namespace

std::vector<BrushMesh> meshes_of(const PlacedBrush& solid, std::span<const Scrap> scraps, bool has_seams) {
    constexpr double float_rounding = 2e-7;
    const double margin = seam_overlap + glm::length(solid.bounds.size()) * float_rounding;
    const dmat4 object_from_siblings = inverse_affine(solid.siblings_from_object);
    const dmat3 for_normals = glm::transpose(dmat3(solid.siblings_from_object));
    const bool reflects = glm::determinant(for_normals) < 0;

    std::map<std::pair<std::string, bool>, Mesh> by_look;
    for (const Scrap& scrap : scraps) {
        const ScrapLook look = look_of(solid, scrap);
        Winding corners = has_seams ? widened(scrap.corners, scrap.normal, margin) : scrap.corners;
        for (dvec3& corner : corners) corner = transform_point(object_from_siblings, corner);
        if (reflects) std::ranges::reverse(corners);
        const dvec3 normal = glm::normalize(for_normals * scrap.normal);
        const TextureMap map = look.map.from(solid.siblings_from_object);
        if (is_finite(middle_of(corners) + normal + map.u + map.v + dvec3(map.offset, 0)))
            add_polygon(by_look[{look.material, look.drawn}], corners, normal, map);
    }

    std::vector<BrushMesh> meshes;
    for (auto& [look, mesh] : by_look) {
        // A coarser level of detail would open the seams.
        add_lod(mesh, std::exchange(mesh.indices, {}), 0);
        meshes.push_back({look.first, look.second, std::make_shared<const Mesh>(std::move(mesh))});
    }
    return meshes;
}

} // namespace fold::csg
