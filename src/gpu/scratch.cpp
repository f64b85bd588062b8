#include "gpu/scratch.hpp"

#include <algorithm>
#include <cassert>

namespace fold::gpu {
namespace {

constexpr std::uint32_t max_idle_frames = 64;
/// So that the chunk of one resource can later hold two of half its size, each with its own padding.
constexpr VkDeviceSize chunk_headroom = 64 << 10;
/// A small resource in a large gap would keep a large one out of it.
constexpr VkDeviceSize max_gap_ratio = 5;

} // namespace

std::optional<Scratch::Gap> Scratch::smallest_gap(Chunk& chunk, const VkMemoryRequirements& needs) {
    if ((needs.memoryTypeBits >> chunk.allocation->type & 1) == 0) return std::nullopt;
    const VkDeviceSize base = chunk.allocation->offset;
    std::optional<Gap> best;
    VkDeviceSize free_from = 0;
    const auto offer = [&](VkDeviceSize end) {
        const VkDeviceSize start = round_up(base + free_from, needs.alignment) - base;
        const bool fits = start + needs.size <= end && end - start <= max_gap_ratio * needs.size + chunk_headroom;
        if (fits && (!best || end - start < best->size)) best = {&chunk, start, end - start};
    };
    for (const Tenant& tenant : chunk.tenants) {
        if (!tenant.is_held()) continue;
        offer(tenant.start);
        free_from = tenant.end;
    }
    offer(chunk.size);
    return best;
}

Scratch::Place Scratch::find_place(Device& device, const VkMemoryRequirements& asked,
                                   const std::function<bool(const Tenant&)>& matches) {
    const VkDeviceSize granularity = device.allocator().granularity();
    const VkMemoryRequirements needs{round_up(asked.size, granularity), std::max(asked.alignment, granularity),
                                     asked.memoryTypeBits};
    std::optional<Gap> best;
    for (Chunk& chunk : chunks_)
        if (const auto gap = smallest_gap(chunk, needs); gap && (!best || gap->size < best->size)) best = gap;
    if (!best) {
        const VkMemoryRequirements as_buffer = Buffer::needs(device, needs.size + chunk_headroom);
        const VkMemoryRequirements both{as_buffer.size, std::max(needs.alignment, as_buffer.alignment),
                                        needs.memoryTypeBits};
        chunks_.push_back({device.allocator().allocate(both, Memory::device), needs.size + chunk_headroom});
        best = {&chunks_.back()};
    }

    std::vector<Tenant>& tenants = best->chunk->tenants;
    const VkDeviceSize start = best->start;
    auto tenant = std::ranges::find_if(
        tenants, [&](const Tenant& one) { return one.start > start || (one.start == start && matches(one)); });
    if (tenant == tenants.end() || tenant->start != start) tenant = tenants.insert(tenant, {start, start + needs.size});
    tenant->idle_frames = 0;
    return {*best->chunk, *tenant};
}

Buffer Scratch::buffer(Commands& commands, VkDeviceSize size) {
    Device& device = commands.device();
    const auto matches = [&](const Tenant& one) { return one.buffer.size() == std::max(size, Buffer::min_size); };
    const auto [chunk, tenant] = find_place(device, Buffer::needs(device, size), matches);
    if (!chunk.whole) chunk.whole = Buffer(device, chunk.size, Site{chunk.allocation});
    if (!tenant.buffer) tenant.buffer = chunk.whole.slice(tenant.start, size);
    commands.take_over(tenant.buffer);
    return tenant.buffer;
}

Image Scratch::image(Commands& commands, const ImageDef& def) {
    assert(def.use == ImageUse::storage);
    Device& device = commands.device();
    const auto matches = [&](const Tenant& one) { return one.image && one.image.def() == def; };
    const auto [chunk, tenant] = find_place(device, Image::needs(device, def), matches);
    if (!tenant.image) tenant.image = Image(device, def, {chunk.allocation, tenant.start});
    commands.take_over(tenant.image);
    return tenant.image;
}

void Scratch::age() {
    for (Chunk& chunk : chunks_) {
        for (Tenant& tenant : chunk.tenants) tenant.idle_frames = tenant.is_held() ? 0 : tenant.idle_frames + 1;
        std::erase_if(chunk.tenants, [](const Tenant& tenant) { return tenant.idle_frames > max_idle_frames; });
    }
    std::erase_if(chunks_, [](const Chunk& chunk) { return chunk.tenants.empty(); });
}

} // namespace fold::gpu
