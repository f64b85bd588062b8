// Every question is asked of a point just in front of a polygon or just behind it, so that a polygon which lies in a
// solid's side is no special case: it is inside on one of its sides, and outside on the other.
#include "assets/brush/carving.hpp"

#include "core/geometry.hpp"

#include <algorithm>

namespace fold::csg {
namespace {

enum class Beside { front, behind, either };

/// What is left of one polygon, as solids are taken out of it.
class Remainder {
public:
    Remainder(Winding corners, const dvec3& normal) : normal_(normal), bounds_(grown(bounds_round(corners), on_plane)) {
        parts_.push_back(std::move(corners));
    }

    std::vector<Winding> take() { return std::move(parts_); }
    bool empty() const { return parts_.empty(); }

    /// Keeps the part that has the solid just behind it.
    void keep_inside(const Polytope& solid) {
        std::vector<Winding> outside;
        for (Winding& part : parts_) part = inside_of(part, solid, Beside::behind, outside);
        std::erase_if(parts_, [](const Winding& part) { return part.empty(); });
    }

    /// Drops the part that has the solid on that side of it.
    void remove(const Polytope& solid, Beside side) {
        if (!overlaps(bounds_, solid.bounds)) return;
        std::vector<Winding> kept;
        for (Winding& part : parts_) {
            const std::size_t before = kept.size();
            if (!inside_of(part, solid, side, kept).empty()) continue;
            // The solid's planes cross it, but the solid does not, so it stays in one piece.
            kept.resize(before);
            kept.push_back(std::move(part));
        }
        parts_ = std::move(kept);
    }

    void remove(const PlacedBrush& brush, Beside side) {
        if (empty() || !overlaps(bounds_, brush.bounds)) return;
        for (const Polytope& piece : brush.pieces) remove(piece, side);
    }

private:
    Winding inside_of(const Winding& part, const Polytope& solid, Beside side, std::vector<Winding>& outside) const {
        if (!overlaps(grown(bounds_round(part), on_plane), solid.bounds)) return {};
        Winding rest = part;
        for (const Facet& facet : solid.facets) {
            Halves halves = halves_of(rest, facet.plane);
            if (halves.front.empty() && halves.back.empty()) {
                const Beside solid_side = glm::dot(facet.plane.normal, normal_) > 0 ? Beside::behind : Beside::front;
                if (side == solid_side || side == Beside::either) continue;
            }
            if (halves.back.empty()) return {};
            if (!halves.front.empty()) outside.push_back(std::move(halves.front));
            rest = std::move(halves.back);
        }
        return rest;
    }

    dvec3 normal_;
    Bounds bounds_;
    std::vector<Winding> parts_;
};

class Carver {
public:
    Carver(const PlacedBrush& solid, const Surroundings& around) : solid_(solid), around_(around) {
        if (around.within) within_ = box_of(*around.within);
    }

    std::vector<Scrap> run() {
        for (const Polytope& piece : solid_.pieces) {
            if (within_ && !overlaps(within_->bounds, piece.bounds)) continue;
            for (const Facet& facet : piece.facets) own_face(piece, facet);
            for (const PlacedBrush* cutter : around_.cutters)
                for (const Polytope& hole : cutter->pieces)
                    if (overlaps(grown(hole.bounds, on_plane), piece.bounds))
                        for (const Facet& facet : hole.facets) cut_face(piece, *cutter, hole, facet);
        }
        return std::move(scraps_);
    }

private:
    /// Where a cutter only touches the face, `cut_face` gives it back.
    void own_face(const Polytope& piece, const Facet& facet) {
        Remainder rest(facet.corners, facet.plane.normal);
        if (within_) rest.keep_inside(*within_);
        for (const Polytope& other : solid_.pieces)
            if (&other != &piece) rest.remove(other, Beside::front);
        for (const PlacedBrush* cutter : around_.cutters) rest.remove(*cutter, Beside::either);
        for (const Cover& cover : around_.covers)
            rest.remove(*cover.solid, cover.wins ? Beside::either : Beside::front);
        add(rest, facet.plane.normal, solid_, facet);
    }

    void cut_face(const Polytope& piece, const PlacedBrush& cutter, const Polytope& hole, const Facet& facet) {
        const dvec3 normal = -facet.plane.normal;
        Remainder rest({facet.corners.rbegin(), facet.corners.rend()}, normal);
        rest.keep_inside(piece);
        if (within_) rest.keep_inside(*within_);
        if (rest.empty()) return;
        bool is_earlier = true;
        for (const PlacedBrush* other : around_.cutters) {
            for (const Polytope& other_hole : other->pieces) {
                is_earlier = is_earlier && &other_hole != &hole;
                if (&other_hole != &hole) rest.remove(other_hole, is_earlier ? Beside::either : Beside::behind);
            }
        }
        for (const Cover& cover : around_.covers)
            if (cover.wins) rest.remove(*cover.solid, Beside::behind);

        const auto own = std::ranges::find_if(piece.facets, [&](const Facet& each) {
            const auto lies_in = [&](const dvec3& corner) {
                return std::abs(each.plane.height_of(corner)) <= on_plane;
            };
            return glm::dot(each.plane.normal, normal) > 0 && std::ranges::all_of(facet.corners, lies_in);
        });
        if (own != piece.facets.end())
            add(rest, normal, solid_, *own);
        else
            add(rest, normal, cutter, facet);
    }

    void add(Remainder& rest, const dvec3& normal, const PlacedBrush& source, const Facet& facet) {
        for (Winding& corners : rest.take()) scraps_.push_back({std::move(corners), normal, &source, &facet});
    }

    const PlacedBrush& solid_;
    const Surroundings& around_;
    std::optional<Polytope> within_;
    std::vector<Scrap> scraps_;
};

} // namespace

PlacedBrush::PlacedBrush(Brush placed, const dmat4& its_siblings_from_object, const dmat4& its_texture_from_object)
    : brush(std::move(placed)), siblings_from_object(its_siblings_from_object),
      texture_from_object(its_texture_from_object), pieces(pieces_of(brush)) {
    for (Polytope& piece : pieces) {
        piece = mapped(std::move(piece), siblings_from_object);
        bounds.add(piece.bounds);
    }
}

std::vector<Scrap> carve(const PlacedBrush& solid, const Surroundings& around) {
    return Carver(solid, around).run();
}

} // namespace fold::csg
