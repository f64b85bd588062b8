#pragma once

#include <foldspace/render/renderer.hpp>

/// A model's camera and the framing eye have an exposure of 1, lowered where the lights would white the picture out.
/// Finding that casts a few hundred rays on the CPU, in scenes with strong lights only.
namespace fold {

/// The scene's first camera: an object's, or else a model's. None if it has neither.
ObjectId first_camera(const Scene& scene);

/// Through an object's camera, or else the first camera of its model, where that stands now. The object's motion does
/// not follow openings. Fails with "stale-id" or "no-camera".
Result<Eye> eye_of(const Scene& scene, ObjectId object);

/// Frames everything that is drawn in the root space, from +Z and 20° above. `aspect` is width over height.
Eye framing_eye(const Scene& scene, double aspect);

/// The eye of the object with that id. With no id, that of the first camera, or else the framing eye.
/// Fails with "no-camera", which lists the cameras that there are.
Result<Eye> choose_eye(const Scene& scene, std::string_view id, double aspect);

/// The two eyes of a head, from frame to frame. Each reaches its place through any opening that lies between it and the
/// head, so one may be through a door before the other.
class StereoPair {
public:
    /// In the head's own units.
    explicit StereoPair(double separation = 0.064) : separation_(separation) {}

    /// The left eye and the right. Call it once a frame.
    std::array<Eye, 2> follow(const Scene& scene, const Eye& head);

private:
    double separation_;
    std::optional<SpaceId> head_space_;
    std::array<dmat4, 2> eye_from_head_{dmat4(1), dmat4(1)}; ///< Between their spaces.
};

} // namespace fold
