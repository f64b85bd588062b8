#pragma once

#include <foldspace/runtime/world.hpp>

namespace fold::player {

/// The two portals that the player places. They are ordinary objects of the scene.
class PortalPair {
public:
    enum End { blue, orange };

    /// Puts one end flush on the surface that the player looks at, as near to that point as it fits. On failure the
    /// end stays where it was.
    Result<> place(World& world, End end);
    void remove(Scene& scene);
    /// Fills an end with its colour for as long as it leads nowhere.
    void refresh(Scene& scene) const;

private:
    std::array<ObjectId, 2> portals_;
    std::array<ObjectId, 2> covers_;
};

} // namespace fold::player
