#pragma once

#include <foldspace/navigation/navigation.hpp>

namespace fold {

/// Walks each object that has an `Agent` toward its target, by giving it a run-time pose.
///
/// An agent plans again when its target moves or a link changes, and otherwise once a second. With no way to its target
/// it stands. It faces along −Z, steps round other agents, players, heavy bodies and moving things, and falls where
/// there is no ground. Setting its transform or its run-time pose moves it there, and no other edit moves it.
class Agents {
public:
    Agents();
    Agents(Agents&&) noexcept;
    Agents& operator=(Agents&&) noexcept;
    ~Agents();

    /// The collision world must be up to date with the scene.
    void step(Scene& scene, const CollisionWorld& world, double seconds);
    /// Builds the tiles that the first step would wait for, so that a game can do it while it loads. It changes no
    /// walk, and does nothing the second time.
    void prepare(const Scene& scene, const CollisionWorld& world);

    /// How fast one walked over its ground in the last step, in its own metres a second. It is 0 for any other object.
    double speed(ObjectId agent) const;

    /// The meshes that they walk on, for other queries to share.
    Navigation& navigation();

    /// The library's own.
    struct State;
    State& state() { return *state_; }
    const State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

} // namespace fold
