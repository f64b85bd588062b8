#include "collision/box_contacts.hpp"

#include <algorithm>

namespace fold::collision {
namespace {

/// A face is plainly the one that is touched when the boxes overlap by this much more along every other normal of its
/// box, and along no direction by more than the next less.
constexpr double plain_lead = 0.02;
constexpr double face_lead = 2e-3;
/// Of the smaller box's reach.
constexpr double deep_share = 0.1;
constexpr double plainly_touching = 1e-4;

struct SquareBox {
    dmat3 axes; ///< Unit.
    dvec3 half;
};

std::optional<SquareBox> squared(const Convex& box) {
    const dvec3 half(glm::length(box.axes[0]), glm::length(box.axes[1]), glm::length(box.axes[2]));
    const dmat3 axes(box.axes[0] * (1 / half.x), box.axes[1] * (1 / half.y), box.axes[2] * (1 / half.z));
    const double skew = std::abs(glm::dot(axes[0], axes[1])) + std::abs(glm::dot(axes[1], axes[2])) +
                        std::abs(glm::dot(axes[2], axes[0]));
    if (!(skew < 1e-9)) return std::nullopt;
    return SquareBox{axes, half};
}

int greatest_of(const dvec3& vector) {
    return vector.x >= std::max(vector.y, vector.z) ? 0 : vector.y >= vector.z ? 1 : 2;
}

std::optional<bool> sphere_on_box(const Convex& sphere, const Convex& shape, bool sphere_first, double margin,
                                  Patch& patch) {
    const std::optional<SquareBox> box = squared(shape);
    if (!box) return std::nullopt;
    const dvec3 local = (sphere.centre - shape.centre) * box->axes;
    const dvec3 outside = glm::abs(local) - box->half;
    const double distance = glm::length(glm::max(outside, 0.0)) - sphere.radius;
    if (distance > margin) return false;
    const int axis = greatest_of(outside);
    const double beside = std::max(outside[(axis + 1) % 3], outside[(axis + 2) % 3]);
    if (beside > plain_lead && distance > plainly_touching) return false;
    if (beside > 0 || outside[axis] <= 0) return std::nullopt;
    const dvec3 outward = box->axes[axis] * (local[axis] < 0 ? -1.0 : 1.0);
    patch.normal = sphere_first ? outward : -outward;
    patch.points[0] = {sphere.centre - outward * (sphere_first ? outside[axis] : sphere.radius), distance};
    patch.count = 1;
    patch.on_face = sphere_first;
    return true;
}

/// How far apart two boxes are along the directions that are square to an edge of each, at the most. The second is at
/// `offset` and turned by `turn`, in the first's axes.
double gap_across_edges(const dvec3& half, const dvec3& other_half, const dmat3& turn, const dvec3& offset) {
    double widest_squared = -infinity; // With its sign.
    for (int own = 0; own < 3; ++own) {
        const int next = (own + 1) % 3;
        const int last = (own + 2) % 3;
        for (int other = 0; other < 3; ++other) {
            const dvec3& edge = turn[other];
            const double squared_sine = edge[next] * edge[next] + edge[last] * edge[last];
            if (squared_sine < 1e-8) continue;
            const double reach = half[next] * std::abs(edge[last]) + half[last] * std::abs(edge[next]) +
                                 other_half[(other + 1) % 3] * std::abs(turn[(other + 2) % 3][own]) +
                                 other_half[(other + 2) % 3] * std::abs(turn[(other + 1) % 3][own]);
            const double gap = std::abs(offset[last] * edge[next] - offset[next] * edge[last]) - reach;
            widest_squared = std::max(widest_squared, gap * std::abs(gap) / squared_sine);
        }
    }
    return std::copysign(std::sqrt(std::abs(widest_squared)), widest_squared);
}

/// A box as another has it, in that one's axes.
struct GuestBox {
    dmat3 turn;
    dvec3 offset;
    dvec3 half;

    /// How far it is from each pair of the host's faces.
    dvec3 gaps_from(const dvec3& host_half) const {
        const dvec3 reach = glm::abs(turn[0]) * half.x + glm::abs(turn[1]) * half.y + glm::abs(turn[2]) * half.z;
        return glm::abs(offset) - host_half - reach;
    }

