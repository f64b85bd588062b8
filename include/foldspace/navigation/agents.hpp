#pragma once

#include <foldspace/navigation/navigation.hpp>

namespace fold {

/// Walks each object that has an `Agent` toward its target, by giving it a run-time pose.
///
/// An agent plans again when its target moves or a link changes, and otherwise once a second. With no way to its target
/// it stands. It faces along −Z, and does not avoid bodies or other agents.
class Agents {
public:
    Agents();
    Agents(Agents&&) noexcept;
    Agents& operator=(Agents&&) noexcept;
    ~Agents();

    /// The collision world must be up to date with the scene.
    void step(Scene& scene, const CollisionWorld& world, double seconds);

    /// The meshes that they walk on, for other queries to share.
    Navigation& navigation();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fold
