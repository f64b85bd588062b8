#pragma once

#include <foldspace/topology/place.hpp>

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace fold {

/// A face parallel to an opening and within this many metres of its plane is flush with it.
inline constexpr double flush_distance = 1e-3;
/// The cosine above which a face counts as parallel to an opening.
inline constexpr double flush_cosine = 0.9999;

/// An index into `Topology::openings()`. It holds for one topology only; keep `Opening::portal` instead.
using OpeningIndex = std::uint32_t;
inline constexpr OpeningIndex no_opening = UINT32_MAX;

enum class OpeningShape { rectangle, ellipse };

/// What wants to cross. An opening that does not pass it is not there for it.
enum class Traveller { sight, light, body, sound };

/// A paired portal's hole, centred in the XY plane of its pose, with its front toward +Z.
struct Opening {
    ObjectId portal;
    SpaceId space;
    dmat4 space_from_opening{1}; ///< Rigid.
    dvec2 half_size{0.5, 1};
    OpeningShape shape = OpeningShape::rectangle;
    OpeningIndex partner = no_opening; ///< Its own index for a mirror.
    bool enterable = true;

    /// A topology makes these agree between partners: both must pass, and either may resize.
    bool passes_light = true;
    bool passes_bodies = true;
    bool resize = false;

    /// A topology works these out.
    bool mirror = false;
    dmat4 opening_from_space{1};
    dmat4 exit_from_entry{1}; ///< The transition: from this opening's space to its partner's.
    double scale = 1;         ///< The length that the transition gives to one metre.

    dvec3 centre() const { return dvec3(space_from_opening[3]); }
    dvec3 normal() const { return dvec3(space_from_opening[2]); }
    /// How far in front of the plane a point of the opening's space lies.
    double height_of(const dvec3& point) const { return glm::dot(point - centre(), normal()); }
    /// Whether a point of the XY plane is inside the outline grown by `margin`.
    bool outline_holds(const dvec2& point, double margin = 0) const;
    /// Whether a face through `point` lies in the opening's plane. The outline is not tested.
    bool in_plane(const dvec3& point, const dvec3& face_normal) const;
    /// Whether the traveller may go in at its front.
    bool admits(Traveller traveller) const;
};

/// A sequence of openings, with their composed map.
struct Route {
    std::vector<OpeningIndex> entries; ///< In order of travel.
    dmat4 end_from_start{1};
    double scale = 1;
};

/// Where a ray enters an opening.
struct Crossing {
    OpeningIndex entry = no_opening;
    double t = 0;
};

/// The part of a ray that lies in one space. The ray's parameter is kept across every opening.
struct Stretch {
    Ray ray; ///< The whole ray, mapped into this space.
    double begin = 0;
    double end = 0;
    OpeningIndex exit = no_opening;  ///< The opening that it comes out of, if any.
    OpeningIndex entry = no_opening; ///< The opening that it ends in, if any.
};

/// Every opening of a world at one instant. It never changes, so threads may share it.
class Topology {
public:
    Topology() = default;
    /// Each opening's `partner` must name one that names it back.
    explicit Topology(std::vector<Opening> openings);

    std::span<const Opening> openings() const { return openings_; }
    const Opening& operator[](OpeningIndex index) const { return openings_[index]; }
    const Opening& exit_of(OpeningIndex entry) const { return openings_[openings_[entry].partner]; }
    std::span<const OpeningIndex> openings_in(SpaceId space) const;
    /// The opening of a portal object, or `no_opening`.
    OpeningIndex find(ObjectId portal) const;

    /// Whether what has just come out of `exit` (or `no_opening`) may enter `entry`, which is in the same space.
    bool may_enter(OpeningIndex entry, OpeningIndex exit, Traveller traveller) const;

    /// The first opening that a ray enters with `begin <= t < end`. A start in the plane is in front.
    std::optional<Crossing> first_crossing(const Ray& ray, double begin, double end, Traveller traveller,
                                           OpeningIndex exit = no_opening) const;

    /// Follows a ray from 0 to `end` through at most `depth` openings, as if there were no geometry.
    /// The last stretch has an `entry` only when the depth ran out.
    std::vector<Stretch> follow(const Ray& ray, double end, Traveller traveller, int depth = 16) const;

    /// Moves a pose by `step`, in its space's axes, through any openings on the way. Returns the route taken.
    Route move(Pose& pose, const dvec3& step, Traveller traveller = Traveller::body) const;

    /// A route with one more opening at its end.
    Route extend(Route route, OpeningIndex entry) const;

private:
    friend class Moves;
    struct Tables;

    std::vector<Opening> openings_;
    std::shared_ptr<const Tables> tables_;
};

} // namespace fold
