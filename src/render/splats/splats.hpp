#pragma once

#include "render/bounce/signal.hpp"
#include "render/common/lists.hpp"
#include "render/lighting/shadows.hpp"

namespace fold::render {

/// One viewport's sprites and segments, and each tile's list of them. All are empty where there are none to draw.
struct Splats {
    PassBuffer sprites;
    PassBuffer segments;
    PassBuffer entries;
    PassBuffer tiles;
    bool any_lit = false;

    std::vector<PassBuffer> buffers() const {
        return tiles.buffer ? std::vector{sprites, segments, entries, tiles} : std::vector<PassBuffer>();
    }
};

/// The room in the lists of splats. It follows what frames need, and takes no memory in a scene that has none.
class SplatRoom {
public:
    /// Before the lists begin.
    void prepare(Lists& lists, std::size_t particles, std::size_t knots);
    /// Learns from a finished viewport. Returns false if it ran out of room that can be made.
    bool review(std::span<const shader::List> finished, std::vector<std::string>& warnings);
    std::size_t capacity(uint list) const { return capacities_.at(list - shader::list_sprites); }

private:
    std::array<uint, 4> capacities_{};
    std::array<uint, 4> peaks_{}; ///< What recent frames have needed.
    uint reviews_ = 0;
};

/// Lists the tiles of the splats that passes add, and then puts each tile's in order.
class Binning {
public:
    /// `pyramids` are those of the routes and of the depth.
    Binning(const Recording& recording, const Lists& lists, const SplatRoom& room,
            std::span<const shader::Projection> views, std::vector<PassBuffer> pyramids);

    /// Lets a pass add splats.
    shader::SplatTargets targets_for(Pass& pass) const;
    Splats finish() &&;

private:
    const Recording& recording_;
    const Lists& lists_;
    std::vector<PassBuffer> pyramids_;
    Splats splats_;
    gpu::Buffer regions_;
    gpu::Buffer views_;
    uint space_count_ = 0;
    uint most_views_ = 0;
};

/// With `again`, only those that waited for shadow pages.
void light_splats(const Recording& recording, const Lists& lists, const Splats& splats, const ShadowPages& pages,
                  bool domes, const Signal& bounced, bool again);

} // namespace fold::render
