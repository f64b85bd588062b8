#include "editing/brush_parts.hpp"
#include "editing/placing.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/editing/gizmo.hpp>
#include <foldspace/scene/edits.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

using Kind = Handle::Kind;

/// A cursor near the horizon would otherwise throw the objects out of sight.
constexpr double furthest_throw = 50;
constexpr double smallest_factor = 0.01;
constexpr double pixels_to_double = 100;
constexpr double edge_on_sine = 0.05;

double snap(double value, double step) {
    return step > 0 ? std::round(value / step) * step : value;
}

dmat4 translation(const dvec3& step) {
    return to_matrix({step});
}

/// The ray's parameter where it meets a plane, if that is ahead and within `furthest`.
std::optional<double> meet(const Ray& ray, const dvec3& point, const dvec3& normal, double furthest) {
    const double t = glm::dot(point - ray.origin.position, normal) / glm::dot(ray.direction, normal);
    return t > 0 && t < furthest ? std::optional(t) : std::nullopt;
}

bool is_lone_portal(const Scene& scene, std::span<const ObjectId> objects) {
    return objects.size() == 1 && scene.get<Portal>(objects.front()) != nullptr;
}

const char* label_of(Kind kind) {
    if (kind == Kind::ring) return "Rotate";
    return kind == Kind::stretch || kind == Kind::grow ? "Scale" : "Move";
}

} // namespace

Drag::Drag(Scene& scene, CollisionWorld& world, DragDef def)
    : scene_(&scene), world_(&world), def_(std::move(def)), lens_(def_.eye.through(def_.route, def_.gizmo.pose.space)),
      topology_(scene.topology()), last_{dmat4(1), def_.gizmo.pose.space} {
    for (const ObjectId object : def_.gizmo.objects) bounds_.add(bounds_in_space(scene, object));
}

Result<bool> Drag::update(const dvec2& pixel, const Snapping& snapping) {
    // Each update starts from the scene as it was, so that neither rounding nor the history builds up.
    transaction_.reset();
    const Kind kind = def_.handle.kind;
    const std::vector<ObjectId>& objects = def_.gizmo.objects;
    const bool lone_portal = is_lone_portal(*scene_, objects);
    std::optional<Move> move;
    if (kind == Kind::ring) move = turned(pixel, snapping.degrees);
    if (kind == Kind::stretch || kind == Kind::grow) move = scaled(pixel, snapping.factor);
    if (kind == Kind::arrow || kind == Kind::square) move = along_gizmo(pixel, snapping.metres);
    if (kind == Kind::body && !lone_portal) move = slid(pixel, snapping.metres);
    if (kind == Kind::surface || (kind == Kind::body && lone_portal)) move = on_surface(pixel, snapping.metres);
    last_ = move.value_or(last_);
    if (last_.new_from_old == dmat4(1) && last_.space == def_.gizmo.pose.space) return true;

    transaction_.emplace(*scene_, label_of(kind));
    if (last_.space != def_.gizmo.pose.space)
        return move_to_space(*scene_, objects, last_.space, last_.new_from_old).map([](const Edited& edited) {
            return edited.inexact.empty();
        });
    bool exact = true;
    for (const ObjectId object : objects) {
        const auto edited = set_pose(*scene_, object, last_.new_from_old * scene_->pose(object).space_from_local);
        if (!edited) {
            transaction_.reset();
            return fail(edited.error());
        }
        exact = exact && edited->inexact.empty();
    }
    if (last_.wall) change_walls(*scene_, objects.front(), last_.wall);
    return exact;
}

void Drag::commit() {
    if (transaction_) transaction_->commit();
}

/// Nothing goes through an opening that it carries an end of, and nothing is turned inside out by a mirror.
bool Drag::may_take(const Route& route) const {
    const std::vector<ObjectId>& objects = def_.gizmo.objects;
    for (const OpeningIndex entry : route.entries) {
        if ((*topology_)[entry].mirror) return false;
        for (const ObjectId end : {(*topology_)[entry].portal, topology_->exit_of(entry).portal})
            for (ObjectId above = end; above; above = scene_->parent(above))
                if (std::find(objects.begin(), objects.end(), above) != objects.end()) return false;
    }
    return true;
}

std::optional<Drag::Move> Drag::along_gizmo(const dvec2& pixel, double step) const {
    const dmat4& space_from_gizmo = def_.gizmo.pose.space_from_local;
    const dvec3 centre(space_from_gizmo[3]);
    const dvec3 axis(space_from_gizmo[def_.handle.axis]);
    const bool on_line = def_.handle.kind == Kind::arrow;
    const dvec3 normal = on_line ? glm::cross(axis, glm::cross(lens_.pose().place().position - centre, axis)) : axis;
    const double furthest = furthest_throw * std::abs(lens_.to_eye(centre).z);
    const Ray first = lens_.ray(def_.pixel);
    const Ray now = lens_.ray(pixel);
    const auto from = meet(first, centre, normal, furthest);
    const auto to = meet(now, centre, normal, furthest);
    if (!from || !to) return std::nullopt;

    const dvec3 pulled = now.at(*to).position - first.at(*from).position;
    const dvec3 anchor = grid_anchor(*scene_, def_.gizmo.objects.back());
    dvec3 shift{0};
    for (int index = 0; index < 3; ++index) {
        const dvec3 along(space_from_gizmo[index]);
        // Along the space's own axes it lands on the grid. Along any other it goes by whole steps.
        const double place = is_along_an_axis(along) ? glm::dot(anchor, along) : 0;
        if ((index == def_.handle.axis) == on_line)
            shift += along * (snap(place + glm::dot(pulled, along), step) - place);
    }
    // Their middle decides: an origin is often on the floor, which is exactly on an opening's rim.
    Pose middle{translation(bounds_.centre()), def_.gizmo.pose.space};
    const Route route = topology_->move(middle, shift);
    if (!may_take(route)) return Move{translation(shift), def_.gizmo.pose.space};
    return Move{route.end_from_start * translation(shift), middle.space};
}

