#pragma once

#include "render/common/submission.hpp"
#include "render/geometry/geometry.hpp"

namespace fold::render {

/// The pages as one viewport's lighting finds them.
struct ShadowPages {
    PassBuffer atlas;
    PassBuffer table;          ///< Lighting adds the pages that it misses.
    PassBuffer waiting_blocks; ///< And the samples that missed them.
    uint count = 0;
    float texel = 0; ///< The least size of one, in pixels of the picture.

    explicit operator bool() const { return count > 0; }
};

/// The atlas of shadow pages, which every light and every view shares. pages.glsl describes the maps.
class Shadows {
public:
    /// Sizes the lists. It must come before they begin.
    void prepare(Lists& lists, const GpuScene& scene) const;
    /// Before lighting: lists the pages that still hold.
    ShadowPages keep_pages(const Recording& recording, const Lists& lists);
    /// After lighting: draws the pages that it asked for.
    void draw_missing(const Geometry& geometry, const ShadowPages& pages) const;
    void forget_pages() { has_pages_ = false; }

    /// The pages that a frame's viewports asked for, and the atlas that they had.
    struct Demand {
        uint most = 0;  ///< Of any one. The frame is whole if each fits by itself.
        uint total = 0; ///< The pages stay cached if all fit together.
        uint page_count = 0;
        float texel = 0;

        /// `shared` of the requests were made by earlier viewports too.
        void add(uint requests, uint shared, const Receipt& receipt);
    };

    /// Learns from a finished frame. Returns false if the atlas was too small for it.
    bool review(const Demand& demand);
    /// By how many times the shadows are blurrier than asked, since the atlas is full.
    int coarsening() const { return 1 << halvings_; }
    /// Whether even that leaves some shadows out.
    bool dropping() const { return dropping_; }

private:
    /// The atlas grows by multiples of this many pages.
    static constexpr uint page_step = shader::group_size;

    uint capacity_ = 4 * page_step;
    int halvings_ = 0;
    bool dropping_ = false;
    bool has_pages_ = false;
    bool plain_ = false;
    PassBuffer atlas_{&shader::PassBuffers::atlas};
    PassBuffer pages_{&shader::PassBuffers::pages};
    PassBuffer page_views_{&shader::PassBuffers::page_views};
};

} // namespace fold::render
