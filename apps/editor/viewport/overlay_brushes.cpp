// The edges, sizes and grips of brushes.
#include "viewport/overlay.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/plans.hpp>

namespace fold::editor {
namespace {

constexpr std::size_t most_gripped = 8;
constexpr double shortest_labelled_pixels = 70;
constexpr double grip_reach_pixels = 9;

} // namespace

void Overlay::add_brush(const Scene& scene, ObjectId object) {
    const std::optional<editing::Wire> wire = editing::wire_of(scene, object);
    Stroke stroke{.color = scene.get<Brush>(object)->subtract ? cutter_color : selection_color, .width = 1.5};
    for (const editing::Vista& view : views_)
        for (std::size_t at = 0; view.space() == wire->space && at < wire->ends.size(); at += 2)
            trace(stroke, view, std::span(wire->ends).subspan(at, 2));
    strokes_.push_back(std::move(stroke));
}

/// Each size is written on an edge from the upper corner that is nearest to the eye.
void Overlay::add_sizes(const Scene& scene, ObjectId object, const editing::Vista& view, bool is_shaping) {
    const Brush& brush = *scene.get<Brush>(object);
    const dmat4 space_from_object = scene.pose(object).space_from_local;
    Bounds box{-brush.size / 2.0, brush.size / 2.0};
    if (!brush.points.empty()) box = {};
    for (const dvec3& point : brush.points) box.add(point);
    const dvec3 eye = transform_point(inverse_affine(space_from_object), view.lens.pose().place().position);
    const dvec3 corner(eye.x > 0 ? box.high.x : box.low.x, box.high.y, eye.z > 0 ? box.high.z : box.low.z);
    constexpr double clear_of_the_grip = 0.3;
    for (int axis = 0; axis < 3; ++axis) {
        const double metres = box.size()[axis] * glm::length(space_from_object[axis]);
        const double pixels = metres / view.lens.pixel_metres(transform_point(space_from_object, corner));
        // On a short edge the label would hide the gizmo. While a brush is being shaped there is none.
        if (pixels < shortest_labelled_pixels && !is_shaping) continue;
        dvec3 place = corner;
        place[axis] = glm::mix(corner[axis], 2 * box.centre()[axis] - corner[axis], 1 - clear_of_the_grip);
        if (const auto pixel = view.lens.project(transform_point(space_from_object, place)))
            labels_.push_back({point_of(*pixel), metres_text(metres), axis_color(axis).lighter(130)});
    }
}

void Overlay::add_building(Document& document, Craft craft, std::span<const ObjectId> seen_through) {
    const Scene& scene = document.scene();
    const Topology& topology = document.collision().topology();
    const auto view_for = [&](ObjectId object) {
        return editing::view_of(topology, views_, scene.pose(object).place(), seen_through);
    };
    const std::vector<ObjectId>& outlined = document.outlined();
    if (outlined.empty()) return;
    const editing::Vista* view = view_for(outlined.back());
    if (view != nullptr && scene.get<Brush>(outlined.back()) != nullptr)
        add_sizes(scene, outlined.back(), *view, document.shaping() != nullptr);

    Stroke marked{.color = Qt::white, .width = 2.5};
    if (view != nullptr && document.shaping() != nullptr) trace(marked, *view, document.shaping()->guide());
    if (const std::optional<editing::FaceId> face = document.face();
        view != nullptr && face && document.shaping() == nullptr)
        for (const editing::BrushSide& side : editing::sides_of(scene, face->object))
            if (side.face == *face) trace(marked, *view, side.corners, true);
    strokes_.push_back(std::move(marked));

    if (craft != Craft::shape || outlined.size() > most_gripped) return;
    for (const ObjectId object : outlined) {
        const editing::Vista* own = view_for(object);
        if (own == nullptr) continue;
        for (editing::Grip& grip : editing::grips_of(scene, object))
            if (const auto pixel = own->lens.project(grip.point))
                grips_.push_back({std::move(grip), *pixel, own->lens});
    }
}

const Overlay::PlacedGrip* Overlay::grip_at(const dvec2& pixel) const {
    const auto distance = [&](const PlacedGrip& placed) { return glm::distance(placed.pixel, pixel); };
    const auto nearest = std::ranges::min_element(grips_, {}, distance);
    return nearest != grips_.end() && distance(*nearest) <= grip_reach_pixels ? &*nearest : nullptr;
}

} // namespace fold::editor
