#pragma once

#include "topology/beam_tree.hpp"

#include <foldspace/scene/scene.hpp>

namespace fold::render {

/// A light of an object or of its model.
struct Emitter {
    ObjectId object;
    int node = -1; ///< Of the model, or -1 for the object's own light.
    Light light;
    Source source;
    std::uint64_t pose_version = 0;
    std::vector<Beam> beams; ///< Empty until it is traced.
    bool cut_short = false;
};

/// The scene's lights, where they stand now.
class Emitters {
public:
    /// Returns whether any has changed.
    bool update(const Scene& scene, bool rows_changed);
    std::span<Emitter> in(SpaceId space);
    /// Forgets where every light goes, since the openings have changed.
    void forget_beams();

private:
    void list(const Scene& scene);
    static void place(const Scene& scene, Emitter& emitter);

    std::vector<Emitter> emitters_; ///< By space.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> versions_;
    double time_ = 0;
};

} // namespace fold::render
