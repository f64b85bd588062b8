#include "collision/convex.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>
#include <utility>

namespace fold::collision {
namespace {

constexpr double plane_half_thickness = 1e-7;
constexpr int cap_corners = 8;
/// A cylinder shows its cap within about 45° of its axis, and the cap is level within about half a degree.
constexpr double cap_cosine = 0.7;
constexpr double level_cap_cosine = 0.99995;
/// Leaves a polygon room to gain corners as it is clipped.
constexpr std::size_t max_face_corners = 16;

dvec3 unit_or_zero(const dvec3& vector) {
    const double length = glm::length(vector);
    return length > 1e-150 ? vector / length : dvec3(0);
}

double sign_of(double value) {
    return value < 0 ? -1 : 1;
}

int greatest_axis(const dvec3& vector) {
    if (vector.x >= std::max(vector.y, vector.z)) return 0;
    return vector.y >= vector.z ? 1 : 2;
}

void box_face(const Convex& box, const dvec3& direction, Polygon& polygon) {
    int best = 0;
    double best_cosine = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const dvec3 normal = unit_or_zero(glm::cross(box.axes[(axis + 1) % 3], box.axes[(axis + 2) % 3]));
        const double cosine = glm::dot(normal, direction);
        if (std::abs(cosine) > std::abs(best_cosine)) {
            best = axis;
            best_cosine = cosine;
        }
    }
    const dvec3 u = box.axes[(best + 1) % 3];
    const dvec3 v = box.axes[(best + 2) % 3] * sign_of(best_cosine);
    const dvec3 middle = box.centre + box.axes[best] * sign_of(glm::dot(glm::cross(u, v), box.axes[best]));
    for (const dvec3& corner : {u + v, v - u, -u - v, u - v}) polygon.add(middle + corner);
}

void cylinder_face(const Convex& cylinder, const dvec3& direction, Polygon& polygon) {
    const dvec3 local = direction * cylinder.axes;
    const dvec3 cap_normal = unit_or_zero(glm::cross(cylinder.axes[2], cylinder.axes[0]));
    const double cosine = glm::dot(cap_normal, direction);
    // A cap's polygon starts at the rim's furthest point, except when so level that this point would wander.
    const double start = std::abs(cosine) > level_cap_cosine ? 0 : std::atan2(local.z, local.x);
    const auto rim = [&](double angle) {
        return cylinder.centre + cylinder.axes[0] * std::cos(angle) + cylinder.axes[2] * std::sin(angle);
    };
    if (std::abs(cosine) < cap_cosine) {
        polygon.add(rim(start) + cylinder.axes[1]);
        polygon.add(rim(start) - cylinder.axes[1]);
        return;
    }
    const dvec3 to_cap = cylinder.axes[1] * sign_of(cosine * glm::dot(cap_normal, cylinder.axes[1]));
    const double turn = -sign_of(cosine) * 2 * std::numbers::pi / cap_corners;
    for (int corner = 0; corner < cap_corners; ++corner) polygon.add(rim(start + corner * turn) + to_cap);
}

void hull_face(const Convex& shape, const dvec3& direction, Polygon& polygon) {
    const dmat3 normal_from_local = glm::transpose(glm::inverse(shape.axes));
    const Hull::Face* best = nullptr;
    double best_cosine = -infinity;
    for (const Hull::Face& face : shape.hull->faces) {
        const double cosine = glm::dot(glm::normalize(normal_from_local * face.normal), direction);
        if (cosine > best_cosine) {
            best = &face;
            best_cosine = cosine;
        }
    }
    if (best == nullptr) return;
    const std::size_t all = best->corners.size();
    const std::size_t count = std::min(all, max_face_corners);
    const bool reflected = glm::determinant(shape.axes) < 0;
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t corner = (reflected ? count - 1 - index : index) * all / count;
        polygon.add(shape.centre + shape.axes * shape.hull->vertices[best->corners[corner]]);
    }
}

/// The part of a line that is inside a shape, with the outward normal at each end.
struct Chord {
    RayHit enter{-infinity};
    RayHit leave{infinity};

