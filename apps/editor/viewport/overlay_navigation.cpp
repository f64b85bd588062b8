// The overlay's walkable ground and paths.

#include "viewport/overlay.hpp"

#include <foldspace/scene/simulation_components.hpp>

namespace fold::editor {
namespace {

using editing::Vista;

constexpr std::size_t most_paths = 8;
constexpr std::size_t most_walkable_views = 6;
constexpr double walkable_reach = 25;

QPainterPath shape_of(const Vista& view, std::span<const dvec3> corners) {
    QPolygonF pixels;
    for (const dvec2& pixel : view.project(corners)) pixels << point_of(pixel);
    QPainterPath shape;
    shape.addPolygon(pixels);
    shape.closeSubpath();
    return shape;
}

/// Whether nothing covers one of a few points of the part of a piece of ground that a view holds.
bool is_in_sight(const CollisionWorld& world, const editing::Lens& eye, const Vista& view,
                 std::span<const dvec3> corners) {
    const std::vector<dvec2> pixels = view.project(corners);
    constexpr double share_to_middle = 0.4;
    constexpr double above_ground = 0.1;
    dvec2 middle{0};
    for (const dvec2& pixel : pixels) middle += pixel / static_cast<double>(pixels.size());
    return std::any_of(pixels.begin(), pixels.end(), [&](const dvec2& pixel) {
        const Ray ray = view.lens.ray(glm::mix(pixel, middle, share_to_middle));
        const double depth = (corners.front().y + above_ground - ray.origin.position.y) / ray.direction.y;
        return !editing::is_covered(world, eye, view, ray.at(depth).position);
    });
}

} // namespace

void Overlay::add_walkable(Document& document) {
    const CollisionWorld& world = document.collision();
    for (const Vista& view : std::span(views_).first(std::min(views_.size(), most_walkable_views))) {
        const Place around =
            view.exit ? document.scene().pose(view.exit).place() : lens().ray(lens().size() / 2.0).at(5);
        const auto polygons = navigation_.polygons(document.scene(), world, around, walkable_reach);
        if (!polygons) return document.report(polygons.error());
        for (const WalkablePolygon& polygon : *polygons) {
            QPainterPath shape = shape_of(view, polygon.corners);
            if (shape.isEmpty() || !is_in_sight(world, lens(), view, polygon.corners)) continue;
            // What lies behind an opening is inside the planes of the view through it.
            for (const Vista& inner : views_)
                if (inner.portals.size() == view.portals.size() + 1 &&
                    std::equal(view.portals.begin(), view.portals.end(), inner.portals.begin()))
                    shape -= shape_of({.lens = view.lens, .planes = inner.planes}, polygon.corners);
            walkable_.push_back(std::move(shape));
        }
    }
}

/// Each agent's way to its target, and the way between two selected objects.
void Overlay::add_paths(Document& document) {
    const Scene& scene = document.scene();
    std::vector<PathQuery> queries;
    if (const auto& ends = document.selection(); ends.size() == 2)
        queries.push_back({scene.pose(ends[0]).place(), scene.pose(ends[1]).place()});
    for (const ObjectId object : scene.with<Agent>()) {
        const Agent& agent = *scene.get<Agent>(object);
        const ObjectId target = scene.find(agent.target);
        if (target && scene.in_world(object) && queries.size() < most_paths)
            queries.push_back({scene.pose(object).place(), scene.pose(target).place(), walker_of(agent)});
    }
    for (const PathQuery& query : queries) {
        const Path path = navigation_.find_path(scene, document.collision(), query).value_or(Path());
        Stroke stroke{.color = QColor(255, 245, 170), .width = 3};
        for (std::size_t index = 1; index < path.points.size(); ++index) {
            const PathPoint& from = path.points[index - 1];
            for (const Vista& view : views_)
                if (!from.enters && view.space() == from.place.space)
                    trace(stroke, view, std::array{from.place.position, path.points[index].place.position});
        }
        if (const Vista* view = editing::view_of(document.collision().topology(), views_, query.from))
            if (const auto pixel = view->lens.project(query.from.position))
                labels_.push_back({point_of(*pixel) + QPointF(0, 24),
                                   path.found ? QString("%1 m").arg(path.length, 0, 'f', 1) : "no way", stroke.color});
        strokes_.push_back(std::move(stroke));
    }
}

} // namespace fold::editor
