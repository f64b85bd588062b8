#include "render/lighting/shadows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fold::render {
namespace {

constexpr uint max_pages = 4096;
/// So many groups share the clearing of a page, or the laying of its backdrop.
constexpr uint groups_in_a_page = 16;
constexpr int max_halvings = 8;
constexpr double atlas_nearly_full = 0.9;
/// An atlas that grows gets this many times the pages that the frame asked for.
constexpr double atlas_growth = 1.17;
/// Shares of the largest atlas. Sharpening asks for at most four times the pages, and so never calls for coarsening.
constexpr double share_to_coarsen = 0.9;
constexpr double share_to_sharpen = 0.2;
static_assert(4 * share_to_sharpen < share_to_coarsen);
/// The least size of a texel, in pixels. Filtering spreads an edge over three.
constexpr float plain_texel = 0.35F;
constexpr float filtered_texel = 0.8F;

float texel_size(bool plain, int halvings) {
    return std::ldexp(plain ? plain_texel : filtered_texel, halvings);
}

/// Keeps the content, and zeroes what is new. Returns false if it had that size.
bool enlarge(const Recording& recording, PassBuffer& records, std::size_t bytes) {
    if (records.buffer.size() == bytes) return false;
    const gpu::Buffer old = std::exchange(records.buffer, gpu::Buffer(recording.device(), bytes));
    recording.commands.copy(old, records.buffer, old.size());
    recording.commands.fill(records.buffer, 0, old.size());
    return true;
}

} // namespace

void Shadows::prepare(Lists& lists, const GpuScene& scene) const {
    lists.start_of(shader::list_missing_pages).capacity = capacity_;
    lists.start_of(shader::list_missing_pages).groups_y = groups_in_a_page;
    lists.start_of(shader::list_shadow_views).capacity = capacity_ * shader::max_stretches;
    lists.start_of(shader::list_shadow_views).groups_y = Geometry::chunk_slices(scene);
}

ShadowPages Shadows::keep_pages(const Recording& recording, const Lists& lists) {
    recording.commands.mark("shadow cache");
    const std::size_t count = capacity_;
    if (enlarge(recording, atlas_, count * shader::page_texels * sizeof(uint))) {
        enlarge(recording, pages_, count * sizeof(shader::Page));
        enlarge(recording, page_views_, count * shader::max_stretches * sizeof(shader::Projection));
    }
    if (!std::exchange(has_pages_, true)) recording.commands.fill(pages_.buffer, 0);
    plain_ = recording.option(shader::option_plain);
    const std::size_t waiting_bytes = 2 * sizeof(uint) * recording.viewport.block_capacity;
    ShadowPages pages{.atlas = atlas_,
                      .table = recording.filled_buffer(&shader::PassBuffers::page_table,
                                                       shader::page_table_size * sizeof(shader::PageEntry), 0),
                      .waiting_blocks = recording.filled_buffer(&shader::PassBuffers::waiting_blocks, waiting_bytes, 0),
                      .count = capacity_,
                      .texel = texel_size(plain_, halvings_)};
    Pass(recording)
        .reads(lists.counters, lists.disturbances, page_views_)
        .writes(pages_, pages.table)
        .run(recording.programs.compute("lighting/keep_pages.comp"), {}, pages.count);
    return pages;
}

void Shadows::draw_missing(const Geometry& geometry, const ShadowPages& pages) const {
    const Recording& recording = geometry.recording;
    const Lists& lists = geometry.lists;
    const std::size_t count = pages.count;
    recording.commands.mark("shadow cull");
    const PassBuffer free = recording.scratch_buffer(&shader::PassBuffers::free_pages, 2 * count * sizeof(uint));
    Pass(recording)
        .writes(pages.table)
        .run(recording.programs.compute("lighting/pair_pages.comp"), {}, shader::groups_for(shader::page_table_size));
    Pass(recording)
        .reads(pages.table)
        .writes(lists.counters, pages_, free)
        .run(recording.programs.compute("lighting/offer_pages.comp"), shader::PagesPush{pages.count},
             shader::groups_for(count));

    const PassBuffer missing = recording.scratch_buffer(&shader::PassBuffers::missing_pages, count * sizeof(uint));
    const PassBuffer views = recording.scratch_buffer(&shader::PassBuffers::shadow_views,
                                                      count * shader::max_stretches * sizeof(shader::Projection));
    Pass(recording)
        .reads(free)
        .writes(lists.counters, pages.table, pages_, page_views_, missing, views)
        .run(recording.programs.compute("lighting/assign_pages.comp"), shader::PagesPush{pages.count},
             shader::groups_for(shader::page_table_size));

    recording.commands.mark("shadow draw");
    lists.run(Pass(recording).reads(missing).writes(atlas_), shader::list_missing_pages,
              recording.programs.compute("lighting/clear_pages.comp"));
    geometry.draw_casters(views, atlas_);
    lists.run(Pass(recording).reads(missing, pages.table).writes(pages_, atlas_), shader::list_missing_pages,
              recording.programs.compute("lighting/underlay_pages.comp"));
}

void Shadows::Demand::add(uint requests, uint shared, const Receipt& receipt) {
    total = std::max(total + requests - shared, requests);
    if (requests <= most) return;
    most = requests;
    page_count = receipt.page_count;
    texel = receipt.shadow_texel;
}

bool Shadows::review(const Demand& demand) {
    const uint requests = demand.most;
    const bool fitted = requests <= demand.page_count;
    // A frame that was in flight while the atlas changed says nothing about the new one.
    if (requests == 0 || demand.page_count != capacity_ || demand.texel != texel_size(plain_, halvings_)) return fitted;

    dropping_ = !fitted && capacity_ == max_pages && halvings_ == max_halvings;
    if (demand.total > atlas_nearly_full * capacity_) {
        const auto wanted = static_cast<std::size_t>(demand.total * atlas_growth);
        capacity_ = std::clamp(shader::groups_for(wanted, page_step) * page_step, capacity_, max_pages);
    }
    if (requests > share_to_coarsen * max_pages)
        halvings_ = std::min(halvings_ + 1, max_halvings);
    else if (halvings_ > 0 && requests < share_to_sharpen * max_pages)
        --halvings_;
    return fitted || dropping_;
}

} // namespace fold::render
