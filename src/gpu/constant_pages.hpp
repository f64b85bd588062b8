#pragma once

#include "gpu/resources.hpp"

#include <span>

namespace fold::gpu {

inline constexpr std::uint32_t max_constants_bytes = 1024;

/// The blocks of constants that one submission's commands read. They are written on the host, and copied to the device
/// before the first command.
class ConstantPages {
public:
    /// How to bind a block as set 1.
    struct Block {
        VkDescriptorSet set = VK_NULL_HANDLE;
        std::uint32_t offset = 0;
    };

    explicit ConstantPages(Device& device) : device_(device) {}
    ConstantPages(const ConstantPages&) = delete;
    ConstantPages& operator=(const ConstantPages&) = delete;
    ~ConstantPages();

    /// The GPU must be done with the earlier blocks.
    void clear() { count_ = 0; }
    /// The same bytes as the last give the same block.
    Block add(std::span<const std::byte> bytes);
    void record_copies(VkCommandBuffer commands) const;

private:
    struct Page {
        Buffer on_host;
        Buffer on_device;
        VkDescriptorPool pool = VK_NULL_HANDLE;
        VkDescriptorSet set = VK_NULL_HANDLE;
    };

    void add_page();

    Device& device_;
    std::vector<Page> pages_;
    std::uint32_t count_ = 0;
    std::vector<std::byte> last_;
};

} // namespace fold::gpu