    /// The part of its nearest face that is over one of the host's.
    void face_over(const dvec3& host_half, int axis, double side, Polygon& face) const {
        const dvec3 facing(turn[0][axis], turn[1][axis], turn[2][axis]);
        const int own = greatest_of(glm::abs(facing));
        const dvec3 middle = offset + turn[own] * (facing[own] * side > 0 ? -half[own] : half[own]);
        const dvec3 u = turn[(own + 1) % 3] * half[(own + 1) % 3];
        const dvec3 v = turn[(own + 2) % 3] * half[(own + 2) % 3];
        for (const dvec3& corner : {u + v, v - u, -u - v, u - v}) face.add(middle + corner);
        const dvec3 reach = glm::abs(u) + glm::abs(v);
        for (const int along : {(axis + 1) % 3, (axis + 2) % 3}) {
            for (const double way : {1.0, -1.0}) {
                const dvec3 outward = dmat3(way)[along];
                if (way * middle[along] + reach[along] > host_half[along])
                    face.clip(outward * host_half[along], -outward);
            }
        }
    }
};

std::optional<bool> box_on_box(const Convex& a, const Convex& b, double margin, Patch& patch) {
    const std::optional<SquareBox> first = squared(a);
    const std::optional<SquareBox> second = squared(b);
    if (!first || !second) return std::nullopt;
    const GuestBox a_in_b{glm::transpose(second->axes) * first->axes, (a.centre - b.centre) * second->axes,
                          first->half};
    const dvec3 from_b = a_in_b.gaps_from(second->half);
    const double over_b = from_b[greatest_of(from_b)];
    if (over_b > margin) return false;
    const GuestBox b_in_a{glm::transpose(a_in_b.turn), (b.centre - a.centre) * first->axes, second->half};
    const dvec3 from_a = b_in_a.gaps_from(first->half);
    const double over_a = from_a[greatest_of(from_a)];
    if (over_a > margin) return false;
    const double across_edges = gap_across_edges(second->half, first->half, a_in_b.turn, a_in_b.offset);
    if (across_edges > margin) return false;

    const double lead = std::min(face_lead, 0.05 * std::min({first->half.x, first->half.y, first->half.z}));
    const bool onto_b = over_b >= over_a - lead;
    const dvec3& gaps = onto_b ? from_b : from_a;
    const int axis = greatest_of(gaps);
    const bool is_plain = std::max(gaps[(axis + 1) % 3], gaps[(axis + 2) % 3]) < std::min(gaps[axis], 0.0) - plain_lead;
    // Boxes that are deep in each other need only a good way out, and searching for the best takes ten times as long.
    const bool deep = across_edges < -deep_share * std::min(glm::length(first->half), glm::length(second->half)) &&
                      gaps[axis] < -2 * plain_lead;
    if (!deep && (!is_plain || across_edges > gaps[axis] + lead)) return std::nullopt;

    const GuestBox& guest = onto_b ? a_in_b : b_in_a;
    const SquareBox& host = onto_b ? *second : *first;
    const double side = guest.offset[axis] < 0 ? -1 : 1;
    Polygon face;
    guest.face_over(host.half, axis, side, face);
    std::array<Patch::Point, Polygon::capacity> points;
    std::size_t count = 0;
    for (dvec3 point : face) {
        const double distance = side * point[axis] - host.half[axis];
        if (onto_b) point[axis] = side * host.half[axis];
        if (distance <= margin) points[count++] = {(onto_b ? b.centre : a.centre) + host.axes * point, distance};
    }
    if (count == 0 && gaps[axis] < plainly_touching) return std::nullopt;
    patch.normal = host.axes[axis] * (onto_b ? side : -side);
    const dvec3 in_b = glm::abs(patch.normal * second->axes);
    patch.on_face = in_b[greatest_of(in_b)] > flush_cosine;
    patch.choose({points.data(), count});
    return count > 0;
}

} // namespace

std::optional<bool> collide_plainly(const Convex& a, const Convex& b, double margin, Patch& patch) {
    using Kind = Convex::Kind;
    if (a.kind == Kind::box && b.kind == Kind::box) return box_on_box(a, b, margin, patch);
    if (a.is_sphere() && b.kind == Kind::box) return sphere_on_box(a, b, true, margin, patch);
    if (a.kind == Kind::box && b.is_sphere()) return sphere_on_box(b, a, false, margin, patch);
    return std::nullopt;
}

} // namespace fold::collision
