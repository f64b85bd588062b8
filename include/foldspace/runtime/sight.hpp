#pragma once

#include <foldspace/collision/collision_world.hpp>
#include <foldspace/render/renderer.hpp>

namespace fold {

/// What one eye sees at one instant, through openings and in mirrors, worked out on the CPU. Glass, and whatever else
/// is blended or has holes cut in it, hides nothing. The scene and the collision world must not change while it lives.
class Sight {
public:
    /// `aspect` is the picture's width over its height. The collision world must be up to date.
    Sight(const Scene& scene, const CollisionWorld& collision, const Eye& eye, double aspect = 16.0 / 9);
    Sight(Sight&&) noexcept;
    Sight& operator=(Sight&&) noexcept;
    ~Sight();

    /// Whether any of the object or of its descendants shows. A portal counts by its outline, from its front, and an
    /// object with nothing to draw by its position. It may miss a sliver that is narrower than 1/32 of the part of
    /// the object's box that lies in one view, or than 1/360 of the picture's height.
    bool sees(ObjectId object) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fold
