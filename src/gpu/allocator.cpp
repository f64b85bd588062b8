#include "gpu/allocator.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace fold::gpu {
namespace {

constexpr VkDeviceSize shared_block_bytes = 8 << 20;
/// Anything larger has a block of its own.
constexpr VkDeviceSize max_shared_bytes = shared_block_bytes / 4;

constexpr VkMemoryPropertyFlags on_device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags host_cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr const char* allocating = "allocating a buffer or an image";

} // namespace

Allocator::~Allocator() {
    assert(blocks_.empty());
}

bool Allocator::has(std::uint32_t type, VkMemoryPropertyFlags flags) const {
    return (def_.memory.memoryTypes[type].propertyFlags & flags) == flags;
}

std::vector<std::uint32_t> Allocator::types_for(const VkMemoryRequirements& needs, Memory kind) const {
    std::vector<std::uint32_t> types;
    for (std::uint32_t type = 0; type < def_.memory.memoryTypeCount; ++type) {
        const VkMemoryType& about = def_.memory.memoryTypes[type];
        // Memory with any other property is for a special use, and needs a feature that is off.
        const bool ordinary = (about.propertyFlags & ~(on_device | mappable | host_cached)) == 0;
        const bool allowed = (needs.memoryTypeBits >> type & 1) != 0 && (kind != Memory::host || has(type, mappable));
        if (ordinary && allowed && needs.size <= def_.memory.memoryHeaps[about.heapIndex].size) types.push_back(type);
    }
    const VkMemoryPropertyFlags preferred = kind == Memory::host ? host_cached : on_device;
    std::stable_partition(types.begin(), types.end(), [&](std::uint32_t type) { return has(type, preferred); });
    return types;
}

bool Allocator::add_block(std::uint32_t type, VkDeviceSize size, bool shared) {
    const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressable, size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkResult result = vkAllocateMemory(def_.device, &info, nullptr, &memory);
    void* mapped = nullptr;
    if (result == VK_SUCCESS && has(type, mappable)) {
        result = vkMapMemory(def_.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
        if (result != VK_SUCCESS) vkFreeMemory(def_.device, memory, nullptr);
    }
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_MEMORY_MAP_FAILED) return false;
    check(result, allocating);
    blocks_.push_back({{memory, 0, size, type, static_cast<std::byte*>(mapped)}, shared, {{0, size}}});
    allocated_ += size;
    return true;
}

std::shared_ptr<const Allocation> Allocator::allocate(const VkMemoryRequirements& needs, Memory kind) {
    const VkMemoryRequirements padded{round_up(needs.size, def_.granularity),
                                      std::max(needs.alignment, def_.granularity), needs.memoryTypeBits};
    const bool small = padded.size <= max_shared_bytes;
    for (const std::uint32_t type : types_for(padded, kind)) {
        for (auto block = blocks_.begin(); small && block != blocks_.end(); ++block) {
            if (!block->shared || block->whole.type != type) continue;
            if (auto allocation = cut(block, padded, kind)) return allocation;
        }
        if ((small && add_block(type, shared_block_bytes, true)) || add_block(type, padded.size, false))
            return cut(std::prev(blocks_.end()), padded, kind);
    }
    check(VK_ERROR_OUT_OF_DEVICE_MEMORY, allocating);
    return nullptr;
}

std::shared_ptr<const Allocation> Allocator::cut(Blocks::iterator block, const VkMemoryRequirements& needs,
                                                 Memory kind) {
    const auto gap = std::find_if(block->gaps.begin(), block->gaps.end(), [&](const auto& one) {
        return round_up(one.first, needs.alignment) + needs.size <= one.second;
    });
    if (gap == block->gaps.end()) return nullptr;
    const auto [gap_start, gap_end] = *gap;
    const VkDeviceSize start = round_up(gap_start, needs.alignment);
    const VkDeviceSize end = start + needs.size;
    block->gaps.erase(gap);
    if (gap_start < start) block->gaps[gap_start] = start;
    if (end < gap_end) block->gaps[end] = gap_end;

    const Allocation& whole = block->whole;
    std::byte* const mapped = whole.mapped != nullptr ? whole.mapped + start : nullptr;
    // Fresh memory is often zero, which hides a read of what nothing wrote. This makes it a NaN, or a huge index.
    if (def_.spoils && mapped != nullptr) std::memset(mapped, 0xFF, needs.size);
    const VkDeviceSize spilled = kind != Memory::host && !has(whole.type, on_device) ? needs.size : 0;
    spilled_ += spilled;
    const VkDeviceSize used = kind != Memory::host ? needs.size : 0;
    used_ += used;
    return {new Allocation{whole.memory, start, needs.size, whole.type, mapped},
            [this, block, spilled, used](const Allocation* allocation) {
                spilled_ -= spilled;
                used_ -= used;
                give_back(block, allocation->offset, allocation->offset + allocation->size);
                delete allocation;
            }};
}

void Allocator::give_back(Blocks::iterator block, VkDeviceSize start, VkDeviceSize end) {
    std::map<VkDeviceSize, VkDeviceSize>& gaps = block->gaps;
    if (const auto after = gaps.extract(end)) end = after.mapped();
    if (const auto next = gaps.lower_bound(start); next != gaps.begin() && std::prev(next)->second == start)
        start = std::prev(next)->first;
    gaps[start] = end;
    if (end - start < block->whole.size) return;
    vkFreeMemory(def_.device, block->whole.memory, nullptr);
    allocated_ -= block->whole.size;
    blocks_.erase(block);
}

} // namespace fold::gpu
