#include "render/lighting/shadows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fold::render {
namespace {

constexpr uint max_pages = 4096;
constexpr int max_halvings = 8;
constexpr double atlas_nearly_full = 0.8;
/// An atlas that grows gets this many times the pages that the frame asked for.
constexpr double atlas_growth = 1.6;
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

} // namespace

void Shadows::prepare(Lists& lists, const GpuScene& scene) const {
    lists.start_of(shader::list_missing_pages).capacity = capacity_;
    lists.start_of(shader::list_shadow_views).capacity = capacity_ * shader::max_stretches;
    lists.start_of(shader::list_shadow_views).groups_y = Geometry::chunk_slices(scene);
}

void Shadows::keep_pages(const Recording& recording, bool plain) {
    const uint count = capacity_;
    if (const std::size_t bytes = std::size_t{count} * shader::page_texels * sizeof(uint); atlas_.size() != bytes) {
        atlas_ = gpu::Buffer(recording.device(), bytes);
        has_pages_ = false;
    }
    plain_ = plain;
    shader::Constants& constants = recording.constants;
    constants.atlas = atlas_.address();
    constants.page_count = count;
    constants.shadow_texel = texel_size(plain, halvings_);
    constants.page_table = table_.make_room(recording, shader::page_table_size * sizeof(shader::PageEntry));
    constants.pages = pages_.make_room(recording, count * sizeof(shader::Page));
    constants.page_views = page_views_.make_room(recording, count * shader::max_stretches * sizeof(shader::Projection));
    constants.missing_pages = missing_.make_room(recording, count * sizeof(uint));
    constants.free_pages = free_.make_room(recording, 2 * count * sizeof(uint));
    constants.shadow_views = views_.make_room(recording, count * shader::max_stretches * sizeof(shader::Projection));
    constants.waiting_blocks = waiting_.make_room(recording, 2 * std::size_t{constants.block_capacity} * sizeof(uint));

    recording.commands.mark("shadow cache");
    recording.commands.fill(table_.buffer(), 0);
    recording.commands.fill(waiting_.buffer(), 0, 0, constants.block_capacity * sizeof(uint));
    if (!std::exchange(has_pages_, true)) recording.commands.fill(pages_.buffer(), 0);
    recording.commands.barrier();
    recording.commands.dispatch(recording.programs.compute("lighting/keep_pages.comp"), {}, count);
    recording.commands.barrier();
}

void Shadows::draw_missing(const Geometry& geometry) const {
    const Recording& recording = geometry.recording;
    recording.commands.mark("shadow cull");
    recording.commands.dispatch(recording.programs.compute("lighting/offer_pages.comp"), {},
                                shader::groups_for(capacity_));
    recording.commands.barrier();
    recording.commands.dispatch(recording.programs.compute("lighting/assign_pages.comp"), {},
                                shader::groups_for(shader::page_table_size));
    recording.commands.barrier();
    geometry.cull(shader::shadow_phase);
    recording.commands.mark("shadow draw");
    geometry.lists.dispatch(recording, shader::list_missing_pages,
                            recording.programs.compute("lighting/clear_pages.comp"));
    geometry.draw(shader::shadow_phase);
}

bool Shadows::review(std::span<const shader::List> counters, const shader::Constants& constants) {
    const uint requests = counters[shader::list_page_requests].count;
    const bool fitted = requests <= constants.page_count;
    // A frame that was in flight while the atlas changed says nothing about the new one.
    if (requests == 0 || constants.page_count != capacity_ || constants.shadow_texel != texel_size(plain_, halvings_))
        return fitted;

    dropping_ = !fitted && capacity_ == max_pages && halvings_ == max_halvings;
    if (requests > atlas_nearly_full * capacity_) {
        const auto wanted = static_cast<std::size_t>(requests * atlas_growth);
        capacity_ = std::min(shader::groups_for(wanted, page_step) * page_step, max_pages);
    }
    if (requests > share_to_coarsen * max_pages)
        halvings_ = std::min(halvings_ + 1, max_halvings);
    else if (halvings_ > 0 && requests < share_to_sharpen * max_pages)
        --halvings_;
    return fitted || dropping_;
}

} // namespace fold::render
