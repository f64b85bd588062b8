#include "navigation/plan_geometry.hpp"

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

} // namespace fold::navigation
