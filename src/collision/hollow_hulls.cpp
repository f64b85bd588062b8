// Splitting a model into convex pieces. A solid is convex when all of it lies behind each of its faces, so the piece
// that most fails that test is cut along the plane of the face at fault.
#include "collision/convex.hpp"

#include <algorithm>

namespace fold::collision {
namespace {

/// Of the model's diagonal: a shallower dent is not worth a piece, and a point nearer to a plane is in it.
constexpr double least_dent_share = 5e-3;
constexpr double in_plane_share = 1e-6;
constexpr std::size_t most_faces_tried = 256;

using Facet = std::array<dvec3, 3>;

struct Lump {
    std::vector<Facet> facets;
    double dent = 0; ///< How far the lump reaches in front of the plane below.
    dvec3 on_plane{0};
    dvec3 normal{0};
};

dvec3 area_of(const Facet& facet) {
    return glm::cross(facet[1] - facet[0], facet[2] - facet[0]);
}

Lump measured(std::vector<Facet> facets) {
    Lump lump{std::move(facets)};
    const std::size_t stride = 1 + lump.facets.size() / most_faces_tried;
    for (std::size_t index = 0; index < lump.facets.size(); index += stride) {
        const Facet& tried = lump.facets[index];
        const dvec3 normal = glm::normalize(area_of(tried));
        double dent = 0;
        for (const Facet& facet : lump.facets)
            for (const dvec3& corner : facet) dent = std::max(dent, glm::dot(corner - tried[0], normal));
        if (dent <= lump.dent) continue;
        lump.dent = dent;
        lump.on_plane = tried[0];
        lump.normal = normal;
    }
    return lump;
}

/// The facets on the side of a plane that `side` points to. One in the plane goes with the solid behind it.
std::vector<Facet> facets_toward(const Lump& lump, const dvec3& side, double tolerance) {
    std::vector<Facet> kept;
    for (const Facet& facet : lump.facets) {
        const auto height = [&](const dvec3& corner) { return glm::dot(corner - lump.on_plane, side); };
        const auto [low, high] = std::minmax({height(facet[0]), height(facet[1]), height(facet[2])});
        if (high <= tolerance) {
            if (low >= -tolerance && glm::dot(area_of(facet), side) < 0) kept.push_back(facet);
            continue;
        }
        Polygon part;
        for (const dvec3& corner : facet) part.add(corner);
        if (low < -tolerance) part.clip(lump.on_plane, side);
        for (std::size_t corner = 2; corner < part.size(); ++corner) {
            const Facet piece{part[0], part[corner - 1], part[corner]};
            if (glm::length(area_of(piece)) > tolerance * tolerance) kept.push_back(piece);
        }
    }
    return kept;
}

} // namespace

std::vector<Hull> make_hulls(std::vector<std::array<dvec3, 3>> triangles, std::size_t most) {
    std::erase_if(triangles, [](const Facet& facet) { return !(glm::length(area_of(facet)) > 0); });
    if (triangles.empty()) return {};
    Bounds bounds;
    for (const Facet& facet : triangles)
        for (const dvec3& corner : facet) bounds.add(corner);
    const double diagonal = glm::length(bounds.size());

    std::vector<Lump> lumps;
    lumps.push_back(measured(std::move(triangles)));
    while (lumps.size() < most) {
        Lump& worst = *std::ranges::max_element(lumps, {}, &Lump::dent);
        if (worst.dent < least_dent_share * diagonal) break;
        std::vector<Facet> behind = facets_toward(worst, -worst.normal, in_plane_share * diagonal);
        std::vector<Facet> in_front = facets_toward(worst, worst.normal, in_plane_share * diagonal);
        worst = measured(std::move(in_front));
        lumps.push_back(measured(std::move(behind)));
    }

    std::vector<Hull> hulls;
    for (const Lump& lump : lumps) {
        std::vector<dvec3> points;
        for (const Facet& facet : lump.facets) points.insert(points.end(), facet.begin(), facet.end());
        if (points.empty()) continue;
        if (Hull hull = make_hull(points); hull.volume > 0) hulls.push_back(std::move(hull));
    }
    return hulls;
}

} // namespace fold::collision
