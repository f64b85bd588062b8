#pragma once

#include <foldspace/editing/picking.hpp>
#include <foldspace/scene/history.hpp>

namespace fold::editing {

enum class Tool { move, rotate, scale };

/// What a drag holds.
struct Handle {
    enum class Kind {
        arrow,   ///< Moves along the axis.
        square,  ///< Moves in the plane square to the axis.
        ring,    ///< Turns about the axis.
        stretch, ///< Scales along the axis.
        grow,    ///< Scales evenly.
        body,    ///< The object itself: it slides level and stays under the cursor. A portal goes along surfaces.
        surface, ///< Likewise, but it rests on whatever is under the cursor. A portal lies flush, even on a floor.
    };

    Kind kind = Kind::body;
    int axis = 0;

    bool operator==(const Handle&) const = default;
};

/// The objects that a gizmo acts on, and where it stands.
struct Gizmo {
    std::vector<ObjectId> objects;
    Pose pose; ///< Rigid.
};

/// For the topmost objects of a selection that can be edited and share a space with the last of them.
/// It stands at their middle, with the space's axes or that last one's. Nothing if there are none.
std::optional<Gizmo> gizmo_for(const Scene& scene, std::span<const ObjectId> selection, bool local_axes);

struct HandleShape {
    Handle handle;
    std::vector<dvec2> pixels; ///< A square's corners, the centre for `grow`, or else a line through them.
};

/// A tool's handles, about 90 pixels long, seen by a lens in the gizmo's space. Those seen end-on are left out.
std::vector<HandleShape> handle_shapes(const Gizmo& gizmo, Tool tool, const Lens& lens);
/// The nearest handle within a few pixels.
std::optional<Handle> handle_at(std::span<const HandleShape> shapes, const dvec2& pixel);

/// The steps that a drag takes. 0 is no snapping.
struct Snapping {
    double metres = 0;
    double degrees = 0;
    double factor = 0;
};

struct DragDef {
    Gizmo gizmo;
    Handle handle;
    Lens eye;
    Route route; ///< From the eye to where the objects are seen.
    dvec2 pixel{0};
    double depth = 1; ///< Of the point held, for `body` and `surface`.
};

/// One drag, which is one undo step. Objects that move into an opening come out of its partner, in that one's space.
/// Without `commit` they go back. It must not outlive the scene or the world, and no other edit may come between.
class Drag {
public:
    Drag(Scene& scene, CollisionWorld& world, DragDef def);

    /// Puts the objects where the cursor now has them. Returns whether they could be put there exactly; those that
    /// would need shear of their own take the nearest rotation and scale.
    Result<bool> update(const dvec2& pixel, const Snapping& snapping = {});
    void commit();

    const Handle& handle() const { return def_.handle; }

private:
    /// A map of the objects, and the space that it leads to.
    struct Move {
        dmat4 new_from_old{1};
        SpaceId space;
        ObjectId wall; ///< What a portal now lies on.
    };

    std::optional<Move> along_gizmo(const dvec2& pixel, double step) const;
    Move turned(const dvec2& pixel, double step);
    Move scaled(const dvec2& pixel, double step) const;
    std::optional<Move> slid(const dvec2& pixel, double step) const;
    std::optional<Move> on_surface(const dvec2& pixel, double step) const;
    bool may_take(const Route& route) const;

    Scene* scene_;
    CollisionWorld* world_;
    DragDef def_;
    Lens lens_; ///< In the gizmo's space.
    std::shared_ptr<const Topology> topology_;
    Bounds bounds_;
    Move last_;
    double angle_ = 0; ///< Kept between updates, so that a turn can pass half a circle.
    std::optional<Transaction> transaction_;
};

} // namespace fold::editing
