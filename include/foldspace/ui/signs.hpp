#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold {

/// Gives each object that has a `WorldText` a model of that text, which is neither saved nor solid. A `World` has one
/// of these, so only a program that draws a scene without a world needs its own.
class Signs {
public:
    Signs();
    Signs(Signs&&) noexcept;
    Signs& operator=(Signs&&) noexcept;
    ~Signs();

    /// It costs nothing while no sign changes. It uses the font of the scene's `GameSettings`, and returns "bad-font"
    /// once if that cannot be read.
    Result<> update(Scene& scene);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fold
