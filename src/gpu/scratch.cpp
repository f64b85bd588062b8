#include "gpu/scratch.hpp"

#include <algorithm>
#include <cassert>

namespace fold::gpu {
namespace {

constexpr std::uint32_t max_idle_frames = 64;
/// So that the chunk of one resource can later hold two of half its size, each with its own padding.
constexpr VkDeviceSize chunk_headroom = 64 << 10;

} // namespace

Scratch::Place Scratch::find_place(Device& device, const VkMemoryRequirements& needs,
                                   const std::function<bool(const Tenant&)>& matches) {
    const VkDeviceSize alignment = std::max(needs.alignment, device.allocator().granularity());
    const VkDeviceSize size = round_up(needs.size, device.allocator().granularity());
    for (std::size_t index = 0;; ++index) {
        if (index == chunks_.size()) {
            const VkMemoryRequirements as_buffer = Buffer::needs(device, size + chunk_headroom);
            const VkMemoryRequirements both{as_buffer.size, std::max(alignment, as_buffer.alignment),
                                            needs.memoryTypeBits};
            chunks_.push_back({device.allocator().allocate(both, Memory::device), size + chunk_headroom});
        }
        auto& [allocation, chunk_size, whole, tenants] = chunks_[index];
        if ((needs.memoryTypeBits >> allocation->type & 1) == 0) continue;
        const VkDeviceSize base = allocation->offset;
        VkDeviceSize start = round_up(base, alignment) - base;
        for (const Tenant& tenant : tenants)
            if (tenant.is_held() && tenant.start < start + size && tenant.end > start)
                start = round_up(base + tenant.end, alignment) - base;
        if (start + size > chunk_size) continue;

        auto tenant = std::find_if(tenants.begin(), tenants.end(), [&](const Tenant& one) {
            return one.start > start || (one.start == start && matches(one));
        });
        if (tenant == tenants.end() || tenant->start != start) tenant = tenants.insert(tenant, {start, start + size});
        tenant->idle_frames = 0;
        return {chunks_[index], *tenant};
    }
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
