// Changing the shapes of brushes.
#include "editing/brush_parts.hpp"
#include "editing/placing.hpp"

#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

constexpr double thinnest_brush = 1e-3;
/// How far from a side of a brush a door may stand and still be in it.
constexpr double door_reach = 0.15;

tl::unexpected<Error> no_solid_left() {
    return fail("bad-brush", "That would leave nothing of the brush. Move it less far.");
}

tl::unexpected<Error> not_convex() {
    return fail("bad-brush", "Stairs, arches and rooms are changed by their faces or their numbers. Clip one first to "
                             "make plain brushes of it.");
}

/// Runs an edit as one transaction.
template <class Edit>
auto as_one_step(Scene& scene, const char* label, const Edit& edit) {
    Transaction transaction(scene, label);
    auto result = edit();
    if (result) transaction.commit();
    return result;
}

/// Sets a brush whose middle is at `centre` in the object's present coordinates, and moves the object there. Its
/// children and its textures stay where they are.
Result<> set_centred(Scene& scene, ObjectId object, Brush brush, const dvec3& centre) {
    const dmat4 old_frame = texture_frame(scene, object, brush) * to_matrix({centre});
    Transform transform = scene.transform(object);
    transform.position = to_micrometres(transform_point(to_matrix(transform), centre));
    if (Result<> moved = scene.set_transform(object, transform); !moved) return moved;
    if (brush.lock_textures) keep_textures(brush, old_frame, texture_frame(scene, object, brush));
    for (const ObjectId child : scene.children(object)) {
        Transform own = scene.transform(child);
        own.position = to_micrometres(own.position - centre);
        if (!scene.instance_of(child)) (void)scene.set_transform(child, own);
    }
    return scene.set(object, brush);
}

/// Makes an object's brush a convex solid that is given in its coordinates. The solid's tags index `like.faces`.
Result<> set_solid(Scene& scene, ObjectId object, const Brush& like, const csg::Polytope& solid) {
    Brush brush = like;
    brush.shape = BrushShape::box;
    brush.size = dvec3(1);
    brush.faces.clear();
    for (const csg::Facet& facet : solid.facets) {
        if (facet.tag < 0) continue;
        BrushFace& look = brush.faces.emplace_back(like.faces[static_cast<std::size_t>(facet.tag)]);
        look.normal = glm::round(facet.plane.normal * 1e9) / 1e9 + 0.0;
        look.inner = false;
    }
    const dvec3 centre = to_micrometres(solid.bounds.centre());
    brush.points = csg::corners_of(solid);
    for (dvec3& point : brush.points) point = glm::round((point - centre) * 1e9) / 1e9 + 0.0;
    if (brush.points.size() > max_brush_points || !csg::spans_volume(brush.points)) return no_solid_left();
    const auto is_square = [](const csg::Facet& facet) { return is_along_an_axis(facet.plane.normal); };
    if (solid.facets.size() == 6 && std::ranges::all_of(solid.facets, is_square)) {
        brush.points.clear();
        brush.size = to_micrometres(solid.bounds.size());
    }
    return set_centred(scene, object, std::move(brush), centre);
}

/// A sibling in the same place, for `set_solid` to shape.
Result<ObjectId> add_twin(Scene& scene, ObjectId object, const Transform& transform, const Brush& like,
                          const csg::Polytope& solid) {
    const auto twin =
        scene.create({.id = fresh_id(scene, scene.id(object)), .parent = scene.parent(object), .transform = transform});
    return twin ? set_solid(scene, *twin, like, solid).map([&] { return *twin; }) : twin;
}

std::optional<csg::Polytope> solid_behind(std::span<const csg::Facet> sides, const Bounds& near, double further) {
    std::vector<csg::HalfSpace> planes;
    for (const csg::Facet& side : sides) planes.push_back(side.plane);
    constexpr double most_growth = 100;
    auto solid = csg::bounded_by(planes, near.centre(), most_growth * (glm::length(near.size()) + std::abs(further)));
    if (!solid) return solid;
    for (csg::Facet& facet : solid->facets) facet.tag = sides[static_cast<std::size_t>(facet.tag)].tag;
    return solid;
}

std::optional<csg::Polytope> part_behind(const csg::Polytope& solid, const csg::HalfSpace& plane, int tag = -1) {
    std::vector<csg::Facet> sides = solid.facets;
    sides.push_back({.plane = plane, .tag = tag});
    return solid_behind(sides, solid.bounds, 0);
}

