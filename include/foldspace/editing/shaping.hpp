#pragma once

#include <foldspace/editing/brushes.hpp>
#include <foldspace/scene/history.hpp>

namespace fold::editing {

/// One gesture that builds, which is one undo step. It is steered by the cursor's rays, in the space where it began, so
/// it works alike in a plan, in perspective and through an opening. Without `commit` the scene goes back as it was.
/// It must not outlive the scene, and no other edit may come between.
class Shaping {
public:
    Shaping(Scene& scene, std::string label) : scene_(&scene), label_(std::move(label)) {}
    Shaping(const Shaping&) = delete;
    Shaping& operator=(const Shaping&) = delete;
    virtual ~Shaping() = default;

    /// Follows the cursor, on a grid of `step` metres, or with 0 freely. Where that fails it stays as it last was.
    Result<> update(const Ray& ray, double step);
    /// The button was let go, or pressed again. Returns whether the gesture goes on, with the button up.
    virtual bool next_stage() { return false; }
    void commit();

    /// What it has made or changed so far, which an editor then selects.
    const std::vector<ObjectId>& subjects() const { return subjects_; }
    /// The corners of a line to show meanwhile.
    virtual std::vector<dvec3> guide() const { return {}; }

protected:
    /// Edits the scene, which is as it was when the gesture began.
    virtual Result<std::vector<ObjectId>> apply(Scene& scene, const Ray& ray, double step) = 0;

private:
    Result<> attempt(const Ray& ray, double step);

    Scene* scene_;
    std::string label_;
    std::optional<Transaction> transaction_;
    std::optional<std::pair<Ray, double>> last_good_;
    std::vector<ObjectId> subjects_;
};

/// Draws a brush like `like`: first its footprint on the spot's surface, then its height. A height into the surface
/// makes a cutter. Stairs and ramps rise the way that the cursor went. Given a `height`, it has only the first stage.
std::unique_ptr<Shaping> draw_brush(Scene& scene, const Spot& start, const Brush& like,
                                    std::optional<double> height = {});
/// Pulls a side by the point `held`. With `extrudes` it pulls out a new brush instead.
std::unique_ptr<Shaping> pull_side(Scene& scene, const BrushSide& side, const dvec3& held, bool extrudes);

/// Where a held point may go: in the plane square to `axis`, or with `along` only on that axis.
struct Leeway {
    dvec3 axis{0, 1, 0};
    bool along = false;
};
std::unique_ptr<Shaping> pull_corners(Scene& scene, ObjectId object, std::vector<dvec3> corners, const Leeway& leeway);
std::unique_ptr<Shaping> pull_objects(Scene& scene, std::vector<ObjectId> objects, const dvec3& held,
                                      const Leeway& leeway);
/// Splits brushes by the plane that stands on a line drawn over the spot's surface. Its subjects are the smaller parts.
std::unique_ptr<Shaping> draw_clip(Scene& scene, std::vector<ObjectId> objects, const Spot& start);
std::unique_ptr<Shaping> pull_texture(Scene& scene, const FaceId& face, const Spot& held);

/// Something to pull a selected brush by.
struct Grip {
    ObjectId object;
    dvec3 point{0};
    std::vector<dvec3> corners;    ///< One for a corner, and two for an edge.
    std::optional<BrushSide> side; ///< For a face.
};

/// A brush's faces, and if it is convex, its edges and corners.
std::vector<Grip> grips_of(const Scene& scene, ObjectId object);

} // namespace fold::editing
