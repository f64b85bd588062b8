#pragma once

#include "render/geometry/geometry.hpp"

namespace fold::render {

/// The atlas of shadow pages, which every light and every view shares. pages.glsl describes the maps.
class Shadows {
public:
    /// Sizes the lists. It must come before they begin.
    void prepare(Lists& lists, const GpuScene& scene) const;
    /// Before lighting: lists the pages that still hold.
    void keep_pages(const Recording& recording, bool plain);
    /// After lighting: draws the pages that it asked for.
    void draw_missing(const Geometry& geometry) const;
    void forget_pages() { has_pages_ = false; }

    /// Learns from a finished frame. Returns false if the atlas was too small for it.
    bool review(std::span<const shader::List> counters, const shader::Constants& constants);
    /// By how many times the shadows are blurrier than asked, since the atlas is full.
    int coarsening() const { return 1 << halvings_; }
    /// Whether even that leaves some shadows out.
    bool dropping() const { return dropping_; }

private:
    /// The atlas grows by multiples of this many pages.
    static constexpr uint page_step = 256;

    uint capacity_ = page_step;
    int halvings_ = 0;
    bool dropping_ = false;
    bool has_pages_ = false;
    bool plain_ = false;
    gpu::Buffer atlas_;
    Store table_;
    Store pages_;
    Store missing_;
    Store free_;
    Store views_;
    Store page_views_;
    Store waiting_;
};

} // namespace fold::render
