#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold {

/// Lights that burn a picture out to white.
struct Glare {
    ObjectId light;      ///< The object, or the model's object, whose light does most of it.
    double exposure = 1; ///< Under this one the picture is well lit.
};

/// Whether a space has a light that is strong enough to be worth `find_glare`'s rays.
bool has_strong_light(const Scene& scene, SpaceId space, double exposure);

/// Says whether the lights of an eye's space white out much of the surfaces that it sees there. It judges from a few
/// hundred rays and their shadows, with no GPU, and takes models at rest.
std::optional<Glare> find_glare(const Scene& scene, const Pose& eye, const Camera& camera);

/// The camera with its exposure lowered and its shadows lifted, if there is glare. It is for eyes whose exposure no
/// author could set.
Camera without_glare(const Scene& scene, const Pose& eye, Camera camera);

} // namespace fold
