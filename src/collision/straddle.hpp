#pragma once

#include "collision/motion.hpp"
#include "collision/narrow_phase.hpp"
#include "collision/pieces.hpp"

#include <functional>

/// Shapes that are half-way through openings, and what they touch.
namespace fold::collision {

/// Appends the openings that a thing reaches into from the front, or is within `margin` of doing so. The thing is made
/// of `shapes` and is in the space of `centre`. It straddled `last` before, which counts even if it is only an exit.
void find_straddled(const CollisionWorld& world, const Place& centre, std::span<const Convex> shapes, double margin,
                    ObjectId last, std::vector<const Opening*>& straddled, Traveller traveller = Traveller::body);

/// Cuts pieces for a shape that ends in the planes of `cuts`: those behind a plane go, and their flush faces stay as
/// the rim around the outline. Sheets that are flush with any other opening near `near` get a hole too.
void cut_pieces(const CollisionWorld& world, SpaceId space, Cuts cuts, const SweptBox& near, Traveller traveller,
                std::vector<Piece>& pieces);

struct Touch {
    Patch patch;
    ObjectId object;
    std::uint32_t part = 0; ///< As the piece's.
};

/// Appends where a shape touches pieces that have been cut for it. One object's patches along one normal are merged,
/// and edges that lie inside a touched surface are left out.
void find_touches(const Convex& shape, std::span<const Piece> pieces, double margin, Cuts cuts,
                  std::vector<Touch>& touches);

/// The same for a thing of several shapes, at a cost that follows which of them are near which pieces.
void find_touches(std::span<const Convex> shapes, std::span<const Piece> pieces, double margin, Cuts cuts,
                  std::vector<Touch>& touches);
/// Whether all of a shape is clear in front of an opening's plane, so that the plane cuts nothing that touches it.
bool wholly_in_front(const Convex& shape, const Opening& opening);

/// A touch, and the opening through which it was made, if any. The patch is in the space beyond.
struct RoutedTouch : Touch {
    const Opening* through = nullptr;
};

/// Everything that one shape touches, on each side of the openings that it straddles.
std::vector<RoutedTouch> touches_of(const CollisionWorld& world, const Convex& shape, SpaceId space, Cuts straddled,
                                    double margin, const QueryFilter& filter);

/// What a swept shape met.
struct SweepHit {
    Hit hit;
    dvec3 velocity{0};      ///< Of the surface, in the space where the sweep started.
    dvec3 normal{0};        ///< In that space too.
    std::uint32_t part = 0; ///< As the piece's.
};

/// Offers a sweep more pieces in a space, each with its velocity.
using MorePieces = std::function<void(SpaceId, const SweptBox&, std::vector<Piece>&, std::vector<dvec3>& velocities)>;

/// Makes a sweep that of a body which takes `seconds` over its step. The world's pieces have arrived where they are by
/// its end, and those of `more` leave where they are at its start.
struct TimedSweep {
    double seconds = 0;
    ObjectId straddled;
    std::optional<dvec3> centre; ///< What crosses openings, where the shape is only a part of the body.
    std::span<const ObjectId> ignored;
    double slack = 0; ///< How far the world's pieces may have come.
    bool meets_world = true;
    MorePieces more;
    bool goes_on = false; ///< Nothing stops it, and all that it meets is `touched`.
    /// Receives what the shape is closing on and already touches, which the sweep then does not meet.
    std::vector<SweepHit> touched;
};

std::optional<SweepHit> sweep_shape(const CollisionWorld& world, const Convex& shape, SpaceId space, const dvec3& step,
                                    const QueryFilter& filter, TimedSweep* timed = nullptr);

/// One opening crossed by something that moves.
struct Passage {
    const Opening* entry = nullptr;
    Twist entry_velocity;
    Twist exit_velocity;
    dvec3 point{0}; ///< Where it went in.

    /// Relative to the entry, mapped, plus the exit's.
    dvec3 map_velocity(const dvec3& velocity) const;
    dvec3 map_spin(const dvec3& spin) const;
    dquat rotation() const { return glm::quat_cast(dmat3(entry->exit_from_entry) / entry->scale); }
};

/// Moves a place by a step that took `seconds`, through openings that have meanwhile moved to where they are now.
/// `straddled` is the portal that it was in front of, and half-way through, at the start.
/// Openings that `self` carries are not entered.
std::vector<Passage> travel(const CollisionWorld& world, Place& place, const dvec3& step, double seconds,
                            ObjectId straddled, ObjectId self = {});

/// Whether an opening's portal is a member of the group that `carrier` names.
bool carried_by(const CollisionWorld& world, const Opening& opening, ObjectId carrier);

} // namespace fold::collision
