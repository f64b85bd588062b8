#include "level/quake/map_brushes.hpp"

#include "assets/brush/polytope.hpp"
#include "assets/lower_case.hpp"

#include <algorithm>

namespace fold::quake {
namespace {

/// Metres from one of a brush's own points beyond which it counts as open.
constexpr double furthest_corner = 65536;

/// Without the noise of clipping, so that a converted level reads well.
template <class Vector>
Vector tidied(const Vector& vector) {
    constexpr double steps = 1e9;
    return glm::round(vector * steps) / steps + 0.0;
}

/// The Standard format projects along the axis nearest to the normal, and turns the texture in that axis's plane.
std::array<dvec3, 2> standard_axes(const MapFace& face) {
    const dvec3 facing =
        glm::abs(glm::normalize(glm::cross(face.points[0] - face.points[1], face.points[2] - face.points[1])));
    constexpr double tie = 1e-9;
    const bool is_floor = facing.z + tie >= std::max(facing.x, facing.y);
    const dvec3 across = !is_floor && facing.x + tie >= facing.y ? dvec3(0, 1, 0) : dvec3(1, 0, 0);
    const dvec3 up = is_floor ? dvec3(0, 1, 0) : dvec3(0, 0, 1);
    const double cosine = std::cos(glm::radians(face.rotation_degrees));
    const double sine = std::sin(glm::radians(face.rotation_degrees));
    return {across * cosine + up * sine, across * sine - up * cosine};
}

void lay_texture(BrushFace& face, const MapFace& source, const dvec2& texels, const dvec3& centre) {
    constexpr double least_scale = 1e-4;
    const std::array<dvec3, 2> axes = source.axes ? *source.axes : standard_axes(source);
    const auto repeats_a_metre = [&](int axis) {
        const double scale = std::abs(source.scale[axis]) < least_scale ? 1 : source.scale[axis];
        return glm::clamp(our_axes(axes[axis]) * units_a_metre / (scale * texels[axis]), -1e9, 1e9);
    };
    const dvec3 u = repeats_a_metre(0);
    const dvec3 v = repeats_a_metre(1);
    face.u = tidied(u);
    face.v = tidied(v);
    face.offset = tidied(glm::fract(source.offset / texels + dvec2(glm::dot(u, centre), glm::dot(v, centre))));
}

Purpose purpose_of(const MapBrush& source) {
    const auto count = [&](Surface surface) {
        return static_cast<std::size_t>(std::ranges::count_if(
            source.faces, [&](const MapFace& face) { return surface_named(in_lower_case(face.texture)) == surface; }));
    };
    if (count(Surface::origin) > 0) return Purpose::pivot;
    if (count(Surface::hint) > 0) return Purpose::hint;
    if (count(Surface::trigger) == source.faces.size()) return Purpose::trigger;
    return count(Surface::liquid) + count(Surface::unseen_liquid) > 0 ? Purpose::liquid : Purpose::solid;
}

std::optional<csg::Polytope> solid_of(const MapBrush& source) {
    std::vector<csg::HalfSpace> planes;
    for (const MapFace& face : source.faces) {
        const dvec3 normal = glm::cross(face.points[0] - face.points[1], face.points[2] - face.points[1]);
        if (!(glm::length(normal) > 1e-9)) return std::nullopt;
        planes.push_back(csg::HalfSpace::through(our_point(face.points[0]), glm::normalize(our_axes(normal))));
    }
    if (planes.empty()) return std::nullopt;
    return csg::bounded_by(planes, our_point(source.faces.front().points.front()), furthest_corner);
}

bool is_upright_box(const csg::Polytope& solid) {
    return solid.facets.size() == 6 && std::ranges::all_of(solid.facets, [](const csg::Facet& facet) {
               const dvec3 size = glm::abs(facet.plane.normal);
               return size.x + size.y + size.z < 1 + 1e-12;
           });
}

/// The commonest material becomes the brush's own.
void share_commonest_material(Brush& brush) {
    std::map<std::string, int> counts;
    for (const BrushFace& face : brush.faces)
        if (face.drawn) ++counts[face.material];
    if (counts.empty()) return;
    brush.material = std::ranges::max_element(counts, {}, [](const auto& counted) { return counted.second; })->first;
    for (BrushFace& face : brush.faces)
        if (face.material == brush.material) face.material.clear();
}

} // namespace

std::optional<ConvertedBrush> convert_brush(const MapBrush& source, MapTextures& textures, bool shown) {
    const std::optional<csg::Polytope> solid = solid_of(source);
    if (!solid) return std::nullopt;
    ConvertedBrush converted{source.line, purpose_of(source), {tidied(solid->bounds.low), tidied(solid->bounds.high)}};
    const dvec3 centre = tidied(converted.bounds.centre());
    std::vector<dvec3> corners = csg::corners_of(*solid);
    for (dvec3& corner : corners) corner = tidied(corner - centre);
    if (corners.size() > max_brush_points || !csg::spans_volume(corners)) return std::nullopt;
    Brush& brush = converted.brush;
    if (is_upright_box(*solid))
        brush.size = tidied(converted.bounds.size());
    else
        brush.points = std::move(corners);
    if (!shown || (converted.purpose != Purpose::solid && converted.purpose != Purpose::liquid)) return converted;

    brush.lock_textures = true;
    for (const csg::Facet& facet : solid->facets) {
        const MapFace& original = source.faces[static_cast<std::size_t>(facet.tag)];
        const std::string name = in_lower_case(original.texture);
        BrushFace& face = brush.faces.emplace_back(BrushFace{.normal = tidied(facet.plane.normal)});
        face.drawn = is_drawn(surface_named(name));
        // TrenchBroom's name for a face that has not been given a texture.
        if (!face.drawn || name.empty() || name == "__tb_empty") continue;
        face.material = name;
        lay_texture(face, original, textures.use(name, source.line), centre);
    }
    if (std::ranges::none_of(brush.faces, [](const BrushFace& face) { return face.drawn && face.material.empty(); }))
        share_commonest_material(brush);
    return converted;
}

} // namespace fold::quake
