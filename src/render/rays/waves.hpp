#pragma once

#include "render/world/materials.hpp"

namespace fold::render {

/// Lists of indices that the GPU fills, one for each step of some work, and then dispatches over.
class Queues {
public:
    Queues(const Recording& recording, uint capacity, uint steps);

    /// For a pass that takes this step's entries, or adds to this step's or the next's.
    shader::Queue ports(Pass& pass) const;
    /// A lane for each of this step's entries.
    void run(Pass& pass, const gpu::Pipeline& pipeline, gpu::Push push) const;
    /// The same, with no wait for that.
    void run_beside(const Pass& pass, const gpu::Pipeline& pipeline, gpu::Push push) const;
    void advance() { ++step_; }

private:
    gpu::Buffer heads_;
    gpu::Buffer entries_;
    uint capacity_;
    uint steps_;
    uint step_ = 0;
};

/// What rays need to know of the surfaces that they land on.
struct RaySurfaces {
    const Materials& materials;
    shader::DecalTables decals{};
    uint sight_depth = 0;
};

/// Traces rays in waves. A pass starts rays through `ports`. A wave then traces them, and evaluates the materials that
/// they meet, each graph in its own pipeline. A ray that sees through a surface goes on in the next wave.
class Waves {
public:
    /// The most rays that one dispatch covers.
    static constexpr uint max_rays = shader::max_groups * shader::group_size;

    /// The recording must have the ray tables. `coatings` is for paths, and has a record for each ray.
    Waves(const Recording& recording, const RaySurfaces& surfaces, uint capacity, uint wave_count,
          gpu::Buffer coatings = {});

    shader::RayPorts ports(Pass& pass) const { return {pass.output(rays_), queue_.ports(pass)}; }
    /// With `is_last`, every ray ends in this wave.
    void run(bool is_last, uint turn);
    /// Ends every ray that has been started, in no more than `waves_to_finish` waves.
    void finish(uint turn);
    static constexpr uint waves_to_finish = 2;

private:
    const Recording& recording_;
    RaySurfaces surfaces_;
    gpu::Buffer rays_;
    gpu::Buffer coatings_;
    Queues queue_;
    Queues graph_queue_;
};

} // namespace fold::render
