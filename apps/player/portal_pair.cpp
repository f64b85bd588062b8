#include "portal_pair.hpp"

#include "hands.hpp"

#include <foldspace/scene/edits.hpp>

#include <algorithm>
#include <numbers>
#include <utility>

namespace fold::player {
namespace {

constexpr dvec2 half_size(0.65, 1.1);
constexpr int rim_segments = 40;
constexpr double rim_width = 0.05;
/// How far, and in what steps, an end is slid to make it fit.
constexpr double slide_step = 0.1;
constexpr int slide_steps = 12;
const std::array<const char*, 2> names{"blue-portal", "orange-portal"};
const std::array<vec3, 2> colours{vec3(0.05F, 0.45F, 1), vec3(1, 0.35F, 0.02F)};

dvec3 on_rim(double turns, double margin) {
    const double angle = 2 * std::numbers::pi * turns;
    return {(half_size + margin) * dvec2(std::cos(angle), std::sin(angle)), 0};
}

/// In metres at the portal's own size: how far from the surface it is probed, and its rim and cover are drawn.
constexpr double probe_lift = 0.02;
constexpr double rim_lift = 0.006;
constexpr double cover_lift = 0.004;
constexpr double cover_thickness = 0.002;
/// A rim's segments overlap, so that no gap shows at their outer corners.
constexpr double segment_overlap = 1.08;
/// Two ends on one surface keep this many half sizes apart.
constexpr double ends_apart = 2.1;
constexpr double same_surface_depth = 0.05;
constexpr double floor_reach = 0.9;
constexpr double floor_clearance = 0.01;
/// What slopes by more than about 17° is a wall.
constexpr double wall_sine = 0.3;

/// Looks for room for an opening on a flat surface.
struct Fit {
    const CollisionWorld& collision;
    QueryFilter filter;
    SpaceId space;
    std::optional<Pose> other_end;

    bool fits(const dmat4& space_from_portal) const {
        const dvec3 normal = glm::normalize(dvec3(space_from_portal[2]));
        const double lift = probe_lift * glm::length(space_from_portal[2]);
        const Place middle{dvec3(space_from_portal[3]) + normal * lift, space};
        if (other_end && other_end->space == space) {
            const dvec3 other = transform_point(inverse_affine(space_from_portal), other_end->place().position);
            if (std::abs(other.z) < same_surface_depth && glm::length(dvec2(other) / half_size) < ends_apart)
                return false;
        }
        constexpr int samples = 16;
        for (int sample = 0; sample <= samples; ++sample) {
            const dvec3 local = sample < samples ? on_rim(static_cast<double>(sample) / samples, 0) : dvec3(0);
            const Place above{transform_point(space_from_portal, local) + normal * lift, space};
            const auto below = collision.cast_ray({above, -normal}, 2 * lift, filter);
            const bool flat = below && std::abs(below->t - lift) <= flush_distance / 2;
            if (!flat) return false;
            const bool on_an_opening = collision.topology().find(below->object) != no_opening;
            if (on_an_opening || collision.blocked(middle, above.position, filter)) return false;
        }
        return true;
    }

    std::optional<dmat4> nearest(const dmat4& space_from_aimed) const {
        std::vector<dvec3> offsets;
        for (int x = -slide_steps; x <= slide_steps; ++x)
            for (int y = -slide_steps; y <= slide_steps; ++y) offsets.emplace_back(x * slide_step, y * slide_step, 0);
        std::stable_sort(offsets.begin(), offsets.end(),
                         [](const dvec3& a, const dvec3& b) { return glm::length(a) < glm::length(b); });
        for (const dvec3& offset : offsets)
            if (const dmat4 space_from_slid = space_from_aimed * to_matrix({offset}); fits(space_from_slid))
                return space_from_slid;
        return std::nullopt;
    }

