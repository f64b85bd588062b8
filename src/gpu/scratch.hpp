#pragma once

#include "gpu/commands.hpp"

namespace fold::gpu {

/// Buffers and images that share memory. Each keeps its place for as long as anyone holds its handle, and commands that
/// are recorded after that may get the same memory. A new one's content is undefined.
///
/// A frame that asks for what the last one did gets the same resources, so nothing is made or allocated.
class Scratch {
public:
    Buffer buffer(Commands& commands, VkDeviceSize size);
    /// It must be a storage image.
    Image image(Commands& commands, const ImageDef& def);

    /// Once a frame. Lets go of what has not been asked for in a while.
    void age();
    /// For when the sizes that will be asked for have changed. Handles that are out stay good.
    void clear() { chunks_.clear(); }

private:
    /// A buffer or an image.
    struct Tenant {
        VkDeviceSize start = 0;
        VkDeviceSize end = 0;
        Buffer buffer;
        Image image;
        std::uint32_t idle_frames = 0;

        bool is_held() const { return buffer.is_shared() || image.is_shared(); }
    };
    struct Chunk {
        std::shared_ptr<const Allocation> allocation;
        VkDeviceSize size = 0;
        Buffer whole;                ///< Its buffers are slices of this.
        std::vector<Tenant> tenants; ///< By start. Those that are held never overlap.
    };

    struct Place {
        Chunk& chunk;
        Tenant& tenant;
    };

    struct Gap {
        Chunk* chunk = nullptr;
        VkDeviceSize start = 0;
        VkDeviceSize size = 0;
    };

    static std::optional<Gap> smallest_gap(Chunk& chunk, const VkMemoryRequirements& needs);
    /// The smallest gap that suits it, or a new chunk. Unless a tenant there `matches`, it has a new one with no
    /// resource.
    Place find_place(Device& device, const VkMemoryRequirements& asked,
                     const std::function<bool(const Tenant&)>& matches);

    std::vector<Chunk> chunks_;
};

} // namespace fold::gpu
