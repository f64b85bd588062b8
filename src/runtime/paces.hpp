#pragma once

#include "core/json_field.hpp"

#include <foldspace/physics/character.hpp>
#include <foldspace/scene/animation.hpp>

#include <unordered_map>

namespace fold {

/// How fast a character walks, in its own units.
double pace_of(const Character& character);

/// Steers the blends that go by speed.
class Paces {
public:
    /// The objects that have such a blend.
    const std::vector<ObjectId>& followers(const Scene& scene);
    void follow(Scene& scene, ObjectId object, double speed);
    /// Undoes that, where nothing else has edited the animator since.
    void put_back(Scene& scene);

    Json save(const Scene& scene);
    /// Returns what puts the blends as they were saved. It throws a `Failure` at whatever it cannot read.
    static std::function<void(Paces&, Scene&)> read(const JsonField& saved);

private:
    struct Steered {
        Animator before;
        Animator after;
    };

    void steer(Scene& scene, ObjectId object, const std::function<void()>& edit);

    std::optional<std::uint64_t> listed_version_;
    std::vector<ObjectId> followers_;
    std::unordered_map<ObjectId, Steered> steered_;
};

} // namespace fold
