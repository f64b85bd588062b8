#pragma once

#include <foldspace/render/renderer.hpp>

namespace fold {

/// A camera of the program's own that moves through openings.
class MovingEye {
public:
    MovingEye() = default;
    explicit MovingEye(const Eye& eye) : eye_(eye) {}

    const Pose& pose() const { return eye_.pose; }
    Camera& camera() { return eye_.camera; }

    /// Moves by a step in its space's axes, through any openings on the way.
    Route move(const Topology& topology, const dvec3& step, Traveller traveller = Traveller::body);
    /// Turns it on the spot, keeping its scale.
    void look(const dquat& rotation);
    /// Takes a pose that something else has brought it to. `end_from_start` is the map of the openings crossed.
    void follow(const Pose& pose, const dmat4& end_from_start);
    /// Puts it somewhere that has nothing to do with where it was.
    void jump(const Pose& pose);

    /// The eye for the next frame, with `crossed` and `cut` covering everything since the last call.
    Eye take();

private:
    Eye eye_;
};

/// The eye of a camera object, which may ride on a body, an agent or the player, and be through an opening before its
/// carrier is. One that nothing carries goes through the openings that its own `Motion` has taken it into since time 0.
class CameraFollower {
public:
    /// Call it once a frame. The object must be live. Without a `Camera` it has the default one.
    Eye follow(const Scene& scene, ObjectId camera);

private:
    void glide(const Scene& scene, ObjectId camera, Pose pose);

    MovingEye eye_;
    ObjectId camera_;
    double glide_time_ = infinity;
    dmat4 glided_from_authored_{1}; ///< Between their spaces.
    std::uint32_t crossings_ = 0;
    dmat4 carrier_from_eye_{1}; ///< Between their spaces.
};

} // namespace fold