    void narrow(const RayHit& first, const RayHit& last) {
        if (first.t > enter.t) enter = first;
        if (last.t < leave.t) leave = last;
    }
    void miss() { enter.t = infinity; }

    void within_slab(const dvec3& origin, const dvec3& direction, int axis) {
        if (direction[axis] == 0) {
            if (std::abs(origin[axis]) > 1) miss();
            return;
        }
        dvec3 normal(0);
        normal[axis] = sign_of(direction[axis]);
        narrow({(-normal[axis] - origin[axis]) / direction[axis], -normal},
               {(normal[axis] - origin[axis]) / direction[axis], normal});
    }

    void within_sphere(const dvec3& origin, const dvec3& direction) {
        const double squared_speed = glm::dot(direction, direction);
        const double middle = squared_speed > 0 ? -glm::dot(origin, direction) / squared_speed : 0;
        const dvec3 nearest = origin + middle * direction;
        const double inside = 1 - glm::dot(nearest, nearest);
        if (inside < 0) return miss();
        if (squared_speed == 0) return;
        const double half = std::sqrt(inside / squared_speed);
        narrow({middle - half, nearest - half * direction}, {middle + half, nearest + half * direction});
    }
};

std::optional<RayHit> intersect_triangle(const Convex& triangle, const dvec3& origin, const dvec3& direction) {
    // Neighbours overlap by a hair, so that no ray slips between them.
    constexpr double hair = 1e-9;
    const dvec3 first = triangle.axes[1] - triangle.axes[0];
    const dvec3 second = triangle.axes[2] - triangle.axes[0];
    const dvec3 normal = glm::cross(first, second);
    const double approach = -glm::dot(direction, normal);
    if (approach == 0) return std::nullopt;
    const dvec3 offset = origin - triangle.centre - triangle.axes[0];
    const dvec3 moment = glm::cross(offset, direction);
    const double u = glm::dot(second, moment) / approach;
    const double v = -glm::dot(first, moment) / approach;
    if (u < -hair || v < -hair || u + v > 1 + hair) return std::nullopt;
    return RayHit{glm::dot(offset, normal) / approach, glm::normalize(normal)};
}

} // namespace

void Polygon::clip(const dvec3& on_plane, const dvec3& normal) {
    std::array<double, capacity> heights;
    bool whole = true;
    for (std::size_t index = 0; index < size_; ++index) {
        heights[index] = glm::dot(points_[index] - on_plane, normal);
        whole = whole && heights[index] >= 0;
    }
    if (whole) return;
    std::array<dvec3, capacity> points;
    const std::size_t count = std::exchange(size_, 0);
    std::copy_n(points_.begin(), count, points.begin());
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t next = index + 1 == count ? 0 : index + 1;
        if (heights[index] >= 0) add(points[index]);
        if ((heights[index] >= 0) != (heights[next] >= 0) && (count > 2 || index == 0))
            add(glm::mix(points[index], points[next], heights[index] / (heights[index] - heights[next])));
    }
}

dvec3 Polygon::normal() const {
    dvec3 area(0);
    for (std::size_t index = 2; index < size_; ++index)
        area += glm::cross(points_[index - 1] - points_[0], points_[index] - points_[0]);
    return unit_or_zero(area);
}

Convex Convex::triangle(const dvec3& a, const dvec3& b, const dvec3& c) {
    const dvec3 centre = (a + b + c) / 3.0;
    return {Kind::triangle, centre, dmat3(a - centre, b - centre, c - centre)};
}

Convex Convex::primitive(Shape shape, const dmat4& space_from_shape) {
    Convex convex{Kind::box, dvec3(space_from_shape[3]), dmat3(space_from_shape) * 0.5};
    dmat3& axes = convex.axes;
    if (shape == Shape::plane) {
        const dvec3 normal = unit_or_zero(glm::cross(axes[2], axes[0]));
        axes[1] = normal * sign_of(glm::dot(normal, axes[1])) * plane_half_thickness;
    } else if (shape == Shape::cylinder) {
        convex.kind = Kind::cylinder;
    } else if (shape == Shape::sphere) {
        const dmat3 gram = glm::transpose(axes) * axes;
        const dmat3 error = gram - dmat3(gram[0][0]);
        if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-9 * gram[0][0])
            return sphere(convex.centre, std::sqrt(gram[0][0]));
        convex.kind = Kind::ellipsoid;
    }
    return convex;
}

