#include "collision/straddle.hpp"
#include "topology/limits.hpp"

#include <algorithm>
#include <numbers>

namespace fold::collision {
namespace {

constexpr int ellipse_sides = 24;
/// About 2°.
constexpr double same_surface_cosine = 0.9995;
constexpr double same_level_distance = 3e-3;

dvec2 across(const Opening& opening, const dvec3& point) {
    const dvec3 offset = point - opening.centre();
    return {glm::dot(offset, dvec3(opening.space_from_opening[0])),
            glm::dot(offset, dvec3(opening.space_from_opening[1]))};
}

/// Appends what is left of a flush face outside the outline, as triangles.
void add_rim(const Opening& opening, const Piece& piece, Polygon face, const SweptBox& near, std::vector<Piece>& rim) {
    const int sides = opening.shape == OpeningShape::ellipse ? ellipse_sides : 4;
    // The hole lies within the ellipse, so that no centre passes the wall without entering the opening.
    const double inset = opening.shape == OpeningShape::ellipse ? std::cos(std::numbers::pi / sides) : 1;
    for (int side = 0; side < sides && face.size() >= 3; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        const dvec2 unit(std::cos(angle), std::sin(angle));
        const dvec3 on_outline =
            transform_point(opening.space_from_opening, dvec3(unit * opening.half_size * inset, 0));
        const dvec3 outward = transform_vector(opening.space_from_opening, dvec3(unit / opening.half_size, 0));
        Polygon outside = face;
        outside.clip(on_outline, outward);
        face.clip(on_outline, -outward);
        for (std::size_t corner = 2; corner < outside.size(); ++corner) {
            const dvec3 area = glm::cross(outside[corner - 1] - outside[0], outside[corner] - outside[0]);
            Piece part = piece;
            part.rim_of = &opening;
            part.shape = Convex::triangle(outside[0], outside[corner - 1], outside[corner]);
            if (glm::length(area) > 1e-9 && near.touches(part.shape.bounds())) rim.push_back(part);
        }
    }
}

/// With `straddled` everything behind the plane goes. Without it, only what lies wholly in the plane is changed.
void cut_by(const Opening& opening, bool straddled, const SweptBox& near, std::vector<Piece>& pieces) {
    const dvec3 normal = opening.normal();
    std::vector<Piece> rim;
    std::erase_if(pieces, [&](const Piece& piece) {
        if (!piece.from_collider && !straddled) return false;
        if (opening.height_of(piece.shape.support(normal)) > flush_distance) return false;
        if (!straddled && opening.height_of(piece.shape.support(-normal)) < -flush_distance) return false;
        Polygon face;
        piece.shape.face(normal, face);
        if (face.size() < 3 || !opening.in_plane(face[0], face.normal())) return straddled;
        add_rim(opening, piece, face, near, rim);
        return true;
    });
    pieces.insert(pieces.end(), rim.begin(), rim.end());
}

/// The faces of a box or a triangle that are in front of the cuts, as triangles.
std::vector<Convex> faces_in_front(const Convex& shape, Cuts cuts) {
    std::vector<Convex> triangles;
    const int faces = shape.kind == Convex::Kind::box ? 6 : 1;
    for (int index = 0; index < faces; ++index) {
        const dvec3 normal = glm::cross(shape.axes[(index + 1) % 3], shape.axes[(index + 2) % 3]);
        Polygon face;
        shape.face(index < 3 ? normal : -normal, face);
        for (const Opening* cut : cuts) face.clip(cut->centre(), cut->normal());
        for (std::size_t corner = 2; corner < face.size(); ++corner)
            if (glm::length(glm::cross(face[corner - 1] - face[0], face[corner] - face[0])) > 1e-9)
                triangles.push_back(Convex::triangle(face[0], face[corner - 1], face[corner]));
    }
    return triangles;
}

bool same_surface(const Touch& a, const Touch& b) {
    return a.object == b.object && a.part == b.part && glm::dot(a.patch.normal, b.patch.normal) > same_surface_cosine;
}

void merge_into(Patch& patch, const Patch& more) {
    std::array<Patch::Point, 2 * Patch::capacity> points;
    auto* end = std::copy_n(patch.points.data(), patch.count, points.data());
    end = std::copy_n(more.points.data(), more.count, end);
    if (more.on_face) {
        patch.normal = more.normal;
        patch.on_face = true;
    }
    patch.choose({points.data(), end});
}

/// Whether a touch is with an edge that lies in the surface of a touched face, as the seams of a floor do.
bool is_seam(const Touch& edge, const Touch& face) {
    const dvec3 offset = edge.patch.deepest().position - face.patch.deepest().position;
    return !edge.patch.on_face && face.patch.on_face && glm::dot(edge.patch.normal, face.patch.normal) > 0 &&
           std::abs(glm::dot(offset, face.patch.normal)) <= flush_distance;
}

} // namespace

void find_straddled(const CollisionWorld& world, const Place& centre, std::span<const Convex> shapes, double margin,
                    ObjectId last, std::vector<const Opening*>& straddled, Traveller traveller) {
    const std::size_t first = straddled.size();
    const Topology& topology = world.topology();
    if (topology.openings_in(centre.space).empty()) return;
    Bounds bounds{centre.position, centre.position};
    for (const Convex& shape : shapes) bounds.add(shape.bounds());
    // A tilted plane that is within the margin of a corner may be under the centre some way outside the bounds.
    const dvec3 reach_all_round(glm::length(glm::max(bounds.high - centre.position, centre.position - bounds.low)));
    for (const OpeningIndex index : openings_near(world, centre.space, {centre.position, reach_all_round + margin})) {
        const Opening& opening = topology[index];
        const bool was = opening.portal == last;
        const double height = opening.height_of(centre.position);
        const bool coming_out = was && topology.exit_of(index).admits(traveller);
        if (height < -1e-9 || !(opening.admits(traveller) || coming_out)) continue;
        dvec3 lowest = centre.position;
        for (const Convex& shape : shapes) {
            const dvec3 point = shape.support(-opening.normal());
            if (opening.height_of(point) < opening.height_of(lowest)) lowest = point;
        }
        const double reach = height - opening.height_of(lowest);
        if (height - reach > margin) continue;
        // Either it is over the hole, or it leans in from the side.
        const dvec3 piercing = reach > height ? glm::mix(centre.position, lowest, height / reach) : lowest;
        if (!opening.outline_holds(across(opening, centre.position)) &&
            !opening.outline_holds(across(opening, piercing)))
            continue;
        straddled.push_back(&opening);
        if (was) std::swap(straddled[first], straddled.back());
    }
    // A centre exactly in a two-sided door is in front of both halves, which would leave nothing of the shape.
    if (straddled.size() < first + 2) return;
    const Opening& kept = *straddled[first];
    const auto behind_kept = [&](const Opening* other) {
        return glm::dot(other->normal(), kept.normal()) < 0 && kept.in_plane(other->centre(), other->normal());
    };
    straddled.erase(
        std::remove_if(straddled.begin() + static_cast<std::ptrdiff_t>(first), straddled.end(), behind_kept),
        straddled.end());
}

void cut_pieces(const CollisionWorld& world, SpaceId space, Cuts cuts, const SweptBox& near, Traveller traveller,
                std::vector<Piece>& pieces) {
    for (const Opening* cut : cuts) cut_by(*cut, true, near, pieces);
    const auto is_sheet = [](const Piece& piece) { return piece.shape.inner_radius() <= 2 * flush_distance; };
    if (std::ranges::none_of(pieces, is_sheet)) return;
    for (const OpeningIndex index : openings_near(world, space, near)) {
        const Opening& opening = world.topology()[index];
        if (opening.admits(traveller) && std::find(cuts.begin(), cuts.end(), &opening) == cuts.end())
            cut_by(opening, false, near, pieces);
    }
}

void find_touches(const Convex& shape, std::span<const Piece> pieces, double margin, Cuts cuts,
                  std::vector<Touch>& touches) {
    const std::size_t first = touches.size();
    const auto add = [&](const Touch& touch) {
        const auto same = std::find_if(touches.begin() + static_cast<std::ptrdiff_t>(first), touches.end(),
                                       [&](const Touch& other) { return same_surface(touch, other); });
        if (same == touches.end()) return touches.push_back(touch);
        merge_into(same->patch, touch.patch);
    };
    std::vector<const Opening*> own_cuts;
    for (const Piece& piece : pieces) {
        own_cuts.assign(cuts.begin(), cuts.end());
        if (piece.cut != nullptr) own_cuts.push_back(piece.cut);
        std::erase_if(own_cuts, [&](const Opening* cut) {
            return cut == piece.rim_of || (cut != piece.cut && wholly_in_front(piece.shape, *cut));
        });
        Touch touch{.object = piece.object, .part = piece.part};
        const bool touched = collide(shape, piece.shape, margin, own_cuts, touch.patch);
        const bool flat = piece.shape.kind == Convex::Kind::box || piece.shape.kind == Convex::Kind::triangle;
        if (!touch.patch.buried || !flat) {
            if (touched) add(touch);
            continue;
        }
        // The hidden part of the shape is inside the piece, as when it tips over a floor that ends at the opening.
        for (const Convex& triangle : faces_in_front(piece.shape, own_cuts))
            if (collide(shape, triangle, margin, {}, touch.patch)) add(touch);
    }
    for (std::size_t index = touches.size(); index-- > first;) {
        const auto hides = [&](const Touch& face) { return is_seam(touches[index], face); };
        if (std::any_of(touches.begin() + static_cast<std::ptrdiff_t>(first), touches.end(), hides))
            touches.erase(touches.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

void find_touches(std::span<const Convex> shapes, std::span<const Piece> pieces, double margin, Cuts cuts,
                  std::vector<Touch>& touches) {
    if (pieces.empty()) return;
    if (shapes.size() == 1) return find_touches(shapes[0], pieces, margin, cuts, touches);
    std::vector<BoundsTree::Entry> entries(pieces.size());
    for (std::uint32_t index = 0; index < pieces.size(); ++index)
        entries[index] = {pieces[index].shape.bounds(), index};
    BoundsTree tree;
    tree.add(entries);

    const auto first = static_cast<std::ptrdiff_t>(touches.size());
    std::vector<std::uint32_t> indices;
    std::vector<Piece> near;
    std::vector<Touch> found;
    for (const Convex& shape : shapes) {
        indices.clear();
        near.clear();
        found.clear();
        tree.collect(SweptBox::still(grown(shape.bounds(), margin)), indices);
        std::sort(indices.begin(), indices.end());
        for (const std::uint32_t index : indices) near.push_back(pieces[index]);
        find_touches(shape, near, margin, cuts, found);
        // The legs of a table need one patch between them.
        for (const Touch& touch : found) {
            const auto same = std::find_if(touches.begin() + first, touches.end(), [&](const Touch& other) {
                const double apart = std::abs(touch.patch.deepest().distance - other.patch.deepest().distance);
                return same_surface(touch, other) && apart < same_level_distance;
            });
            if (same == touches.end())
                touches.push_back(touch);
            else
                merge_into(same->patch, touch.patch);
        }
    }
}

bool wholly_in_front(const Convex& shape, const Opening& opening) {
    return opening.height_of(shape.support(-opening.normal())) > flush_distance;
}

std::vector<RoutedTouch> touches_of(const CollisionWorld& world, const Convex& shape, SpaceId space, Cuts straddled,
                                    double margin, const QueryFilter& filter) {
    std::vector<RoutedTouch> all;
    const auto add_side = [&](const Convex& side, SpaceId side_space, Cuts cuts, const Opening* through) {
        const double side_margin = through != nullptr ? margin * through->scale : margin;
        const SweptBox near = SweptBox::still(grown(side.bounds(), side_margin));
        std::vector<Piece> pieces;
        gather_pieces(world, side_space, near, filter, pieces);
        cut_pieces(world, side_space, cuts, near, filter.traveller, pieces);
        std::vector<Touch> touches;
        find_touches(side, pieces, side_margin, cuts, touches);
        for (const Touch& touch : touches) all.push_back({touch, through});
    };
    add_side(shape, space, straddled, nullptr);
    for (const Opening* entry : straddled) {
        const Opening* exit = &world.topology()[entry->partner];
        add_side(shape.mapped(entry->exit_from_entry, entry->scale), exit->space, {&exit, 1}, entry);
    }
    return all;
}

dvec3 Passage::map_velocity(const dvec3& velocity) const {
    return transform_vector(entry->exit_from_entry, velocity - entry_velocity.at(point)) +
           exit_velocity.at(transform_point(entry->exit_from_entry, point));
}

dvec3 Passage::map_spin(const dvec3& spin) const {
    return rotation() * (spin - entry_velocity.angular) + exit_velocity.angular;
}

bool carried_by(const CollisionWorld& world, const Opening& opening, ObjectId carrier) {
    const std::optional<Traits> traits = traits_of(world, opening.portal);
    return carrier && traits && traits->carrier == carrier;
}

std::vector<Passage> travel(const CollisionWorld& world, Place& place, const dvec3& step, double seconds,
                            ObjectId straddled, ObjectId self) {
    const Topology& topology = world.topology();
    std::vector<Passage> passages;
    dvec3 from = place.position;
    place.position += step;
    for (OpeningIndex exit = no_opening;;) {
        std::optional<Passage> first;
        double earliest = infinity;
        std::vector<OpeningIndex> near =
            openings_near(world, place.space, {from, dvec3(flush_distance), place.position - from, 1}, seconds);
        if (const OpeningIndex last = straddled ? topology.find(straddled) : no_opening;
            last != no_opening && topology[last].space == place.space && std::ranges::count(near, last) == 0)
            near.push_back(last);
        for (const OpeningIndex index : near) {
            const Opening& opening = topology[index];
            const double end_height = opening.height_of(place.position);
            if (end_height >= 0 || !topology.may_enter(index, exit, Traveller::body)) continue;
            // Seen from the opening, the start has ridden along with it.
            const Twist velocity = velocity_of(world, opening.portal);
            const dvec3 start = exit == no_opening ? velocity.carry(from, seconds) : from;
            const double start_height = opening.height_of(start);
            if (start_height < -1e-12 && (exit != no_opening || opening.portal != straddled)) continue;
            const double t = start_height > 0 ? start_height / (start_height - end_height) : 0;
            const dvec3 point = glm::mix(start, place.position, t);
            if (t >= earliest || !opening.outline_holds(across(opening, point)) || carried_by(world, opening, self))
                continue;
            earliest = t;
            first = Passage{&opening, velocity, velocity_of(world, topology.exit_of(index).portal), point};
        }
        if (!first) return passages;
        if (std::ssize(passages) == max_crossings_in_a_step) {
            place.position = from;
            return passages;
        }
        exit = first->entry->partner;
        from = transform_point(first->entry->exit_from_entry, first->point);
        place = {transform_point(first->entry->exit_from_entry, place.position), topology[exit].space};
        passages.push_back(*first);
    }
}

} // namespace fold::collision
