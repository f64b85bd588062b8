#include "navigation/plan_geometry.hpp"

#include "collision/convex.hpp"

namespace fold::navigation {

Bounds bounds_inside(const Triangle& triangle, const Bounds& box) {
    // Each of the six faces adds at most one corner.
    std::array<dvec3, 9> corners{triangle[0], triangle[1], triangle[2]};
    std::size_t count = 3;
    for (int face = 0; face < 6; ++face) {
        const int axis = face % 3;
        const auto depth = [&](const dvec3& point) {
            return face < 3 ? point[axis] - box.low[axis] : box.high[axis] - point[axis];
        };
        const auto before = corners;
        const std::size_t count_before = count;
        count = 0;
        for (std::size_t index = 0; index < count_before; ++index) {
            const dvec3& from = before[index];
            const dvec3& to = before[(index + 1) % count_before];
            if (depth(from) >= 0 && count < corners.size()) corners[count++] = from;
            if ((depth(from) >= 0) != (depth(to) >= 0) && count < corners.size())
                corners[count++] = glm::mix(from, to, depth(from) / (depth(from) - depth(to)));
        }
    }
    Bounds bounds;
    for (std::size_t index = 0; index < count; ++index) bounds.add(corners[index]);
    return bounds;
}

std::optional<double> first_hit(std::span<const Triangle> triangles, const dvec3& from, const dvec3& line) {
    std::optional<double> first;
    for (const Triangle& triangle : triangles) {
        const auto hit =
            collision::intersect(collision::Convex::triangle(triangle[0], triangle[1], triangle[2]), from, line);
        if (hit && hit->t >= 0 && hit->t <= first.value_or(1)) first = hit->t;
    }
    return first;
}

std::vector<ObjectId> solids_round(std::span<const Triangle> triangles, const dvec3& point) {
    // Off any edge that round numbers would put it on, where it would count twice.
    const dvec2 spot = plan(point) + dvec2(1.37e-4, 0.61e-4);
    std::vector<ObjectId> solids;
    // How many more times a line from the point leaves the object than enters it. A lone sheet has it only one way.
    int upward = 0;
    int downward = 0;
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        const Triangle& triangle = triangles[index];
        const auto side = [&](int edge) {
            return glm::dot(spot - plan(triangle[edge]), left_of(plan(triangle[(edge + 1) % 3] - triangle[edge])));
        };
        const dvec3 weights(side(1), side(2), side(0));
        const bool faces_up = glm::all(glm::greaterThan(weights, dvec3(0)));
        if (faces_up || glm::all(glm::lessThan(weights, dvec3(0)))) {
            const double height = glm::dot(weights, dvec3(triangle[0].y, triangle[1].y, triangle[2].y)) /
                                  (weights.x + weights.y + weights.z);
            if (height > point.y)
                upward += faces_up ? 1 : -1;
            else
                downward += faces_up ? -1 : 1;
        }
        if (index + 1 < triangles.size() && triangles[index + 1].object == triangle.object) continue;
        if (upward > 0 && downward > 0) solids.push_back(triangle.object);
        upward = downward = 0;
    }
    return solids;
}

} // namespace fold::navigation