Convex Convex::mapped(const dmat4& to_from_from, double scale) const {
    const dmat3 linear(to_from_from);
    return {kind, linear * centre + dvec3(to_from_from[3]), linear * axes, radius * scale, hull};
}

dvec3 Convex::support(const dvec3& direction) const {
    const dvec3 local = direction * axes;
    switch (kind) {
    case Kind::box: return centre + axes * dvec3(sign_of(local.x), sign_of(local.y), sign_of(local.z));
    case Kind::ellipsoid: return centre + axes * unit_or_zero(local);
    case Kind::cylinder: return centre + axes * unit_or_zero({local.x, 0, local.z}) + axes[1] * sign_of(local.y);
    case Kind::triangle: return centre + axes[greatest_axis(local)];
    case Kind::capsule: return centre + axes[1] * sign_of(local.y) + unit_or_zero(direction) * radius;
    case Kind::hull: break;
    }
    assert(hull != nullptr && !hull->vertices.empty());
    const auto less_far = [&](const dvec3& a, const dvec3& b) { return glm::dot(a, local) < glm::dot(b, local); };
    return centre + axes * *std::max_element(hull->vertices.begin(), hull->vertices.end(), less_far);
}

void Convex::face(const dvec3& direction, Polygon& polygon) const {
    polygon.clear();
    if (kind == Kind::box) return box_face(*this, direction, polygon);
    if (kind == Kind::cylinder) return cylinder_face(*this, direction, polygon);
    if (kind == Kind::hull) return hull_face(*this, direction, polygon);
    if (kind == Kind::triangle) {
        const bool front = glm::dot(glm::cross(axes[1] - axes[0], axes[2] - axes[0]), direction) >= 0;
        for (const int corner : {0, front ? 1 : 2, front ? 2 : 1}) polygon.add(centre + axes[corner]);
        return;
    }
    polygon.add(support(direction));
}

Bounds Convex::bounds() const {
    if (kind == Kind::box || kind == Kind::capsule) {
        const dvec3 half = glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]) + radius;
        return {centre - half, centre + half};
    }
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis) {
        bounds.low[axis] = support(-dmat3(1)[axis])[axis];
        bounds.high[axis] = support(dmat3(1)[axis])[axis];
    }
    return bounds;
}

double Convex::inner_radius() const {
    if (kind == Kind::capsule || kind == Kind::triangle) return radius;
    const double least = std::min({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    return kind == Kind::hull ? least * hull->inner_radius : least;
}

std::optional<RayHit> intersect(const Convex& shape, const dvec3& origin, const dvec3& direction, bool leaving) {
    using Kind = Convex::Kind;
    if (shape.kind == Kind::triangle) return intersect_triangle(shape, origin, direction);
    const dmat3 axes = shape.is_sphere() ? dmat3(shape.radius) : shape.axes;
    if (shape.kind == Kind::hull || glm::determinant(axes) == 0) return std::nullopt;
    const dmat3 local_from_space = glm::inverse(axes);
    const dvec3 start = local_from_space * (origin - shape.centre);
    const dvec3 step = local_from_space * direction;
    Chord chord;
    if (shape.kind == Kind::box) {
        for (int axis = 0; axis < 3; ++axis) chord.within_slab(start, step, axis);
    } else if (shape.kind == Kind::cylinder) {
        chord.within_slab(start, step, 1);
        chord.within_sphere({start.x, 0, start.z}, {step.x, 0, step.z});
    } else {
        chord.within_sphere(start, step);
    }
    const RayHit& end = leaving ? chord.leave : chord.enter;
    if (!(chord.enter.t <= chord.leave.t) || !std::isfinite(end.t)) return std::nullopt;
    return RayHit{end.t, glm::normalize(end.normal * local_from_space)};
}

} // namespace fold::collision
