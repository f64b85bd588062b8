#pragma once

#include "render/common/layouts.hpp"
#include "topology/beam_tree.hpp"

#include <foldspace/scene/scene.hpp>

namespace fold::render {

/// What beams point into.
struct BeamTables {
    std::vector<shader::Gate> gates;
    std::vector<shader::Projection> stretches;
};

/// One light's beams as the shaders read them, in every zone that they reach.
struct Arrivals {
    std::uint64_t zones_version = 0; ///< Of the zones that they were found for. Zero when they are out of date.
    std::vector<std::pair<std::uint32_t, shader::Beam>> by_zone;
    BeamTables tables;
    std::size_t routed = 0; ///< How many have crossed an opening.
};

/// A light of an object or of its model.
struct Emitter {
    ObjectId object;
    int node = -1; ///< Of the model, or -1 for the object's own light.
    Light light;
    Source source;
    std::uint64_t pose_version = 0;
    std::vector<Beam> beams; ///< Empty until it is traced.
    bool cut_short = false;
    Arrivals arrivals;

    void forget_beams() {
        beams.clear();
        arrivals.zones_version = 0;
    }
};

/// The scene's lights, where they stand now. Each keeps its beams until it changes, or an opening within its reach
/// does.
class Emitters {
public:
    /// Returns whether any has changed.
    bool update(const Scene& scene, bool rows_changed);
    std::span<Emitter> all() { return emitters_; }
    std::span<Emitter> in(SpaceId space);
    /// Changes when the lights are listed anew, which moves them in memory.
    std::uint64_t listing() const { return listing_; }
    void forget_beams();
    /// Returns whether any opening differs for light.
    bool follow_openings(const Topology& before, const Topology& now);

private:
    /// These two return whether anything has changed.
    bool list(const Scene& scene);
    static bool place(const Scene& scene, Emitter& emitter);

    std::vector<Emitter> emitters_; ///< By space.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> versions_;
    std::uint64_t listing_ = 0;
    double time_ = 0;
};

} // namespace fold::render
