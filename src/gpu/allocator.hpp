#pragma once

#include "gpu/check.hpp"

#include <list>
#include <map>
#include <memory>
#include <vector>

namespace fold::gpu {

enum class Memory {
    device,
    /// On the device, for what any shader may read without saying so. See `Device::tables`.
    table,
    host,
};

/// A stretch of one of the driver's allocations.
struct Allocation {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceSize size = 0;
    std::uint32_t type = 0;
    std::byte* mapped = nullptr; ///< Null where the host cannot reach it.
};

inline VkDeviceSize round_up(VkDeviceSize bytes, VkDeviceSize step) {
    return (bytes + step - 1) / step * step;
}

/// Cuts small allocations from shared blocks. When the best type of memory is full, it takes the next that will do.
class Allocator {
public:
    struct Def {
        VkDevice device = VK_NULL_HANDLE;
        VkPhysicalDeviceMemoryProperties memory{};
        VkDeviceSize granularity = 1; ///< What a buffer and an image in one block must keep apart by.
        bool spoils = false;          ///< Whether memory is handed out full of rubbish.
    };

    explicit Allocator(const Def& def) : def_(def) {}
    Allocator(const Allocator&) = delete;
    Allocator& operator=(const Allocator&) = delete;
    ~Allocator();

    /// The last copy gives it back, so the GPU must be done with it by then.
    std::shared_ptr<const Allocation> allocate(const VkMemoryRequirements& needs, Memory kind);

    VkDeviceSize granularity() const { return def_.granularity; }
    bool spoils() const { return def_.spoils; }
    /// What the driver has given.
    std::uint64_t allocated_bytes() const { return allocated_; }
    /// What of that has been handed out, but for `Memory::host`.
    std::uint64_t used_bytes() const { return used_; }
    /// What should be on the device, but lies in the host's memory.
    std::uint64_t spilled_bytes() const { return spilled_; }

private:
    struct Block {
        Allocation whole;
        bool shared = false;
        std::map<VkDeviceSize, VkDeviceSize> gaps; ///< Their ends, by their starts.
    };
    using Blocks = std::list<Block>;

    std::vector<std::uint32_t> types_for(const VkMemoryRequirements& needs, Memory kind) const;
    bool has(std::uint32_t type, VkMemoryPropertyFlags flags) const;
    /// Returns false if that type of memory is full.
    bool add_block(std::uint32_t type, VkDeviceSize size, bool shared);
    std::shared_ptr<const Allocation> cut(Blocks::iterator block, const VkMemoryRequirements& needs, Memory kind);
    void give_back(Blocks::iterator block, VkDeviceSize start, VkDeviceSize end);

    Def def_;
    Blocks blocks_;
    std::uint64_t allocated_ = 0;
    std::uint64_t used_ = 0;
    std::uint64_t spilled_ = 0;
};

} // namespace fold::gpu
