#include "collision/footing.hpp"

#include <algorithm>

namespace fold::collision {
namespace {

/// Heights nearer than this share of the sole's radius are equal.
constexpr double same_height_share = 1e-5;

/// The search on one side of an opening.
class SoleProbe {
public:
    SoleProbe(const Sole& sole, Cuts cuts)
        : sole_(sole), cuts_(cuts), middle_(sole.waist.position - sole.up * sole.below_waist) {}

    std::optional<Footing> run(const CollisionWorld& world, const QueryFilter& filter) {
        Bounds bounds;
        bounds.add(sole_.waist.position);
        bounds.add(middle_ - sole_.up * sole_.drop);
        const SweptBox near = SweptBox::still(grown(bounds, sole_.radius));
        std::vector<Piece> pieces;
        gather_pieces(world, sole_.waist.space, near, filter, pieces);
        cut_pieces(world, sole_.waist.space, cuts_, near, filter.traveller, pieces);
        for (const Piece& piece : pieces) {
            if (piece.shape.kind == Convex::Kind::triangle)
                try_face(piece, sole_.up);
            else if (piece.shape.kind == Convex::Kind::box)
                try_box(piece);
            else
                try_curved(piece);
        }
        return best_;
    }

private:
    dvec3 flattened(const dvec3& offset) const { return offset - sole_.up * glm::dot(offset, sole_.up); }

    void try_box(const Piece& piece) {
        const dmat3& axes = piece.shape.axes;
        for (int axis = 0; axis < 3; ++axis) {
            const dvec3 normal = glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
            const double upward = glm::dot(normal, sole_.up);
            if (std::abs(upward) >= sole_.least_upward * glm::length(normal))
                try_face(piece, glm::normalize(upward < 0 ? -normal : normal));
        }
    }

    void try_face(const Piece& piece, const dvec3& toward) {
        Polygon face;
        piece.shape.face(toward, face);
        const dvec3 normal = face.normal();
        if (glm::dot(normal, sole_.up) < sole_.least_upward) return;
        for (const Opening* cut : cuts_)
            if (cut != piece.rim_of) face.clip(cut->centre(), cut->normal());
        if (piece.cut != nullptr) face.clip(piece.cut->centre(), piece.cut->normal());
        if (face.size() >= 3) offer(piece, nearest_from_above(face, normal), normal);
    }

    /// The point of a face that is nearest to the sole's middle, as seen from above.
    dvec3 nearest_from_above(const Polygon& face, const dvec3& normal) const {
        bool under_middle = true;
        dvec3 nearest = face[0];
        for (std::size_t index = 0; index < face.size(); ++index) {
            const dvec3 edge = face[(index + 1) % face.size()] - face[index];
            const dvec3 flat_edge = flattened(edge);
            const dvec3 offset = flattened(middle_ - face[index]);
            under_middle = under_middle && glm::dot(glm::cross(flat_edge, offset), sole_.up) >= 0;
            const double squared = glm::dot(flat_edge, flat_edge);
            const double along = squared > 0 ? std::clamp(glm::dot(offset, flat_edge) / squared, 0.0, 1.0) : 0;
            const dvec3 point = face[index] + edge * along;
            if (glm::length(flattened(point - middle_)) < glm::length(flattened(nearest - middle_))) nearest = point;
        }
        return under_middle ? middle_ + sole_.up * height_of_plane(face[0], normal) : nearest;
    }

    void try_curved(const Piece& piece) {
        const auto hit = intersect(piece.shape, sole_.waist.position, -sole_.up);
        if (hit && hit->t >= 0 && offer_unhidden(piece, sole_.waist.position - sole_.up * hit->t, hit->normal)) return;
        const dvec3 across = glm::normalize(glm::cross(sole_.up, dmat3(1)[std::abs(sole_.up.x) < 0.7 ? 0 : 1]));
        const double half_thickness = same_height_share * sole_.radius;
        const Convex disc{
            Convex::Kind::cylinder, middle_ + sole_.up * (sole_.rise + 2 * half_thickness),
            dmat3(across * sole_.radius, sole_.up * half_thickness, glm::cross(across, sole_.up) * sole_.radius)};
        const auto impact = cast(disc, -sole_.up, 0, sole_.rise + sole_.drop + 2 * half_thickness, piece.shape);
        if (impact && impact->t > 0) offer_unhidden(piece, impact->gap.point, impact->gap.normal);
    }

    bool offer_unhidden(const Piece& piece, const dvec3& point, const dvec3& normal) {
        const auto hides = [&](const Opening* cut) { return cut != nullptr && cut->height_of(point) < 0; };
        if (glm::dot(normal, sole_.up) < sole_.least_upward || hides(piece.cut) || std::ranges::any_of(cuts_, hides))
            return false;
        offer(piece, point, normal);
        return true;
    }

    double height_of_plane(const dvec3& point, const dvec3& normal) const {
        return glm::dot(point - middle_, normal) / glm::dot(sole_.up, normal);
    }

    void offer(const Piece& piece, const dvec3& point, const dvec3& normal) {
        const double tolerance = same_height_share * sole_.radius;
        const double aside = glm::length(flattened(point - middle_));
        const double own_height = glm::dot(point - middle_, sole_.up);
        if (aside > sole_.radius + 10 * tolerance) return;
        // A slope that runs on under the middle bears it there. A bevel's plane must not lift it above the bevel.
        const double height = std::min(own_height, height_of_plane(point, normal));
        const double highest = aside < tolerance ? sole_.below_waist : sole_.rise + tolerance;
        if (height > highest || own_height > sole_.below_waist || height < -sole_.drop) return;
        const bool level_with_best = best_ && std::abs(height - best_->height) <= tolerance;
        if (best_ && (level_with_best ? aside >= best_aside_ : height < best_->height)) return;
        best_ = {height, piece.object, piece.part, nullptr, point};
        best_aside_ = aside;
    }

    const Sole& sole_;
    Cuts cuts_;
    dvec3 middle_;
    std::optional<Footing> best_;
    double best_aside_ = 0;
};

} // namespace

std::optional<Footing> find_footing(const CollisionWorld& world, const Sole& sole, Cuts straddled,
                                    const QueryFilter& filter) {
    std::optional<Footing> best = SoleProbe(sole, straddled).run(world, filter);
    for (const Opening* entry : straddled) {
        const Opening* exit = &world.topology()[entry->partner];
        const double scale = entry->scale;
        const Sole beyond{{transform_point(entry->exit_from_entry, sole.waist.position), exit->space},
                          transform_vector(entry->exit_from_entry, sole.up) / scale,
                          sole.below_waist * scale,
                          sole.radius * scale,
                          sole.rise * scale,
                          sole.drop * scale,
                          sole.least_upward};
        std::optional<Footing> found = SoleProbe(beyond, {&exit, 1}).run(world, filter);
        if (!found) continue;
        found->height /= scale;
        found->through = entry;
        if (!best || found->height > best->height + same_height_share * sole.radius) best = found;
    }
    return best;
}

} // namespace fold::collision
