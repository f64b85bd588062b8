// Works out what to draw over the picture.
#include "viewport/overlay.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/scene/simulation_components.hpp>

namespace fold::editor {
namespace {

using editing::Vista;

constexpr int grid_reach = 12; ///< Lines to each side of the middle.
constexpr std::size_t most_outlines = 200;
constexpr std::size_t most_labels = 12;

QColor with_alpha(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

/// Both ends of a link have one colour, from green to violet: yellow and red are for trouble.
QColor portal_color(const Document& document, const Scene& scene, ObjectId portal) {
    if (!document.problems_of(portal).empty()) return warning_color;
    const Portal& component = *scene.get<Portal>(portal);
    if (!component.enabled) return quiet_color;
    return QColor::fromHsv(140 + static_cast<int>(std::hash<std::string>()(component.link) % 160), 150, 255);
}

QString portal_caption(const Document& document, const Scene& scene, ObjectId portal) {
    const Portal& component = *scene.get<Portal>(portal);
    if (component.mirror) return "mirror";
    QString link = qt(component.link).left(40);
    if (const auto problems = document.problems_of(portal); !problems.empty())
        return link + ": " + qt(problems.front()->code).remove("portal-").replace('-', ' ');
    const ObjectId partner = editing::partner_of(scene, portal);
    if (!partner || scene.space(partner) == scene.space(portal)) return link;
    return link + " → " + label_of(scene, scene.space(partner)).left(40);
}

} // namespace

void Overlay::compute(Document& document, const editing::Lens& lens, double focus, const Options& options,
                      std::span<const ObjectId> seen_through) {
    const Scene& scene = document.scene();
    const CollisionWorld& world = document.collision();
    views_ = editing::find_views(world.topology(), lens);
    markers_.clear();
    handles_.clear();
    grips_.clear();
    strokes_.clear();
    walkable_.clear();
    icons_.clear();
    labels_.clear();

    if (options.grid) add_grid(world, focus);
    if (options.navigation && document.activity() != Document::Activity::dragging) {
        add_walkable(document);
        add_paths(document);
    }
    if (options.icons) add_icons(document);
    if (options.icons) add_wires(document);
    const std::span<const ObjectId> selection = document.outlined();
    for (const ObjectId object : selection.last(std::min(selection.size(), most_outlines))) add_selected(scene, object);
    add_joints(document, options.icons);

    add_building(document, options.craft, seen_through);

    gizmo_ = options.craft == Craft::none ? editing::gizmo_for(scene, selection, options.local_axes) : std::nullopt;
    const Vista* view =
        gizmo_ ? editing::view_of(world.topology(), views_, gizmo_->pose.place(), seen_through) : nullptr;
    if (view == nullptr) return;
    gizmo_route_ = view->route;
    handles_ = editing::handle_shapes(*gizmo_, options.tool, view->lens);
}

void Overlay::trace(Stroke& stroke, const Vista& view, std::span<const dvec3> points, bool closed) {
    for (std::size_t index = closed ? 0 : 1; index < points.size(); ++index) {
        const auto ends = view.project(std::array{points[(index + points.size() - 1) % points.size()], points[index]});
        if (ends.size() == 2) stroke.lines << QLineF(point_of(ends[0]), point_of(ends[1]));
    }
}

void Overlay::add_grid(const CollisionWorld& world, double focus) {
    const Ray ahead = lens().ray(lens().size() / 2.0);
    const double height = std::abs(ahead.origin.position.y);
    const double to_ground = -ahead.origin.position.y / ahead.direction.y;
    constexpr double usual_distance = 6;
    const double furthest = std::max({focus, 2 * height, usual_distance});
    const dvec3 middle = ahead.at(to_ground > 0 ? std::min(to_ground, furthest) : usual_distance).position;
    // Cells are a metre wide, and five times wider each time that the eye is five times higher.
    constexpr double cell_growth = 5;
    constexpr double least_height_in_cells = 4;
    const double widest_cell = std::max(height / least_height_in_cells, 1.0);
    const double cell = std::pow(cell_growth, std::floor(std::log(widest_cell) / std::log(cell_growth)));
    const dvec3 centre = glm::round(middle / cell) * dvec3(cell, 0, cell);

    for (int line = -grid_reach; line <= grid_reach; ++line) {
        for (const int axis : {0, 2}) {
            dvec3 from = centre;
            from[2 - axis] += line * cell;
            dvec3 to = from;
            from[axis] -= grid_reach * cell;
            to[axis] += grid_reach * cell;
            const double number = std::round(from[2 - axis] / cell);
            const QColor plain(255, 255, 255, std::fmod(number, 5) == 0 ? 70 : 34);
            Stroke stroke{.color = number == 0 ? with_alpha(axis_color(axis), 150) : plain};
            const std::vector<dvec2> ends = editing::uncovered_parts(world, views_.front(), from, to);
            for (std::size_t end = 1; end < ends.size(); end += 2)
                stroke.lines << QLineF(point_of(ends[end - 1]), point_of(ends[end]));
            // A dark line beneath makes it show against a bright level too.
            strokes_.push_back({stroke.lines, QColor(0, 0, 0, plain.alpha() * 3 / 2)});
            strokes_.push_back(std::move(stroke));
        }
    }
}

void Overlay::add_portal(Document& document, const Vista& view, ObjectId portal) {
    const Scene& scene = document.scene();
    const Opening outline = editing::portal_outline(scene, portal);
    const QColor color = portal_color(document, scene, portal);
    Stroke rim{.color = color, .width = 2, .dashed = outline.height_of(view.lens.pose().place().position) < 0};
    trace(rim, view, editing::outline_corners(outline.space_from_opening, outline.half_size, outline.shape), true);
    if (rim.lines.isEmpty()) return;
    if (editing::is_covered(document.collision(), lens(), view, outline.centre() + outline.normal() * 0.02)) {
        rim.color.setAlpha(90);
        rim.width = 1;
    }

    // An arrow lies before its foot, and points the way that it faces.
    const double size = std::min(outline.half_size.x, outline.half_size.y);
    const auto at = [&](double x, double z) {
        return transform_point(outline.space_from_opening, {x * size, -outline.half_size.y, z * size});
    };
    Stroke arrow{.color = rim.color, .width = rim.width};
    trace(arrow, view, std::array{at(0, 0), at(0, 1.2)});
    trace(arrow, view, std::array{at(-0.3, 0.8), at(0, 1.2), at(0.3, 0.8)});
    strokes_.push_back(std::move(rim));
    strokes_.push_back(std::move(arrow));

    const ObjectId partner = document.is_selected(portal) ? editing::partner_of(scene, portal) : ObjectId();
    if (!partner || scene.space(partner) != outline.space) return;
    Stroke link{.color = color, .width = 1.5, .dashed = true};
    trace(link, view, std::array{outline.centre(), scene.pose(partner).place().position});
    strokes_.push_back(std::move(link));
}

void Overlay::add_icons(Document& document) {
    const Scene& scene = document.scene();
    std::unordered_map<SpaceId, std::vector<ObjectId>> portals;
    for (const ObjectId portal : scene.with<Portal>())
        if (scene.in_world(portal)) portals[scene.space(portal)].push_back(portal);
    const std::size_t limit = strokes_.size() + 2 * most_outlines;
    for (const Vista& view : views_)
        for (const ObjectId portal : portals[view.space()])
            if (portal != view.exit && strokes_.size() < limit) add_portal(document, view, portal);

    markers_ = editing::find_markers(scene, document.collision(), views_);
    // Down a corridor of openings the same icon would pile up.
    std::unordered_set<ObjectId> seen;
    std::reverse(markers_.begin(), markers_.end());
    std::erase_if(markers_, [&](const editing::Marker& marker) {
        return !seen.insert(marker.object).second && (marker.covered || views_[marker.view].portals.size() > 1);
    });
    for (const editing::Marker& marker : markers_) {
        const bool is_portal = marker.kind == editing::Marker::Kind::portal;
        const bool troubled = !document.problems_of(marker.object).empty();
        const bool selected = document.is_selected(marker.object);
        const QColor color =
            is_portal ? portal_color(document, scene, marker.object) : color_of(static_cast<Glyph>(marker.kind));
        icons_.push_back({marker, selected ? selection_color : color, troubled});
        if (is_portal && labels_.size() < most_labels && (troubled || (marker.view == 0 && !marker.covered)))
            labels_.push_back(
                {point_of(marker.pixel) - QPointF(0, 24), portal_caption(document, scene, marker.object), color});
    }
    std::reverse(markers_.begin(), markers_.end());
    std::reverse(icons_.begin(), icons_.end());
}

void Overlay::add_selected(const Scene& scene, ObjectId object) {
    if (scene.get<Brush>(object) != nullptr) return add_brush(scene, object);
    const Pose pose = scene.pose(object);
    const Bounds box = editing::local_bounds(scene, object);
    const auto* light = scene.get<Light>(object);
    const auto* camera = scene.get<Camera>(object);
    const auto* player = scene.get<Player>(object);
    const dmat4 rigid = rigid_pose(pose.space_from_local);
    Stroke stroke{.color = selection_color, .width = 1.5};
    // Two outlines, joined at four corners.
    const auto tube = [&](const std::vector<dvec3>& near, const std::vector<dvec3>& far) {
        for (const Vista& view : views_) {
            if (view.space() != pose.space || view.exit == object) continue;
            trace(stroke, view, near, true);
            trace(stroke, view, far, true);
            for (std::size_t corner = 0; corner < near.size(); corner += near.size() / 4)
                trace(stroke, view, std::array{near[corner], far[corner]});
        }
    };
    if (!box.empty()) {
        const auto side = [&](double z) {
            return editing::outline_corners(pose.space_from_local * to_matrix({{dvec2(box.centre()), z}}),
                                            dvec2(box.size()) / 2.0, OpeningShape::rectangle);
        };
        tube(side(box.low.z), side(box.high.z));
    }
    const auto cone = [&](const dvec2& near, const dvec2& far, double length, OpeningShape shape) {
        tube(editing::outline_corners(rigid, near, shape),
             editing::outline_corners(rigid * to_matrix({{0, 0, -length}}), far, shape));
    };
    if (camera != nullptr)
        cone(dvec2(0), dvec2(16.0 / 9, 1) * std::tan(glm::radians(std::min(camera->fov_degrees, 140.0) / 2)), 1,
             OpeningShape::rectangle);
    if (light != nullptr && light->type == LightType::spot)
        cone(dvec2(0), dvec2(2 * std::sin(glm::radians(light->outer_degrees))),
             2 * std::cos(glm::radians(light->outer_degrees)), OpeningShape::ellipse);
    if (light != nullptr && light->type == LightType::directional)
        cone(dvec2(0.3), dvec2(0), 1.5, OpeningShape::ellipse);
    if (player != nullptr) {
        const auto level = [&](double y) {
            return editing::outline_corners(rigid * to_matrix({{0, y, 0}, rotation_from_degrees({90, 0, 0})}),
                                            dvec2(player->radius), OpeningShape::ellipse);
        };
        tube(level(0), level(player->height));
    }
    strokes_.push_back(std::move(stroke));
}

} // namespace fold::editor
