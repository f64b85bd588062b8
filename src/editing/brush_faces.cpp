// Finding the faces of brushes, and changing how they look.
#include "editing/brush_parts.hpp"

#include "assets/lower_case.hpp"
#include "core/geometry.hpp"
#include "level/brushes/derived_models.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/scene/history.hpp>

#include <algorithm>

// Error "not-a-brush": An edit needs a brush, and the object has none.

namespace fold::editing {
namespace {

/// A spot on a mesh is off its plane by a float's rounding.
constexpr double on_a_face = 1e-3;
constexpr double same_direction = 1 - 1e-9;

bool side_holds(const BrushSide& side, const dvec3& point) {
    if (std::abs(glm::dot(point - side.corners.front(), side.normal)) > on_a_face) return false;
    for (std::size_t at = 0; at < side.corners.size(); ++at) {
        const dvec3 edge = side.corners[(at + 1) % side.corners.size()] - side.corners[at];
        if (glm::dot(glm::cross(side.normal, edge), point - side.corners[at]) < -on_a_face * glm::length(edge))
            return false;
    }
    return true;
}

/// `facing` is 1 for a solid's own side, and -1 for a cutter's, which is seen from inside.
std::optional<FaceId> face_holding(const Scene& scene, ObjectId object, const Spot& spot, double facing) {
    const Bounds bounds =
        transform_bounds(scene.pose(object).space_from_local, csg::brush_bounds(*scene.get<Brush>(object)));
    if (!overlaps(grown(bounds, on_a_face), {spot.place.position, spot.place.position})) return std::nullopt;
    for (const BrushSide& side : sides_of(scene, object))
        if (facing * glm::dot(side.normal, spot.normal) > 0 && side_holds(side, spot.place.position)) return side.face;
    return std::nullopt;
}

BrushFace look_in(const Brush& brush, const csg::Facet& facet) {
    BrushFace look = facet.tag >= 0 ? brush.faces[static_cast<std::size_t>(facet.tag)] : BrushFace{};
    look.normal = glm::round(facet.plane.normal * 1e9) / 1e9 + 0.0;
    look.inner = facet.inner;
    return look;
}

bool is_plain(const BrushFace& look) {
    return look == BrushFace{.normal = look.normal, .inner = look.inner};
}

dvec3 normal_in(const dmat4& frame_from_object, const dvec3& normal) {
    return glm::normalize(glm::transpose(glm::inverse(dmat3(frame_from_object))) * normal);
}

/// For points in the object's coordinates.
csg::TextureMap map_on_object(const Scene& scene, const FaceId& face, const BrushFace& look) {
    const Brush& brush = *scene.get<Brush>(face.object);
    const dmat4 frame = texture_frame(scene, face.object, brush);
    // A cutter's face is seen from behind.
    const dvec3 normal = normal_in(frame, brush.subtract ? -look.normal : look.normal);
    return csg::texture_map(look, brush.texture_size, normal).from(frame);
}

std::vector<BrushSide> placed_sides(const Scene& scene, ObjectId object, const Brush& brush) {
    std::vector<BrushSide> sides;
    const dmat4 space_from_object = scene.pose(object).space_from_local;
    for (const csg::Polytope& piece : csg::pieces_of(brush)) {
        csg::Polytope placed = csg::mapped(piece, space_from_object);
        for (std::size_t at = 0; at < piece.facets.size(); ++at)
            sides.push_back({{object, piece.facets[at].plane.normal, piece.facets[at].inner},
                             placed.facets[at].plane.normal,
                             std::move(placed.facets[at].corners)});
    }
    return sides;
}

dvec2 wrapped(const dvec2& offset) {
    return glm::fract(glm::round(offset * 1e6) / 1e6);
}

} // namespace

dvec3 BrushSide::middle() const {
    return csg::middle_of(corners);
}

Result<Brush> editable_brush(const Scene& scene, ObjectId object) {
    const auto* brush = scene.get<Brush>(object);
    if (brush == nullptr) return fail("not-a-brush", "That is not a brush. Choose one, or draw one.");
    if (scene.instance_of(object))
        return fail("instance-member", "The members of a level instance are read-only. Edit the instance in place.");
    return *brush;
}

std::vector<csg::Facet> facets_of(const Brush& brush, const FaceId& face) {
    std::vector<csg::Facet> found;
    double best = -1;
    for (csg::Polytope& piece : csg::pieces_of(brush)) {
        for (csg::Facet& facet : piece.facets) {
            const double likeness = facet.inner == face.inner ? glm::dot(facet.plane.normal, face.normal) : -2;
            if (likeness > best + 1e-9) found.clear();
            if (likeness > best - 1e-9) found.push_back(std::move(facet));
            best = std::max(best, likeness);
        }
    }
    return found;
}

dmat4 texture_frame(const Scene& scene, ObjectId object, const Brush& brush) {
    return csg::texture_from_object(brush, siblings_of(scene, object, brush).from_authored);
}

void keep_textures(Brush& brush, const dmat4& old_from_object, const dmat4& new_from_object) {
    if (old_from_object == new_from_object) return;
    const dmat4 old_from_new = old_from_object * inverse_affine(new_from_object);
    std::vector<BrushFace> kept;
    for (const csg::Polytope& piece : csg::pieces_of(brush)) {
        for (const csg::Facet& facet : piece.facets) {
            BrushFace look = look_in(brush, facet);
            const auto is_same_face = [&](const BrushFace& other) {
                return other.inner == look.inner && glm::dot(other.normal, look.normal) > same_direction;
            };
            if (std::ranges::any_of(kept, is_same_face)) continue;
            const dvec3 seen = brush.subtract ? -look.normal : look.normal;
            const csg::TextureMap wanted =
                csg::texture_map(look, brush.texture_size, normal_in(old_from_object, seen)).from(old_from_new);
            const csg::TextureMap plain = csg::texture_map(look, brush.texture_size, normal_in(new_from_object, seen));
            if (glm::distance(wanted.u, plain.u) + glm::distance(wanted.v, plain.v) > 1e-9)
                look = {look.normal, look.inner, look.material, look.drawn, {}, dvec2(1), 0, wanted.u, wanted.v};
            look.offset = wrapped(wanted.offset);
            kept.push_back(std::move(look));
        }
    }
    std::erase_if(kept, is_plain);
    brush.faces = std::move(kept);
}

std::vector<BrushSide> sides_of(const Scene& scene, ObjectId object) {
    const auto* brush = scene.get<Brush>(object);
    return brush != nullptr ? placed_sides(scene, object, *brush) : std::vector<BrushSide>();
}

std::vector<BrushSide> box_sides_of(const Scene& scene, ObjectId object) {
    const auto* brush = scene.get<Brush>(object);
    return brush != nullptr ? placed_sides(scene, object, {.size = brush->size}) : std::vector<BrushSide>();
}

std::optional<FaceId> face_at(const Scene& scene, const Spot& spot) {
    if (scene.get<Brush>(spot.object) == nullptr) return std::nullopt;
    if (const auto own = face_holding(scene, spot.object, spot, 1)) return own;
    for (const ObjectId other : scene.with<Brush>()) {
        const Brush& brush = *scene.get<Brush>(other);
        if (!brush.subtract || !scene.visible(other) ||
            siblings_of(scene, other, brush).parent != scene.parent(spot.object))
            continue;
        if (const auto cut = face_holding(scene, other, spot, -1)) return cut;
    }
    return std::nullopt;
}

BrushFace look_of_face(const Scene& scene, const FaceId& face) {
    const auto* brush = scene.get<Brush>(face.object);
    const std::vector<csg::Facet> facets = brush != nullptr ? facets_of(*brush, face) : std::vector<csg::Facet>();
    return facets.empty() ? BrushFace{.normal = face.normal, .inner = face.inner} : look_in(*brush, facets.front());
}

Result<> set_face_look(Scene& scene, const FaceId& face, BrushFace look) {
    Result<Brush> brush = editable_brush(scene, face.object);
    if (!brush) return fail(brush.error());
    const std::vector<csg::Facet> facets = facets_of(*brush, face);
    if (facets.empty()) return fail("bad-brush", "The brush has no such face. Choose another.");
    look.normal = look_in(*brush, facets.front()).normal;
    look.inner = face.inner;
    if (facets.front().tag >= 0) brush->faces.erase(brush->faces.begin() + facets.front().tag);
    if (!is_plain(look)) brush->faces.push_back(std::move(look));
    Transaction transaction(scene, "Change Face");
    Result<> set = scene.set(face.object, *brush);
    if (set) transaction.commit();
    return set;
}

Result<> paint_at(Scene& scene, const Spot& spot, const std::string& material, bool whole) {
    if (!scene.contains(spot.object) || scene.instance_of(spot.object))
        return fail("nothing-selected", "Nothing there takes a material. Drop it on a brush or a mesh of this level.");
    const std::optional<FaceId> face = face_at(scene, spot);
    if (face && !whole) {
        BrushFace look = look_of_face(scene, *face);
        look.material = material;
        return set_face_look(scene, *face, std::move(look));
    }
    if (!face) return assign_material(scene, {&spot.object, 1}, material);
    Brush brush = *scene.get<Brush>(face->object);
    brush.material = material;
    for (BrushFace& look : brush.faces) look.material.clear();
    std::erase_if(brush.faces, is_plain);
    Transaction transaction(scene, "Assign Material");
    Result<> set = scene.set(face->object, brush);
    if (set) transaction.commit();
    return set;
}

Result<std::string> material_of_image(Level& level, const std::filesystem::path& image) {
    const auto loaded = level.assets()->image(image);
    if (!loaded) return fail(loaded.error());
    for (const std::string& name : level.own_materials())
        if (level.scene().material(name)->texture(TextureSlot::base_color).image == *loaded) return name;
    Material material{.base_color = vec4(1), .roughness = 0.85F};
    material.texture(TextureSlot::base_color) = {*loaded, level.path_to(image)};
    return add_material(level.scene(), in_lower_case(image.stem()), material);
}

Result<> align_texture(Scene& scene, const FaceId& face, TextureFit fit) {
    const Result<Brush> brush = editable_brush(scene, face.object);
    if (!brush) return fail(brush.error());
    BrushFace look = look_of_face(scene, face);
    if (fit == TextureFit::level) return set_face_look(scene, face, {.material = look.material, .drawn = look.drawn});

    look.offset = dvec2(0);
    const csg::TextureMap map = map_on_object(scene, face, look);
    Bounds covered;
    for (const csg::Facet& facet : facets_of(*brush, face))
        for (const dvec3& corner : facet.corners) covered.add(dvec3(map.uv_at(corner), 0));
    const dvec2 stretch = fit == TextureFit::fill ? dvec2(covered.size()) : dvec2(1);
    look.scale *= stretch;
    look.offset = wrapped(-dvec2(covered.low) / stretch);
    return set_face_look(scene, face, std::move(look));
}

Result<> slide_texture(Scene& scene, const FaceId& face, const dvec3& shift) {
    if (const Result<Brush> brush = editable_brush(scene, face.object); !brush) return fail(brush.error());
    BrushFace look = look_of_face(scene, face);
    const csg::TextureMap map = map_on_object(scene, face, look);
    const dvec3 on_object = transform_vector(inverse_affine(scene.pose(face.object).space_from_local), shift);
    look.offset = wrapped(look.offset - (map.uv_at(on_object) - map.offset));
    return set_face_look(scene, face, std::move(look));
}

Result<> lock_textures(Scene& scene, ObjectId object, bool locked) {
    Result<Brush> brush = editable_brush(scene, object);
    if (!brush) return fail(brush.error());
    const dmat4 before = texture_frame(scene, object, *brush);
    brush->lock_textures = locked;
    keep_textures(*brush, before, texture_frame(scene, object, *brush));
    Transaction transaction(scene, locked ? "Lock Textures" : "Unlock Textures");
    Result<> set = scene.set(object, *brush);
    if (set) transaction.commit();
    return set;
}

} // namespace fold::editing
