#include "collision/narrow_phase.hpp"

#include "collision/bounds_tree.hpp"
#include "collision/box_contacts.hpp"
#include "collision/bullet.hpp"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

#include <algorithm>

namespace fold::collision {
namespace {

using Kind = Convex::Kind;

/// Edges of boxes and cylinders are rounded by this much. Resting contact is then a gap between cores, which is far
/// cheaper to measure than an overlap.
constexpr double edge_rounding = 0.01;
/// A face's normal is preferred to the nearest direction while the overlap along it is at most this much deeper.
constexpr double face_preference = 2e-3;
constexpr double touching = 1e-4;
/// For a small shape, rounding and the preference for a face are held to these shares of its inner radius.
constexpr double most_rounding_share = 0.2;
constexpr double most_preference_share = 0.05;
/// A face within about 11° of square to the normal is one that the other can be clipped against.
constexpr double square_face_cosine = 0.98;
/// A face's normal may replace the nearest direction if they are within about 45°.
constexpr double near_face_cosine = 0.7;
constexpr int most_cast_rounds = 64;
/// A patch of more points than this drops those that widen it by less than this share of its length.
constexpr std::size_t always_kept = 4;
constexpr double least_bulge_share = 0.01;
/// The sides of two cylinders that are within about 3° of parallel touch along a line.
constexpr double parallel_cosine = 0.9986;

/// A shape less its rounding, as Bullet's GJK and EPA see it.
class Core final : public btConvexInternalShape {
public:
    Core(const Convex& shape, const dvec3& origin, double rounding, double most_share = most_rounding_share)
        : core_(shape), radius_(shape.radius) {
        m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
        core_.centre -= origin;
        core_.radius = 0;
        if (rounding == 0 || (shape.kind != Kind::box && shape.kind != Kind::cylinder)) return;
        radius_ = std::min(rounding, most_share * shape.inner_radius());
        for (int axis = 0; axis < 3 && radius_ > 0; ++axis)
            core_.axes[axis] *= 1 - radius_ / glm::length(core_.axes[axis]);
    }

    double radius() const { return radius_; }
    /// How far the rounded shape extends from the origin along a unit direction.
    double reach(const dvec3& direction) const { return glm::dot(core_.support(direction), direction) + radius_; }

    btVector3 localGetSupportingVertexWithoutMargin(const btVector3& direction) const override {
        return to_bullet(core_.support(from_bullet(direction)));
    }
    void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3* directions, btVector3* points,
                                                           int count) const override {
        for (int index = 0; index < count; ++index)
            points[index] = localGetSupportingVertexWithoutMargin(directions[index]);
    }
    void calculateLocalInertia(btScalar, btVector3& inertia) const override { inertia.setZero(); }
    const char* getName() const override { return "Core"; }

private:
    Convex core_;
    double radius_;
};

double separation_along(const Convex& a, const Convex& b, const dvec3& normal) {
    return glm::dot(a.support(-normal) - b.support(normal), normal);
}

struct Flat {
    dvec3 normal;      ///< Outward.
    bool under = true; ///< The point is in front of no other face.
};

/// The flat face of a box or triangle that a point is furthest in front of.
std::optional<Flat> face_toward(const Convex& shape, const dvec3& point) {
    const dvec3 offset = point - shape.centre;
    const dmat3& axes = shape.axes;
    std::optional<Flat> best;
    double best_height = -infinity;
    int in_front = 0;
    const auto consider = [&](dvec3 normal, const dvec3& to_face) {
        const double length = glm::length(normal);
        if (length < 1e-150) return;
        normal /= glm::dot(normal, offset) < 0 ? -length : length;
        const double height = glm::dot(normal, offset) - std::abs(glm::dot(normal, to_face));
        in_front += height > 0 ? 1 : 0;
        if (!(height > best_height)) return;
        best = {normal};
        best_height = height;
    };
    if (shape.kind == Kind::triangle) consider(glm::cross(axes[1] - axes[0], axes[2] - axes[0]), dvec3(0));
    if (shape.kind == Kind::box)
        for (int axis = 0; axis < 3; ++axis)
            consider(glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]), axes[axis]);
    if (best) best->under = in_front < 2;
    return best;
}

bool find_distance(const Core& first, const Core& second, const dvec3& guess, btGjkEpaSolver2::sResults& found) {
    const btTransform& identity = btTransform::getIdentity();
    return btGjkEpaSolver2::Distance(&first, identity, &second, identity, to_bullet(guess), found) &&
           found.distance > 1e-9;
}