Drag::Move Drag::turned(const dvec2& pixel, double step) {
    const dvec3 centre = def_.gizmo.pose.place().position;
    const dvec3 axis(def_.gizmo.pose.space_from_local[def_.handle.axis]);
    const dvec2 pivot = lens_.project(centre).value_or(dvec2(0));
    const auto bearing = [&](const dvec2& at) { return std::atan2(pivot.y - at.y, at.x - pivot.x); };
    angle_ += std::remainder(bearing(pixel) - bearing(def_.pixel) - angle_, glm::two_pi<double>());
    const double toward_eye = glm::dot(axis, lens_.pose().place().position - centre);
    const double handedness = glm::determinant(lens_.pose().space_from_local);
    const double sense = toward_eye * handedness;
    const double degrees = snap(glm::degrees(sense < 0 ? -angle_ : angle_), step);
    if (degrees == 0) return {dmat4(1), def_.gizmo.pose.space};
    return {to_matrix({centre, glm::angleAxis(glm::radians(degrees), axis)}) * translation(-centre),
            def_.gizmo.pose.space};
}

Drag::Move Drag::scaled(const dvec2& pixel, double step) const {
    const dmat4& space_from_gizmo = def_.gizmo.pose.space_from_local;
    const dvec2 pulled = pixel - def_.pixel;
    const dvec2 arm = def_.pixel - lens_.project(dvec3(space_from_gizmo[3])).value_or(dvec2(0));
    const bool evenly = def_.handle.kind == Kind::grow;
    const double wanted = evenly ? std::exp2((pulled.x - pulled.y) / pixels_to_double)
                                 : 1 + glm::dot(pulled, arm) / std::max(glm::dot(arm, arm), 1.0);
    const double factor = std::max(1 + snap(wanted - 1, step), std::max(step, smallest_factor));
    if (factor == 1) return {dmat4(1), def_.gizmo.pose.space};
    dvec3 scale(evenly ? factor : 1);
    scale[def_.handle.axis] = factor;
    return {space_from_gizmo * to_matrix({.scale = scale}) * inverse_affine(space_from_gizmo), def_.gizmo.pose.space};
}

std::optional<Drag::Move> Drag::slid(const dvec2& pixel, double step) const {
    const Ray first = lens_.ray(def_.pixel);
    const Ray now = lens_.ray(pixel);
    const dvec3 held = first.at(def_.depth).position;
    // Level with the eye, the ground's plane is seen edge-on, and the object goes sideways and up instead.
    const bool level = std::abs(glm::normalize(first.direction).y) > edge_on_sine;
    const dvec3 normal = level ? dvec3(0, 1, 0) : dvec3(lens_.pose().space_from_local[2]);
    const auto depth = meet(now, held, normal, furthest_throw * def_.depth);
    if (!depth) return std::nullopt;
    dvec3 shift = now.at(*depth).position - held;
    if (level) shift.y = 0;

    // The point held is wherever the cursor's own ray is at that depth, so the objects stay where they are seen.
    const auto stretches = topology_->follow(def_.eye.ray(pixel), *depth, Traveller::sight);
    Route route;
    for (std::size_t index = 0; index + 1 < stretches.size(); ++index)
        route = topology_->extend(std::move(route), stretches[index].entry);
    Move move{translation(shift), def_.gizmo.pose.space};
    if (route.entries != def_.route.entries && may_take(route) && may_take(def_.route))
        move = {route.end_from_start * inverse_affine(def_.route.end_from_start) * move.new_from_old,
                stretches.back().ray.origin.space};

    const Spot spot{{transform_point(move.new_from_old, grid_anchor(*scene_, def_.gizmo.objects.back()))},
                    glm::normalize(transform_vector(move.new_from_old, {0, 1, 0}))};
    move.new_from_old = translation(snapped(spot, step).place.position - spot.place.position) * move.new_from_old;
    return move;
}

std::optional<Drag::Move> Drag::on_surface(const dvec2& pixel, double step) const {
    const std::vector<ObjectId>& objects = def_.gizmo.objects;
    const ObjectId held = objects.back();
    world_->update(*scene_);
    const Spot spot = snapped(spot_at(*scene_, *world_, def_.eye, pixel, held), step);
    if (is_lone_portal(*scene_, objects)) {
        const Opening outline = portal_outline(*scene_, held);
        const bool lies = def_.handle.kind == Kind::surface || !is_wall(outline.normal());
        const Pose pose = portal_pose(*world_, spot, outline.half_size * 2.0, lies ? OnGround::lie : OnGround::stand);
        return Move{pose.space_from_local * inverse_affine(outline.space_from_opening), pose.space, spot.object};
    }

    if (!may_take(spot.route) || !may_take(def_.route)) return std::nullopt;
    const dmat4 crossed = spot.route.entries == def_.route.entries
                              ? dmat4(1)
                              : spot.route.end_from_start * inverse_affine(def_.route.end_from_start);
    const Bounds bounds = transform_bounds(crossed, bounds_);
    const dvec3 shift = spot.place.position - transform_point(crossed, def_.gizmo.pose.place().position);
    const double sunk = depth_sunk({bounds.low + shift, bounds.high + shift}, spot);
    return Move{translation(shift + spot.normal * sunk) * crossed, spot.place.space};
}

} // namespace fold::editing
