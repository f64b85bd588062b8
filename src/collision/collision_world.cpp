#include "collision/state.hpp"
#include "collision/straddle.hpp"

#include <foldspace/core/profile.hpp>

namespace fold {
namespace {

using namespace collision;

/// Past this a ray costs more than any picture or game could use.
constexpr int max_depth = 1024;

/// Whether the face through `point` is gone under an opening.
bool is_flush(const Topology& topology, const Stretch& stretch, Traveller traveller, const dvec3& point,
              const dvec3& normal) {
    for (const OpeningIndex index : topology.openings_in(stretch.ray.origin.space)) {
        const Opening& opening = topology[index];
        if (!opening.in_plane(point, normal)) continue;
        if (index == stretch.entry || index == stretch.exit) return true;
        if (opening.admits(traveller) &&
            opening.outline_holds(dvec2(transform_point(opening.opening_from_space, point))))
            return true;
    }
    return false;
}

/// Whether a face that a ray meets from the given side is drawn.
bool is_drawn(const Piece& piece, const RayHit& hit, const dvec3& direction) {
    const bool back = piece.plane ? glm::dot(piece.shape.axes[1], direction) > 0 : glm::dot(hit.normal, direction) > 0;
    return !back || piece.double_sided;
}

std::optional<Hit> first_on(const CollisionWorld& world, const Stretch& stretch, const QueryFilter& filter) {
    const Ray& ray = stretch.ray;
    std::vector<Piece> pieces;
    gather_pieces(world, ray.origin.space,
                  {ray.at(stretch.begin).position, dvec3(0), ray.direction, stretch.end - stretch.begin}, filter,
                  pieces);
    const bool drawn = filter.targets == Targets::drawn;
    std::optional<Hit> first;
    for (const Piece& piece : pieces) {
        for (const bool leaving : {false, true}) {
            if (leaving && !(drawn && piece.double_sided)) break;
            const auto hit = intersect(piece.shape, ray.origin.position, ray.direction, leaving);
            if (!hit || hit->t < stretch.begin || hit->t >= (first ? first->t : stretch.end)) continue;
            const Place place = ray.at(hit->t);
            if (drawn && !is_drawn(piece, *hit, ray.direction)) continue;
            if (piece.cut != nullptr && piece.cut->height_of(place.position) < 0) continue;
            if (is_flush(world.topology(), stretch, filter.traveller, place.position, hit->normal)) continue;
            first = {piece.object, place, glm::dot(hit->normal, ray.direction) > 0 ? -hit->normal : hit->normal,
                     hit->t};
        }
    }
    return first;
}

std::optional<Convex> to_convex(const Volume& volume, const Pose& pose) {
    const dmat4& matrix = pose.space_from_local;
    const double scale = glm::length(dvec3(matrix[0]));
    if (!is_finite(matrix) || !is_finite(volume.size) || scale == 0) return std::nullopt;
    const dvec3 size = glm::max(volume.size, 1e-9);
    if (volume.kind == Volume::Kind::box) return Convex::primitive(Shape::box, matrix * to_matrix({.scale = size}));
    Convex shape = Convex::sphere(pose.place().position, size.x / 2 * scale);
    if (volume.kind == Volume::Kind::capsule) shape.axes[1] = dvec3(matrix[1]) * (std::max(size.y - size.x, 0.0) / 2);
    return shape;
}

} // namespace

CollisionWorld::CollisionWorld() : state_(std::make_unique<State>()) {}
CollisionWorld::CollisionWorld(CollisionWorld&&) noexcept = default;
CollisionWorld& CollisionWorld::operator=(CollisionWorld&&) noexcept = default;
CollisionWorld::~CollisionWorld() = default;

void CollisionWorld::update(const Scene& scene) {
    const ProfileSpan span("colliders");
    state_->update(scene);
}

const Topology& CollisionWorld::topology() const {
    return *state_->topology;
}

std::optional<Hit> CollisionWorld::cast_ray(const Ray& ray, double end, const QueryFilter& filter) const {
    if (!is_finite(ray.origin.position) || !is_finite(ray.direction) || ray.direction == dvec3(0) || !(end > 0))
        return std::nullopt;
    Route route;
    const auto stretches = topology().follow(ray, end, filter.traveller, std::min(filter.depth, max_depth));
    for (const Stretch& stretch : stretches) {
        std::optional<Hit> hit = first_on(*this, stretch, filter);
        if (!hit && stretch.entry != no_opening && &stretch == &stretches.back()) {
            const Opening& closed = topology()[stretch.entry];
            hit = {closed.portal, stretch.ray.at(stretch.end), closed.normal(), stretch.end};
        }
        if (hit) {
            hit->route = std::move(route);
            return hit;
        }
        if (stretch.entry != no_opening) route = topology().extend(std::move(route), stretch.entry);
    }
    return std::nullopt;
}

bool CollisionWorld::blocked(const Place& from, const dvec3& to, const QueryFilter& filter) const {
    if (!is_finite(from.position) || !is_finite(to) || from.position == to) return false;
    // An end that lies on a surface is not behind it.
    constexpr double clearance = 1e-9;
    const Stretch stretch{.ray = {from, to - from.position}, .begin = clearance, .end = 1 - clearance};
    return first_on(*this, stretch, filter).has_value();
}

std::optional<Hit> CollisionWorld::sweep(const Volume& volume, const Pose& start, const dvec3& step,
                                         const QueryFilter& filter) const {
    const std::optional<Convex> shape = to_convex(volume, start);
    if (!shape || !is_finite(step)) return std::nullopt;
    QueryFilter bounded = filter;
    bounded.depth = std::min(filter.depth, max_depth);
    auto met = sweep_shape(*this, *shape, start.space, step, bounded);
    return met ? std::optional(std::move(met->hit)) : std::nullopt;
}

std::vector<Hit> CollisionWorld::overlap(const Volume& volume, const Pose& pose, const QueryFilter& filter) const {
    const std::optional<Convex> shape = to_convex(volume, pose);
    if (!shape) return {};
    std::vector<const Opening*> straddled;
    if (filter.depth > 0) find_straddled(*this, pose.place(), {&*shape, 1}, 0, {}, straddled, filter.traveller);
    std::vector<Hit> hits;
    std::unordered_map<ObjectId, std::size_t> listed;
    for (const RoutedTouch& touch : touches_of(*this, *shape, pose.space, straddled, 0, filter)) {
        const Patch::Point& point = touch.patch.deepest();
        Hit hit{touch.object, {point.position, pose.space}, touch.patch.normal, 0, -point.distance};
        if (touch.through != nullptr) {
            const Opening& exit = topology()[touch.through->partner];
            hit.place.space = exit.space;
            hit.route = topology().extend({}, exit.partner);
        }
        const auto [found, added] = listed.emplace(touch.object, hits.size());
        if (added)
            hits.push_back(std::move(hit));
        else if (hit.depth > hits[found->second].depth)
            hits[found->second] = std::move(hit);
    }
    return hits;
}

} // namespace fold