/// EPA never settles on a curved side, and where it stops depends on rounding, and so on the space's axes. The way out
/// of a cylinder is therefore the nearest direction between smaller cores, which are apart.
std::optional<Gap> measure_smaller_cores(const Convex& a, const Convex& b, double rounding, const dvec3& guess) {
    if (a.kind != Kind::cylinder && b.kind != Kind::cylinder) return std::nullopt;
    for (const double share : {0.3, 0.6, 0.9}) {
        const Core second(b, a.centre, infinity, share);
        btGjkEpaSolver2::sResults found{};
        if (!find_distance(Core(a, a.centre, infinity, share), second, guess, found)) continue;
        const dvec3 normal = from_bullet(found.normal);
        const double distance = -Core(a, a.centre, rounding).reach(-normal) - Core(b, a.centre, rounding).reach(normal);
        return Gap{normal, distance, a.centre + from_bullet(found.witnesses[1]) + normal * second.radius()};
    }
    return std::nullopt;
}

Gap measure(const Convex& a, const Convex& b, double rounding) {
    const dvec3 between = a.centre - b.centre;
    const dvec3 apart = glm::length(between) > 1e-12 ? glm::normalize(between) : dvec3(0, 1, 0);
    if (a.is_sphere() && b.is_sphere())
        return {apart, glm::length(between) - a.radius - b.radius, b.centre + apart * b.radius};
    const Core first(a, a.centre, rounding);
    const Core second(b, a.centre, rounding);
    const btTransform& identity = btTransform::getIdentity();
    btGjkEpaSolver2::sResults found{};
    const bool are_apart = find_distance(first, second, apart, found);
    if (const std::optional<Gap> gap = are_apart ? std::nullopt : measure_smaller_cores(a, b, rounding, apart))
        return *gap;
    const bool measured =
        are_apart || btGjkEpaSolver2::Penetration(&first, identity, &second, identity, to_bullet(apart), found, false);
    const dvec3 normal = from_bullet(found.normal);
    const dvec3 point = a.centre + from_bullet(found.witnesses[1]) + normal * second.radius();
    if (measured && std::abs(glm::dot(normal, normal) - 1) < 1e-6 && is_finite(point))
        return {normal, found.distance - first.radius() - second.radius(), point};
    // The cores just touch, or their difference is flat.
    const dvec3 guess = face_toward(b, a.centre).value_or(Flat{apart}).normal;
    const double distance = separation_along(a, b, guess);
    return {guess, distance, a.support(-guess) - guess * distance};
}

/// Clips the features that face each other along `normal`, one of which must be a face that is nearly square to it.
/// Returns whether the shapes face each other anywhere within the margin, and sets their `least` distance, both before
/// the cuts.
bool clip_faces(const Convex& a, const Convex& b, const dvec3& normal, double margin, Cuts cuts, Patch& patch,
                double& least) {
    Polygon face_a;
    Polygon face_b;
    a.face(-normal, face_a);
    b.face(normal, face_b);
    const dvec3 normal_a = face_a.normal();
    const dvec3 normal_b = face_b.normal();
    const double cosine_a = -glm::dot(normal_a, normal);
    const double cosine_b = glm::dot(normal_b, normal);
    if (std::max(cosine_a, cosine_b) < square_face_cosine) return false;
    const bool onto_b = cosine_b >= cosine_a - 1e-6;
    const Polygon& reference = onto_b ? face_b : face_a;
    Polygon& incident = onto_b ? face_a : face_b;
    const dvec3 outward = onto_b ? normal : -normal;
    for (std::size_t index = 0; index < reference.size() && !incident.empty(); ++index) {
        const dvec3 edge = reference[index + 1 == reference.size() ? 0 : index + 1] - reference[index];
        incident.clip(reference[index], glm::cross(outward, edge));
    }
    const dvec3 gradient = onto_b ? normal_b / cosine_b : normal_a / cosine_a;
    least = infinity;
    for (const dvec3& point : incident) least = std::min(least, glm::dot(point - reference[0], gradient));
    if (least > margin) return false;
    for (const Opening* cut : cuts) incident.clip(cut->centre() - cut->normal() * touching, cut->normal());
    std::array<Patch::Point, Polygon::capacity> points;
    std::size_t count = 0;
    for (const dvec3& point : incident) {
        const double distance = glm::dot(point - reference[0], gradient);
        if (distance <= margin) points[count++] = {onto_b ? point - normal * distance : point, distance};
    }
    patch.normal = normal;
    patch.on_face = cosine_b > flush_cosine;
    patch.choose({points.data(), count});
    const double deepest_in_front = count > 0 ? std::min(patch.deepest().distance, 0.0) : 0;
    patch.buried = !cuts.empty() && least < deepest_in_front - face_preference;
    return true;
}