/// A portal or a cutter in a side of a brush goes with that side. A cutter through both sides goes on reaching both.
void carry_doors(Scene& scene, ObjectId object, const Brush& brush, const Bounds& box) {
    const double reach = door_reach + (brush.shape == BrushShape::room ? brush.thickness : 0);
    for (const ObjectId child : scene.children(object)) {
        const auto* hole = scene.get<Brush>(child);
        const bool is_hole = hole != nullptr && hole->subtract && hole->cuts_parent;
        Transform transform = scene.transform(child);
        const dvec3 facing = transform.rotation * dvec3(0, 0, 1);
        if ((!is_hole && scene.get<Portal>(child) == nullptr) || !is_along_an_axis(facing)) continue;
        const int axis = main_axis(facing);
        const double half = brush.size[axis] / 2;
        double& place = transform.position[axis];
        if (is_hole && hole->size.z / 2 >= half + std::abs(place)) {
            Brush longer = *hole;
            longer.size.z += box.size()[axis] - brush.size[axis];
            place += box.centre()[axis];
            (void)scene.set(child, longer);
        } else if (std::abs(std::abs(place) - half) <= reach) {
            place += place < 0 ? box.low[axis] + half : box.high[axis] - half;
        }
        (void)scene.set_transform(child, transform);
    }
}

/// `box` is the new `size`, in the object's present coordinates.
Result<> fit_to_box(Scene& scene, ObjectId object, Brush brush, const Bounds& box) {
    if (!glm::all(glm::greaterThanEqual(box.size(), dvec3(thinnest_brush)))) return no_solid_left();
    carry_doors(scene, object, brush, box);
    brush.size = to_micrometres(box.size());
    return set_centred(scene, object, std::move(brush), box.centre());
}

Result<> move_side_of_box(Scene& scene, const FaceId& face, const Brush& brush, double distance) {
    const bool is_slope = brush.shape == BrushShape::ramp && face.normal.y > 0 && face.normal.z > 0;
    const int axis = is_slope ? 1 : main_axis(face.normal);
    Bounds box{-brush.size / 2.0, brush.size / 2.0};
    const bool is_high_side = (face.normal[axis] > 0) != face.inner;
    (is_high_side ? box.high : box.low)[axis] += distance / face.normal[axis];
    return fit_to_box(scene, face.object, brush, box);
}

/// A distance along a face's normal in its space, as one along its normal in its object.
double distance_on_object(const Scene& scene, const FaceId& face, double distance) {
    const dmat3 for_normals = glm::transpose(glm::inverse(dmat3(scene.pose(face.object).space_from_local)));
    return distance * glm::length(for_normals * face.normal);
}

} // namespace

int main_axis(const dvec3& vector) {
    const dvec3 size = glm::abs(vector);
    return size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
}

bool is_along_an_axis(const dvec3& direction) {
    return std::abs(direction[main_axis(direction)]) > glm::length(direction) * (1 - 1e-12);
}

Result<> resize_brush(Scene& scene, ObjectId object, const dvec3& size) {
    return as_one_step(scene, "Resize", [&] {
        return editable_brush(scene, object).and_then([&](const Brush& brush) {
            const dvec3 rise(0, (size.y - brush.size.y) / 2, 0);
            return fit_to_box(scene, object, brush, {rise - size / 2.0, rise + size / 2.0});
        });
    });
}

Result<> move_face(Scene& scene, const FaceId& face, double distance) {
    return as_one_step(scene, "Move Face", [&]() -> Result<> {
        const Result<Brush> brush = editable_brush(scene, face.object);
        if (!brush) return fail(brush.error());
        const double moved = distance_on_object(scene, face, distance);
        if (brush->points.empty()) return move_side_of_box(scene, face, *brush, moved);
        std::vector<csg::Polytope> pieces = csg::pieces_of(*brush);
        if (pieces.empty()) return no_solid_left();
        std::vector<csg::Facet>& sides = pieces.front().facets;
        const auto likeness = [&](const csg::Facet& facet) { return glm::dot(facet.plane.normal, face.normal); };
        std::ranges::max_element(sides, {}, likeness)->plane.distance += moved;
        const auto solid = solid_behind(sides, pieces.front().bounds, moved);
        return solid ? set_solid(scene, face.object, *brush, *solid) : no_solid_left();
    });
}

