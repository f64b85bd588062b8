#pragma once

#include <foldspace/editing/picking.hpp>

#include <map>

/// Flat pictures of a level: a space in wireframe from the top, the front or the side, and the links between spaces.
namespace fold::editing {

enum class PlanSide { top, front, side };

/// A parallel view along an axis of a space.
struct Plan {
    PlanSide side = PlanSide::top;
    Place centre;
    double pixel_metres = 0.05;
    dvec2 size{1};

    /// Its columns are right, up, and toward the eye.
    dmat3 axes() const;
    dvec2 pixel_of(const dvec3& point) const;
    /// At the depth of `centre`.
    dvec3 point_at(const dvec2& pixel) const;
    /// From far in front.
    Ray ray(const dvec2& pixel) const;
    /// Multiplies its scale, and keeps what is at a pixel there.
    void zoom(const dvec2& pixel, double factor);
    void frame(const Bounds& bounds);
};

/// An object's own outline, in its space.
struct Wire {
    ObjectId object;
    SpaceId space;
    std::vector<dvec3> ends; ///< In pairs. An object that has only a place has none.
    Bounds bounds;
};

/// A brush's edges, a portal's rim, or else the box round the object. Nothing for a folder.
std::optional<Wire> wire_of(const Scene& scene, ObjectId object);

/// The wires of everything in a scene's world, made again only for what has changed.
class Wireframe {
public:
    void update(const Scene& scene);
    const std::map<std::uint32_t, Wire>& wires() const { return wires_; } ///< By row.

    /// What has an edge at a pixel, or else the smallest thing that covers it. Both leave out what is locked, and give
    /// a member's outermost owner.
    ObjectId pick(const Scene& scene, const Plan& plan, const dvec2& pixel) const;
    /// What lies wholly between two corners.
    std::vector<ObjectId> within(const Scene& scene, const Plan& plan, const dvec2& corner, const dvec2& other) const;

private:
    std::uint64_t identity_ = 0;
    ChangeFeed feed_;
    std::map<std::uint32_t, Wire> wires_;
};

/// Which spaces lead to which, laid out on a grid.
struct SpaceMap {
    struct Node {
        SpaceId space;
        ivec2 cell{0};      ///< The column counts openings from the root. Spaces that it does not reach come last.
        int loose_ends = 0; ///< Portals here that open on nothing.
    };
    struct Link {
        std::size_t from = 0; ///< Nodes. They are the same for openings within one space.
        std::size_t to = 0;
        std::vector<ObjectId> portals; ///< The end in `from` of each opening between the two.
    };

    std::vector<Node> nodes;
    std::vector<Link> links;
};

SpaceMap map_of_spaces(const Scene& scene);

} // namespace fold::editing