/// The same for two cylinders that lie side by side.
bool clip_sides(const Convex& a, const Convex& b, const dvec3& normal, double margin, Cuts cuts, Patch& patch) {
    if (a.kind != Kind::cylinder || b.kind != Kind::cylinder) return false;
    Polygon side_a;
    Polygon side_b;
    a.face(-normal, side_a);
    b.face(normal, side_b);
    if (side_a.size() != 2 || side_b.size() != 2) return false;
    const dvec3 along = glm::normalize(side_b[1] - side_b[0]);
    const bool parallel = std::abs(glm::dot(glm::normalize(side_a[1] - side_a[0]), along)) > parallel_cosine;
    if (!parallel || std::abs(glm::dot(along, normal)) > 1 - square_face_cosine) return false;
    side_a.clip(side_b[0], along);
    side_a.clip(side_b[1], -along);
    for (const Opening* cut : cuts) side_a.clip(cut->centre() - cut->normal() * touching, cut->normal());
    std::vector<Patch::Point> points;
    for (const dvec3& point : side_a) {
        const dvec3 on_b = side_b[0] + along * glm::dot(point - side_b[0], along);
        if (const double distance = glm::dot(point - on_b, normal); distance <= margin)
            points.push_back({on_b, distance});
    }
    patch = {normal};
    patch.choose(points);
    return patch.count > 0;
}

} // namespace

void Patch::choose(std::span<const Point> candidates) {
    count = 0;
    if (candidates.empty()) return;
    const auto best = [&](const auto& score) {
        return &*std::max_element(candidates.begin(), candidates.end(),
                                  [&](const Point& a, const Point& b) { return score(a) < score(b); });
    };
    const Point* first = best([](const Point& point) { return -point.distance; });
    points[count++] = *first;
    if (candidates.size() <= always_kept) {
        for (const Point& point : candidates)
            if (&point != first) points[count++] = point;
        return;
    }
    const Point* second = best([&](const Point& point) { return glm::distance(point.position, first->position); });
    const double least_bulge = least_bulge_share * glm::distance(first->position, second->position);
    if (least_bulge == 0) return;
    points[count++] = *second;
    // The points are a convex outline, which grows by whichever candidate lies furthest outside it.
    while (count < capacity) {
        double furthest = least_bulge;
        const Point* chosen = nullptr;
        std::size_t after = 0;
        for (std::size_t edge = 0; edge < count; ++edge) {
            const dvec3& start = points[edge].position;
            const dvec3 outward = glm::normalize(glm::cross(points[(edge + 1) % count].position - start, normal));
            for (const Point& point : candidates) {
                const double bulge = glm::dot(point.position - start, outward);
                if (!(bulge > furthest)) continue;
                furthest = bulge;
                chosen = &point;
                after = edge;
            }
        }
        if (chosen == nullptr) return;
        std::copy_backward(points.data() + after + 1, points.data() + count, points.data() + count + 1);
        points[after + 1] = *chosen;
        ++count;
    }
}

bool collide(const Convex& a, const Convex& b, double margin, Cuts cuts, Patch& patch) {
    if (const std::optional<bool> plainly = cuts.empty() ? collide_plainly(a, b, margin, patch) : std::nullopt)
        return *plainly;
    const double size = a.inner_radius();
    const double preference = std::min(face_preference, most_preference_share * size);
    double least = 0;
    // Most contacts are a shape resting on a flat face, which needs no search.
    const std::optional<Flat> flat = face_toward(b, a.centre);
    const double over_flat = flat ? separation_along(a, b, flat->normal) : -infinity;
    if (over_flat > margin) return false;
    const bool barely_sunk = over_flat > -std::min(2 * edge_rounding, most_rounding_share * size);
    if (barely_sunk && flat->under && clip_faces(a, b, flat->normal, margin, cuts, patch, least) &&
        least <= over_flat + preference)
        return patch.count > 0;

    Gap gap = measure(a, b, edge_rounding);
    if (gap.distance > margin) return false;
    Polygon face;
    b.face(gap.normal, face);
    const dvec3 face_normal = face.normal();
    if (glm::dot(face_normal, gap.normal) > near_face_cosine &&
        separation_along(a, b, face_normal) >= gap.distance - preference)
        gap.normal = face_normal;
    if (clip_faces(a, b, gap.normal, margin, cuts, patch, least) && least <= gap.distance + preference)
        return patch.count > 0;
    if (clip_sides(a, b, gap.normal, margin, cuts, patch)) return true;

    if (gap.distance > touching && !(a.is_sphere() && b.is_sphere())) return false;
    for (const Opening* cut : cuts) {
        patch.buried = gap.distance < -face_preference;
        if (cut->height_of(gap.point) < -touching) return false;
    }
    patch = {gap.normal, {{{gap.point, gap.distance}}}, 1, glm::dot(face_normal, gap.normal) > flush_cosine};
    return true;
}

std::optional<Impact> cast(Convex a, const dvec3& step, double begin, double end, const Convex& b) {
    constexpr double close_enough = 1e-6;
    const dvec3 start = a.centre;
    const double least_approach = 1e-6 * glm::length(step);
    double t = begin;
    for (int round = 0; round < most_cast_rounds && t <= end; ++round) {
        a.centre = start + t * step;
        const Gap gap = measure(a, b, 0);
        const double approach = -glm::dot(step, gap.normal);
        if (approach <= least_approach) break;
        if (gap.distance < 2 * close_enough) return Impact{t, gap};
        t += (gap.distance - close_enough) / approach;
    }
    return std::nullopt;
}

} // namespace fold::collision
