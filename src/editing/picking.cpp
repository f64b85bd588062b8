#include "assets/brush/shapes.hpp"
#include "editing/placing.hpp"
#include "scene/erased.hpp"
#include "scene/field_values.hpp"
#include "scene/openings.hpp"

#include <foldspace/editing/picking.hpp>

#include <foldspace/scene/effect_components.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>
#include <cassert>

namespace fold::editing {
namespace {

constexpr double marker_radius = 11;
constexpr double nearest_marker = 0.2;
constexpr double furthest_ground = 200;
constexpr double depth_in_the_air = 8;
/// A line or a marker on a surface is not covered by it.
constexpr double just_short = 0.998;
/// Rays on a ring of this radius vote for the normal of a rough surface.
constexpr double broad_metres = 0.2;
constexpr std::ptrdiff_t least_votes = 8;
constexpr std::ptrdiff_t winning_factor = 4;
/// A face that is turned further than about 73° from the one around it is no bevel of that.
constexpr double bevel_cosine = 0.3;
constexpr QueryFilter drawn{.traveller = Traveller::sight, .targets = Targets::drawn};

bool has_extent(const Record& record) {
    return std::ranges::any_of(record.fields, &Field::extent);
}

/// Adds the visible descendants of `parent`, short of those in other spaces.
void add_children(const Scene& scene, ObjectId parent, Bounds& bounds) {
    std::vector<std::pair<ObjectId, dmat4>> waiting{{parent, dmat4(1)}};
    while (!waiting.empty()) {
        const auto [above, top_from_above] = waiting.back();
        waiting.pop_back();
        for (const ObjectId child : scene.children(above)) {
            if (!scene.visible(child)) continue;
            const dmat4 top_from_child = top_from_above * scene.parent_from_object(child);
            if (const Bounds own = own_bounds(scene, child); !own.empty())
                bounds.add(transform_bounds(top_from_child, own));
            if (!scene.children(child).empty() && scene.get<Space>(child) == nullptr)
                waiting.emplace_back(child, top_from_child);
        }
    }
}

bool is_within(const Scene& scene, ObjectId object, ObjectId ancestor) {
    while (object && object != ancestor) object = scene.parent(object);
    return static_cast<bool>(object);
}

/// A portal's or a doorway's is at its top, so that its middle stays free for what is seen through it.
Place marker_place(const Scene& scene, ObjectId object, Marker::Kind kind) {
    const Pose pose = scene.pose(object);
    dvec3 offset(0, kind == Marker::Kind::portal ? scene.get<Portal>(object)->height / 2 : 0, 0);
    constexpr double below_the_lintel = 0.4;
    if (const auto* hole = scene.get<Brush>(object); hole != nullptr && hole->cuts_parent)
        offset.y = hole->size.y * below_the_lintel;
    return {transform_point(pose.space_from_local, offset), pose.space};
}

std::vector<std::pair<ObjectId, Marker::Kind>> marked_objects(const Scene& scene) {
    std::vector<std::pair<ObjectId, Marker::Kind>> found;
    const auto add = [&](std::span<const ObjectId> objects, Marker::Kind kind) {
        for (const ObjectId object : objects) {
            const bool is_drawn =
                scene.get<Primitive>(object) != nullptr || scene.get<ModelInstance>(object) != nullptr;
            if (scene.in_world(object) && !(is_drawn && kind == Marker::Kind::volume)) found.emplace_back(object, kind);
        }
    };
    add(scene.with<Light>(), Marker::Kind::light);
    add(scene.with<Camera>(), Marker::Kind::camera);
    add(scene.with<Portal>(), Marker::Kind::portal);
    add(scene.with<Player>(), Marker::Kind::player);
    add(scene.with<Sound>(), Marker::Kind::sound);
    add(scene.with<Agent>(), Marker::Kind::agent);
    add(scene.with<Laser>(), Marker::Kind::light);
    for (const auto lines : {scene.with<Rope>(), scene.with<Trail>(), scene.with<Polyline>()})
        add(lines, Marker::Kind::volume);
    // A cutter and a clip are not drawn, so only an icon can be picked.
    for (const ObjectId object : scene.with<Brush>()) {
        const auto* shown = scene.get<ModelInstance>(object);
        const bool is_unseen =
            scene.get<Brush>(object)->subtract || (shown != nullptr && shown->model && shown->model->parts.empty());
        if (is_unseen && scene.in_world(object) && !scene.instance_of(object))
            found.emplace_back(object, Marker::Kind::volume);
    }
    for (const Record* record : records_with(FieldType::vector3))
        if (has_extent(*record)) add(objects_with(scene, *record->type), Marker::Kind::volume);
    return found;
}

/// A crack between flagstones or a brick's bevel takes the normal of the surface around it.
dvec3 broad_normal(const CollisionWorld& world, const Lens& lens, const dvec2& pixel, const Hit& hit,
                   const QueryFilter& filter) {
    const double reach = broad_metres / lens.pixel_metres(lens.ray(pixel).at(hit.t).position);
    std::vector<dvec3> around;
    for (const dvec3& offset : outline_corners(dmat4(1), dvec2(reach), OpeningShape::ellipse)) {
        const auto other = world.cast_ray(lens.ray(pixel + dvec2(offset)), infinity, filter);
        if (other && other->object == hit.object) around.push_back(other->normal);
    }
    const auto votes = [&](const dvec3& normal) {
        return std::count_if(around.begin(), around.end(),
                             [&](const dvec3& other) { return glm::dot(normal, other) > flush_cosine; });
    };
    const std::ptrdiff_t enough = std::max(least_votes, winning_factor * votes(hit.normal));
    for (const dvec3& normal : around)
        if (glm::dot(normal, hit.normal) > bevel_cosine && votes(normal) >= enough) return normal;
    return hit.normal;
}

/// Without the tilt that a mesh's floats give it.
dvec3 exact_normal(const dvec3& normal) {
    constexpr double noise = 1e-4;
    return glm::normalize(glm::mix(normal, dvec3(0), glm::lessThan(glm::abs(normal), dvec3(noise))));
}

Spot spot_on(const Stretch& stretch, double t, const dvec3& normal, Route route, ObjectId object = {}) {
    return {stretch.ray.at(t), normal, -glm::normalize(stretch.ray.direction), std::move(route), object};
}

} // namespace

Bounds own_bounds(const Scene& scene, ObjectId object) {
    Bounds bounds;
    const auto add_box = [&](const dvec3& size) {
        bounds.add(-size / 2.0);
        bounds.add(size / 2.0);
    };
    if (const auto* mesh = scene.get<Primitive>(object))
        add_box(mesh->size * dvec3(1, mesh->shape == Shape::plane ? 0 : 1, 1));
    if (const auto* brush = scene.get<Brush>(object))
        bounds.add(csg::brush_bounds(*brush));
    else if (const auto* model = scene.get<ModelInstance>(object); model != nullptr && model->model)
        bounds.add(model->model->bounds);
    if (const auto* portal = scene.get<Portal>(object)) add_box({portal->width, portal->height, 0});
    for (const Record* record : records_with(FieldType::vector3))
        if (const void* value = has_extent(*record) ? find_component(scene, object, *record->type) : nullptr)
            for (const Field& field : record->fields)
                if (const void* size = field.extent ? value_of(field, value) : nullptr) add_box(value_at<dvec3>(size));
    return bounds;
}

bool has_marker(const Scene& scene, ObjectId object) {
    return scene.get<Light>(object) != nullptr || scene.get<Camera>(object) != nullptr ||
           scene.get<Player>(object) != nullptr || scene.get<Sound>(object) != nullptr ||
           scene.get<Agent>(object) != nullptr;
}

dvec3 grid_anchor(const Scene& scene, ObjectId object) {
    const Pose pose = scene.pose(object);
    const auto* brush = scene.get<Brush>(object);
    if (brush == nullptr) return pose.place().position;
    // A room goes by its inside. A doorway stands a little out of its wall, which is nothing to go by.
    dvec3 half = brush->size / 2.0;
    if (brush->cuts_parent) half.z = 0;
    return transform_bounds(pose.space_from_local,
                            brush->points.empty() ? Bounds{-half, half} : csg::brush_bounds(*brush))
        .low;
}

Bounds local_bounds(const Scene& scene, ObjectId object) {
    Bounds bounds = own_bounds(scene, object);
    if (!scene.children(object).empty() && scene.get<Space>(object) == nullptr) add_children(scene, object, bounds);
    return bounds;
}

Bounds bounds_in_space(const Scene& scene, ObjectId object) {
    Bounds bounds = local_bounds(scene, object);
    if (bounds.empty()) bounds.add(dvec3(0));
    return transform_bounds(scene.pose(object).space_from_local, bounds);
}

Bounds space_bounds(const Scene& scene, SpaceId space) {
    Bounds bounds;
    add_children(scene, scene.frame_owner(space.slot), bounds);
    return bounds;
}

Opening portal_outline(const Scene& scene, ObjectId portal) {
    assert(scene.get<Portal>(portal) != nullptr);
    Opening outline{.portal = portal, .shape = scene.get<Portal>(portal)->shape};
    pose_opening(scene, outline);
    outline.opening_from_space = inverse_affine(outline.space_from_opening);
    return outline;
}

std::vector<Marker> find_markers(const Scene& scene, const CollisionWorld& world, std::span<const Vista> views,
                                 std::size_t most) {
    std::vector<Marker> markers;
    for (const auto& [object, kind] : marked_objects(scene)) {
        const Place place = marker_place(scene, object, kind);
        for (std::size_t index = 0; index < views.size(); ++index) {
            const Vista& view = views[index];
            if (view.space() != place.space || view.exit == object) continue;
            const dvec3 in_eye = view.lens.to_eye(place.position);
            if (-in_eye.z > nearest_marker && sees(world.topology(), views.front().lens, view, place.position))
                markers.push_back({object, kind, index, view.lens.pixel_of(in_eye), -in_eye.z});
        }
    }
    std::stable_sort(markers.begin(), markers.end(),
                     [](const Marker& a, const Marker& b) { return a.depth > b.depth; });
    if (markers.size() > most) markers.erase(markers.begin(), markers.end() - static_cast<std::ptrdiff_t>(most));
    for (Marker& marker : markers) {
        const auto hit = world.cast_ray(views.front().lens.ray(marker.pixel), marker.depth * just_short, drawn);
        marker.covered = hit && hit->object != marker.object;
    }
    return markers;
}

std::optional<Picked> pick(const Scene& scene, const CollisionWorld& world, std::span<const Vista> views,
                           std::span<const Marker> markers, const dvec2& pixel) {
    const auto marker = std::find_if(markers.rbegin(), markers.rend(), [&](const Marker& candidate) {
        return glm::distance(candidate.pixel, pixel) <= marker_radius;
    });
    Picked picked;
    if (marker != markers.rend())
        picked = {.object = marker->object, .route = views[marker->view].route, .depth = marker->depth};
    else if (auto hit = world.cast_ray(views.front().lens.ray(pixel), infinity, drawn))
        picked = {.object = hit->object, .route = std::move(hit->route), .depth = hit->t};
    picked.object = selectable(scene, picked.object);
    if (!picked.object) return std::nullopt;
    for (const OpeningIndex entry : picked.route.entries) picked.portals.push_back(world.topology()[entry].portal);
    return picked;
}

Spot spot_at(const Scene& scene, const CollisionWorld& world, const Lens& lens, const dvec2& pixel, ObjectId ignore) {
    const Topology& topology = world.topology();
    const Ray ray = lens.ray(pixel);
    QueryFilter filter = drawn;
    filter.ignore = ignore;
    const std::optional<Hit> hit = world.cast_ray(ray, infinity, filter);

    Route route;
    const std::vector<Stretch> stretches = topology.follow(ray, hit ? hit->t : furthest_ground, Traveller::sight);
    for (const Stretch& stretch : stretches) {
        if (hit && route.entries.size() == hit->route.entries.size()) {
            // A brush has no cracks, and its faces are told apart by their normals.
            const bool is_brush = scene.get<Brush>(hit->object) != nullptr;
            return spot_on(stretch, hit->t,
                           is_brush ? exact_normal(hit->normal) : broad_normal(world, lens, pixel, *hit, filter),
                           std::move(route), hit->object);
        }
        const double ground = -stretch.ray.origin.position.y / stretch.ray.direction.y;
        if (!hit && ground > stretch.begin && ground < stretch.end) {
            Spot spot = spot_on(stretch, ground, {0, 1, 0}, std::move(route));
            spot.place.position.y = 0;
            return spot;
        }
        if (stretch.entry == no_opening) break;
        const Opening& entry = topology[stretch.entry];
        if (entry.mirror || is_within(scene, entry.portal, ignore) ||
            is_within(scene, topology.exit_of(stretch.entry).portal, ignore))
            return spot_on(stretch, stretch.end, entry.normal(), std::move(route));
        if (&stretch != &stretches.back()) route = topology.extend(std::move(route), stretch.entry);
    }
    return spot_on(stretches.back(), stretches.back().begin + depth_in_the_air, {0, 1, 0}, std::move(route));
}

bool is_covered(const CollisionWorld& world, const Lens& eye, const Vista& view, const dvec3& point) {
    if (!sees(world.topology(), eye, view, point)) return true;
    const dvec3 in_eye = view.lens.to_eye(point);
    return world.cast_ray(eye.ray(eye.pixel_of(in_eye)), -in_eye.z * just_short, drawn).has_value();
}

std::vector<dvec2> uncovered_parts(const CollisionWorld& world, const Vista& direct, const dvec3& from, const dvec3& to,
                                   double step) {
    const std::vector<dvec2> ends = direct.project(std::array{from, to});
    if (ends.size() != 2) return {};
    const dvec3 along = to - from;
    QueryFilter filter = drawn;
    filter.depth = 0;
    const auto clear_at = [&](double share) {
        const Ray ray = direct.lens.ray(glm::mix(ends[0], ends[1], share));
        const dvec3 across = glm::cross(ray.direction, along);
        const double depth = glm::dot(glm::cross(from - ray.origin.position, along), across) / glm::dot(across, across);
        return !world.cast_ray(ray, depth * just_short, filter);
    };

    const double length = glm::distance(ends[0], ends[1]);
    const int steps = std::max(1, static_cast<int>(std::ceil(length / step)));
    std::vector<dvec2> parts;
    bool clear = clear_at(0);
    if (clear) parts.push_back(ends[0]);
    for (int index = 1; index <= steps; ++index) {
        double low = (index - 1.0) / steps;
        double high = static_cast<double>(index) / steps;
        if (clear_at(high) == clear) continue;
        while ((high - low) * length > 1) {
            const double middle = (low + high) / 2;
            if (clear_at(middle) == clear)
                low = middle;
            else
                high = middle;
        }
        parts.push_back(glm::mix(ends[0], ends[1], (low + high) / 2));
        clear = !clear;
    }
    if (clear) parts.push_back(ends[1]);
    return parts;
}

} // namespace fold::editing