Result<> move_corners(Scene& scene, ObjectId object, std::span<const dvec3> corners, const dvec3& shift) {
    return as_one_step(scene, corners.size() == 1 ? "Move Corner" : "Move Edge", [&]() -> Result<> {
        Result<Brush> brush = editable_brush(scene, object);
        if (!brush) return fail(brush.error());
        const std::vector<csg::Polytope> before = csg::pieces_of(*brush);
        if (before.size() != 1) return not_convex();
        const dmat4 space_from_object = scene.pose(object).space_from_local;
        brush->points = csg::corners_of(before.front());
        for (dvec3& point : brush->points) {
            const dvec3 in_space = transform_point(space_from_object, point);
            const auto is_here = [&](const dvec3& corner) { return glm::distance(corner, in_space) < thinnest_brush; };
            if (std::ranges::any_of(corners, is_here))
                point += transform_vector(inverse_affine(space_from_object), shift);
        }
        const std::vector<csg::Polytope> after = csg::pieces_of(*brush);
        return after.empty() ? no_solid_left() : set_solid(scene, object, *brush, after.front());
    });
}

Result<ObjectId> extrude(Scene& scene, const BrushSide& side, double distance) {
    return as_one_step(scene, "Extrude", [&]() -> Result<ObjectId> {
        const ObjectId object = side.face.object;
        Result<Brush> like = editable_brush(scene, object);
        if (!like) return fail(like.error());
        if (std::abs(distance) < thinnest_brush) return no_solid_left();
        const BrushFace look = look_of_face(scene, side.face);
        if (!look.material.empty()) like->material = look.material;
        like->subtract = like->subtract != (distance < 0);
        csg::Winding base = side.corners;
        if (distance < 0) std::ranges::reverse(base);
        const csg::Polytope prism = csg::mapped(csg::prism_of(base, side.normal * distance),
                                                inverse_affine(scene.pose(object).space_from_local));
        return add_twin(scene, object, scene.transform(object), *like, prism);
    });
}

Result<std::vector<ObjectId>> clip_brush(Scene& scene, ObjectId object, const dvec3& point, const dvec3& normal) {
    return as_one_step(scene, "Clip", [&]() -> Result<std::vector<ObjectId>> {
        const Result<Brush> brush = editable_brush(scene, object);
        if (!brush) return fail(brush.error());
        const dmat4 space_from_object = scene.pose(object).space_from_local;
        const auto plane = csg::HalfSpace::through(transform_point(inverse_affine(space_from_object), point),
                                                   glm::normalize(glm::transpose(dmat3(space_from_object)) * normal));
        std::vector<csg::Polytope> behind;
        std::vector<csg::Polytope> in_front;
        for (const csg::Polytope& piece : csg::pieces_of(*brush)) {
            if (auto part = part_behind(piece, plane)) behind.push_back(std::move(*part));
            if (auto part = part_behind(piece, plane.flipped())) in_front.push_back(std::move(*part));
        }
        std::vector<ObjectId> made;
        if (behind.empty() || in_front.empty()) return made;
        const Transform transform = scene.transform(object);
        if (const Result<> kept = set_solid(scene, object, *brush, behind.front()); !kept) return fail(kept.error());
        for (const csg::Polytope& part : std::span(behind).subspan(1))
            if (const auto twin = add_twin(scene, object, transform, *brush, part); !twin) return fail(twin.error());
        for (const csg::Polytope& part : in_front) {
            const auto twin = add_twin(scene, object, transform, *brush, part);
            if (!twin) return fail(twin.error());
            made.push_back(*twin);
        }
        return made;
    });
}

Result<> hollow(Scene& scene, ObjectId object, double thickness) {
    return as_one_step(scene, "Hollow", [&]() -> Result<> {
        Result<Brush> brush = editable_brush(scene, object);
        if (!brush) return fail(brush.error());
        const std::vector<csg::Polytope> pieces = csg::pieces_of(*brush);
        if (pieces.size() != 1) return not_convex();
        std::vector<csg::Facet> inside = pieces.front().facets;
        for (csg::Facet& facet : inside) facet.plane.distance -= thickness;
        if (!(thickness >= thinnest_brush) || !solid_behind(inside, pieces.front().bounds, 0))
            return fail("bad-brush", "The brush is too thin to hollow. Enlarge it, or choose thinner walls.");
        if (brush->points.empty() && brush->shape == BrushShape::box) {
            brush->shape = BrushShape::room;
            brush->size -= 2 * thickness;
            brush->thickness = thickness;
            return scene.set(object, *brush);
        }
        // The walls overlap at the corners, where each hides what is inside it of the others.
        const Transform transform = scene.transform(object);
        for (const csg::Facet& facet : inside) {
            const auto wall = part_behind(pieces.front(), facet.plane.flipped());
            if (!wall) return no_solid_left();
            Result<> made = &facet == &inside.front()
                                ? set_solid(scene, object, *brush, *wall)
                                : add_twin(scene, object, transform, *brush, *wall).map([](ObjectId) {});
            if (!made) return made;
        }
        return {};
    });
}

} // namespace fold::editing
