// Keeping the middle of each body on its own side of every wall.
#include "physics/sweeping.hpp"

#include <algorithm>

namespace fold {
namespace {

using namespace physics;
using collision::Passage;
using collision::Piece;
using collision::SweptBox;

/// Of its inner radius, how near its heart may come to a face. The contact then still knows which side it is on.
constexpr double heart_clearance_share = 0.25;

/// Where a line from a place first comes within a clearance of a face that is there. The parameter runs from 0 to 1.
struct Piercing {
    double t = infinity;
    dvec3 normal{0}; ///< Against the line.
    dvec3 velocity{0};
};

Piercing pierce(const RigidBody& body, const CollisionWorld& world, const Place& from, const dvec3& line, bool movers) {
    const double clearance = heart_clearance_share * inner_radius_of(body);
    const SweptBox box{from.position, dvec3(inner_radius_of(body)), line, 1};
    std::vector<Piece> pieces;
    collision::gather_pieces(world, from.space, box, filter_for(body), pieces);
    const std::vector<ObjectId> ignored = pieces.empty() ? std::vector<ObjectId>() : ignored_by(body);
    Piercing first;
    for (const Piece& piece : pieces) {
        const dvec3 velocity = collision::velocity_of(world, piece.object, piece.part).at(from.position);
        if ((!movers && velocity != dvec3(0)) || std::ranges::count(ignored, piece.object) != 0) continue;
        // The piece has moved already, so the start is taken along with it.
        const dvec3 start = from.position + velocity * dt;
        const dvec3 relative = line - velocity * dt;
        const auto hit = collision::intersect(piece.shape, start, relative);
        if (!hit || hit->t < 0) continue;
        const double t = std::max(hit->t - clearance / std::abs(glm::dot(relative, hit->normal)), 0.0);
        if (t >= std::min(first.t, 1 - 1e-6)) continue;
        const dvec3 point = start + relative * hit->t;
        const auto is_hole = [&](OpeningIndex index) {
            const Opening& opening = world.topology()[index];
            const bool open =
                opening.admits(Traveller::body) || world.topology().exit_of(index).admits(Traveller::body);
            return open && opening.in_plane(point, hit->normal) &&
                   opening.outline_holds(dvec2(transform_point(opening.opening_from_space, point))) &&
                   (opening.admits(Traveller::body) || glm::dot(relative, opening.normal()) > 0);
        };
        const bool behind_own_cut = piece.cut != nullptr && piece.cut->height_of(point) < 0;
        if (behind_own_cut || std::ranges::any_of(collision::openings_near(world, from.space, {point}), is_hole))
            continue;
        first = {t, glm::dot(hit->normal, relative) > 0 ? -hit->normal : hit->normal, velocity};
    }
    return first;
}

/// The last defence, whatever has pressed or spun a body into a wall: its heart does not pass through a face.
/// With `yields` it slides along the face and rides with one that moves. Without, it stops at what keeps still.
void guard_heart(RigidBody& body, const CollisionWorld& world, bool yields) {
    const bool off_centre = glm::length(body.shape.heart) > body.shape.inner_radius / 2;
    const std::vector<Passage> passages = passages_of(body, world);
    // Such a heart may be on the other side of the opening.
    if (off_centre && (body.now.straddles || !passages.empty())) return;
    const dvec3 arm = off_centre ? body.axes * body.shape.heart * body.now.scale : dvec3(0);
    Place from{body.now.centre.position + arm, body.now.centre.space};
    dvec3 rest = body.step + turn_by(body.turn) * arm - arm;
    double done = 0;
    dmat3 start_from_here(1);
    for (std::size_t index = 0; index <= passages.size(); ++index) {
        const bool last = index == passages.size();
        if (!last && !passages[index].entry_velocity.still()) return;
        const dvec3 line = last ? rest : passages[index].point - from.position;
        const double share = (1 - done) * (last ? 1 : std::min(glm::length(line) / glm::length(rest), 1.0));
        const Piercing pierced = pierce(body, world, from, line, yields && passages.empty());
        if (pierced.t <= 1) {
            const double t = done + share * pierced.t;
            const dvec3 normal = glm::normalize(start_from_here * pierced.normal);
            const dvec3 excess = (body.step - pierced.velocity * dt) * (1 - t);
            const bool slides = yields && passages.empty() && !off_centre;
            body.step -= slides ? normal * glm::dot(excess, normal) : excess;
            body.turn *= off_centre ? t : 1;
            if (body.overlap > 0 && index == 0)
                body.now.velocity -= normal * std::min(glm::dot(body.now.velocity - pierced.velocity, normal), 0.0);
            return;
        }
        if (last) return;
        const Opening& entry = *passages[index].entry;
        from = {transform_point(entry.exit_from_entry, passages[index].point), world.topology()[entry.partner].space};
        rest = transform_vector(entry.exit_from_entry, rest - line);
        start_from_here *= dmat3(world.topology()[entry.partner].exit_from_entry);
        done += share;
    }
}

} // namespace

void physics::keep_inside(RigidBody& body, const CollisionWorld& world) {
    const double at_risk =
        glm::length(body.step) + glm::length(body.turn) * glm::length(body.shape.heart) * body.now.scale;
    if (!body.shape.solid || at_risk + body.overlap < inner_radius_of(body) / 2 || at_risk == 0) return;
    const dvec3 wanted = body.step;
    guard_heart(body, world, true);
    // That may have turned it toward another face.
    if (body.step != wanted) guard_heart(body, world, false);
}

} // namespace fold
