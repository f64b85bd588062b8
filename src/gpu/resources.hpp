#pragma once

#include "gpu/device.hpp"

#include <memory>

/// Buffers and images are shared handles. The last copy retires the resource, so it may be dropped while in use.
namespace fold::gpu {

/// Where in an allocation a resource lies that shares it with others.
struct Site {
    std::shared_ptr<const Allocation> allocation;
    VkDeviceSize offset = 0;
};

class Buffer {
public:
    /// A smaller buffer is given this size, since Vulkan has no empty one.
    static constexpr VkDeviceSize min_size = 16;

    Buffer() = default;
    Buffer(Device& device, VkDeviceSize size, Memory memory = Memory::device);
    Buffer(Device& device, VkDeviceSize size, const Site& site);
    static VkMemoryRequirements needs(const Device& device, VkDeviceSize size);
    /// Some of its bytes as a buffer of their own, whose uses are noted apart.
    Buffer slice(VkDeviceSize offset, VkDeviceSize size) const;

    explicit operator bool() const { return state_ != nullptr; }
    /// Whether there is another copy of this handle.
    bool is_shared() const { return state_.use_count() > 1; }
    Use use(Access access) const { return {&state_->usage, access}; }

    VkBuffer handle() const { return state_->buffer; }
    /// Where it starts in its handle.
    VkDeviceSize offset() const { return state_->offset; }
    VkDeviceSize size() const { return state_ ? state_->size : 0; }
    /// Zero for an empty handle.
    VkDeviceAddress address() const { return state_ ? state_->address : 0; }
    /// For a buffer in `Memory::host`.
    std::byte* mapped() const { return state_->mapped; }

private:
    struct State {
        VkBuffer buffer = VK_NULL_HANDLE;
        Site site;
        std::shared_ptr<const State> whole; ///< Of a slice.
        Usage usage;
        VkDeviceSize offset = 0;
        VkDeviceSize size = 0;
        VkDeviceAddress address = 0;
        std::byte* mapped = nullptr;
    };
    std::shared_ptr<State> state_;
};

/// Every image can be sampled and copied. This is what else it can be.
enum class ImageUse { texture, storage };

struct ImageDef {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT;
    ImageUse use = ImageUse::storage;
    std::uint32_t levels = 1;

    bool operator==(const ImageDef&) const = default;
};

/// A two-dimensional image. `Commands::make_image` makes one that is ready to use.
class Image {
public:
    Image() = default;
    Image(Device& device, const ImageDef& def);
    Image(Device& device, const ImageDef& def, const Site& site);
    /// Stands for one of a swapchain's images. It cannot be sampled.
    Image(Device& device, const ImageDef& def, VkImage borrowed);
    static VkMemoryRequirements needs(const Device& device, const ImageDef& def);

    explicit operator bool() const { return state_ != nullptr; }
    /// Whether there is another copy of this handle.
    bool is_shared() const { return state_.use_count() > 1; }
    Use use(Access access) const { return {state_->usage, access}; }
    VkImage handle() const { return state_->image; }
    const ImageDef& def() const { return state_->def; }

    /// Its index among the shaders' sampled images.
    std::uint32_t sampled() const { return state_->sampled.front(); }
    /// One level's index among the shaders' storage images.
    std::uint32_t storage(std::uint32_t level = 0) const { return state_->storage[level]; }

private:
    struct State {
        ImageDef def;
        VkImage image = VK_NULL_HANDLE;
        Site site;
        Usage* usage = nullptr;
        std::vector<VkImageView> views;
        std::vector<std::uint32_t> sampled;
        std::vector<std::uint32_t> storage;
    };
    Image(Device& device, const ImageDef& def, bool owned);
    VkImageView add_view(Device& device, std::uint32_t first_level, std::uint32_t levels);

    std::shared_ptr<State> state_;
};

} // namespace fold::gpu