    /// An opening that nearly reaches the floor is lowered to it, so that it can be walked through.
    dmat4 lowered(const dmat4& space_from_portal) const {
        const Ray down{{transform_point(space_from_portal, {0, -half_size.y, probe_lift}), space},
                       -dvec3(space_from_portal[1])};
        const auto floor = collision.cast_ray(down, floor_reach, filter);
        const dmat4 space_from_lower =
            floor ? space_from_portal * to_matrix({{0, floor_clearance - floor->t, 0}}) : space_from_portal;
        return fits(space_from_lower) ? space_from_lower : space_from_portal;
    }
};

/// What a portal on an object must be a child of, to move with it. An agent moves by its run-time pose, which may have
/// taken it out of its parent's space.
ObjectId holder_of(const Scene& scene, ObjectId object) {
    const ObjectId frame = scene.frame_owner(scene.frame(object));
    for (; object != frame; object = scene.parent(object)) {
        const bool moves = scene.get<Motion>(object) != nullptr || scene.runtime_pose(object) != nullptr;
        if (moves && scene.get<Space>(object) == nullptr) break;
    }
    return object;
}

Result<ObjectId> add_marking(Scene& scene, ObjectId portal, const Transform& transform, const Primitive& mesh) {
    const auto object = scene.create({.parent = portal, .transform = transform});
    if (!object) return object;
    return scene.set(*object, mesh).and_then([&] { return scene.set(*object, Collider{.solid = false}); }).map([&] {
        return *object;
    });
}

/// Adds a rim in the end's colour, and a cover for when it is closed. Returns the cover.
Result<ObjectId> add_markings(Scene& scene, ObjectId portal, PortalPair::End end) {
    const std::string material = std::string("player/") + names[end];
    scene.set_material(material, {.base_color = vec4(colours[end], 1), .unlit = true});
    for (int segment = 0; segment < rim_segments; ++segment) {
        const dvec3 from = on_rim(static_cast<double>(segment) / rim_segments, rim_width / 3);
        const dvec3 to = on_rim(static_cast<double>(segment + 1) / rim_segments, rim_width / 3);
        const Transform transform{(from + to) / 2.0 + dvec3(0, 0, rim_lift), look_rotation(to - from, {0, 0, 1})};
        const auto added =
            add_marking(scene, portal, transform,
                        {Shape::plane, {rim_width, 1, glm::distance(from, to) * segment_overlap}, material});
        if (!added) return added;
    }
    return add_marking(scene, portal, {{0, 0, cover_lift}, rotation_from_degrees({90, 0, 0})},
                       {Shape::cylinder, {2 * half_size.x, cover_thickness, 2 * half_size.y}, material});
}

struct Site {
    ObjectId surface;
    dmat4 space_from_portal{1};
};

/// Room for a portal where the player looks, clear of the other end if there is one.
std::optional<Site> find_site(World& world, ObjectId other_end) {
    const Scene& scene = world.scene();
    QueryFilter filter{.bodies = false, .ignore = world.player_object()};
    const auto hit = world.collision().cast_ray(line_of_sight(world), infinity, filter);
    if (!hit) return std::nullopt;
    const dmat4 space_from_eye = hit->route.end_from_start * world.eye_pose().space_from_local;
    const dvec3 gravity = scene.environment(hit->place.space).gravity;
    // It stands upright on a wall. On a floor or a ceiling its top is the way that the top of the picture is.
    const bool wall = glm::length(glm::cross(gravity, hit->normal)) > wall_sine * glm::length(gravity);
    const dvec3 up = wall ? -gravity : glm::cross(hit->normal, dvec3(space_from_eye[0]));
    filter.depth = 0;
    Fit fit{world.collision(), filter, hit->place.space};
    if (scene.contains(other_end)) fit.other_end = scene.pose(other_end);
    const std::optional<dmat4> space_from_portal = fit.nearest(
        to_matrix({hit->place.position, look_rotation(-hit->normal, up), dvec3(glm::length(space_from_eye[0]))}));
    if (!space_from_portal) return std::nullopt;
    return Site{hit->object, wall ? fit.lowered(*space_from_portal) : *space_from_portal};
}

} // namespace

Result<> PortalPair::place(World& world, End end) {
    Scene& scene = world.scene();
    const ObjectId other_end = portals_[1 - end];
    // It is out of the way while its new place is found, so it can be moved a little.
    (void)scene.set_visible(portals_[end], false);
    const std::optional<Site> site = find_site(world, other_end);
    if (!site) {
        (void)scene.set_visible(portals_[end], true);
        return fail("no-room", "A portal needs a flat surface with room for it");
    }

    (void)scene.destroy(portals_[end]);
    const ObjectId holder = holder_of(scene, site->surface);
    const bool placed_by_holder = holder && scene.get<Space>(holder) == nullptr;
    const dmat4 holder_from_space = placed_by_holder ? inverse_affine(scene.pose(holder).space_from_local) : dmat4(1);
    const auto object = scene.create({.id = fresh_id(scene, names[end]),
                                      .parent = holder,
                                      .transform = to_transform(holder_from_space * site->space_from_portal)});
    if (!object) return fail(object.error());
    portals_[end] = *object;
    const auto* other = scene.get<Portal>(other_end);
    const Portal portal{.link = other != nullptr ? other->link : fresh_link(scene, "placed-portals"),
                        .width = 2 * half_size.x,
                        .height = 2 * half_size.y,
                        .shape = OpeningShape::ellipse,
                        .resize = true};
    if (Result<> set = scene.set(*object, portal); !set) return set;
    const auto cover = add_markings(scene, *object, end);
    if (!cover) return fail(cover.error());
    covers_[end] = *cover;
    refresh(scene);
    return {};
}

void PortalPair::remove(Scene& scene) {
    for (const ObjectId portal : std::exchange(portals_, {})) (void)scene.destroy(portal);
}

void PortalPair::refresh(Scene& scene) const {
    for (const End end : {blue, orange}) {
        if (!scene.contains(covers_[end])) continue;
        const bool closed = scene.topology()->find(portals_[end]) == no_opening;
        if (scene.visible(covers_[end]) != closed) (void)scene.set_visible(covers_[end], closed);
    }
}

} // namespace fold::player
