#include "gpu/resources.hpp"

#include <algorithm>
#include <cassert>

namespace fold::gpu {
namespace {

/// A software driver may read one record past the end in a lane that is switched off.
constexpr VkDeviceSize read_slack = 256;

/// A new state whose last handle passes it to `destroy` once the GPU is done with it.
template <class State, class Destroy>
std::shared_ptr<State> retiring(Device& device, Destroy destroy) {
    return {new State, [&device, destroy](State* state) {
                device.retire([state, destroy] {
                    destroy(*state);
                    delete state;
                });
            }};
}

VkImageUsageFlags usage_of(const ImageDef& def) {
    const VkImageUsageFlags always =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    return def.use == ImageUse::storage ? always | VK_IMAGE_USAGE_STORAGE_BIT : always;
}

VkBufferCreateInfo buffer_info(VkDeviceSize size) {
    return {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
            .size = std::max(size, Buffer::min_size) + read_slack,
            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                     VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                     VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
}

VkImageCreateInfo image_info(const ImageDef& def) {
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = def.format,
            .extent = {def.width, def.height, 1},
            .mipLevels = def.levels,
            .arrayLayers = 1,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = usage_of(def)};
}

} // namespace

VkMemoryRequirements Buffer::needs(const Device& device, VkDeviceSize size) {
    const VkBufferCreateInfo info = buffer_info(size);
    const VkDeviceBufferMemoryRequirements query{VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS, nullptr, &info};
    VkMemoryRequirements2 answer{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetDeviceBufferMemoryRequirements(device.handle(), &query, &answer);
    return answer.memoryRequirements;
}

Buffer::Buffer(Device& device, VkDeviceSize size, Memory memory)
    : Buffer(device, size, Site{device.allocator().allocate(needs(device, size), memory)}) {
    if (memory == Memory::table) state_->usage.group = &device.tables();
}

Buffer::Buffer(Device& device, VkDeviceSize size, const Site& site)
    : state_(retiring<State>(
          device, [&device](const State& state) { vkDestroyBuffer(device.handle(), state.buffer, nullptr); })) {
    constexpr const char* doing = "making a buffer";
    state_->size = std::max(size, min_size);
    state_->site = site;
    const Allocation& allocation = *site.allocation;
    const VkBufferCreateInfo info = buffer_info(size);
    check(vkCreateBuffer(device.handle(), &info, nullptr, &state_->buffer), doing);
    VkMemoryRequirements own{};
    vkGetBufferMemoryRequirements(device.handle(), state_->buffer, &own);
    assert(site.offset + own.size <= allocation.size);
    check(vkBindBufferMemory(device.handle(), state_->buffer, allocation.memory, allocation.offset + site.offset),
          doing);
    const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, state_->buffer};
    state_->address = vkGetBufferDeviceAddress(device.handle(), &query);
    if (allocation.mapped != nullptr) state_->mapped = allocation.mapped + site.offset;
}

Buffer Buffer::slice(VkDeviceSize offset, VkDeviceSize size) const {
    size = std::max(size, min_size);
    assert(offset + size <= state_->size);
    Buffer part;
    part.state_ =
        std::make_shared<State>(State{.buffer = state_->buffer,
                                      .whole = state_,
                                      .offset = state_->offset + offset,
                                      .size = size,
                                      .address = state_->address + offset,
                                      .mapped = state_->mapped != nullptr ? state_->mapped + offset : nullptr});
    return part;
}

VkMemoryRequirements Image::needs(const Device& device, const ImageDef& def) {
    const VkImageCreateInfo info = image_info(def);
    const VkDeviceImageMemoryRequirements query{VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS, nullptr, &info};
    VkMemoryRequirements2 answer{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetDeviceImageMemoryRequirements(device.handle(), &query, &answer);
    return answer.memoryRequirements;
}

Image::Image(Device& device, const ImageDef& def)
    : Image(device, def, Site{device.allocator().allocate(needs(device, def), Memory::device)}) {}

Image::Image(Device& device, const ImageDef& def, bool owned)
    : state_(retiring<State>(device, [&device, owned](const State& state) {
          for (const std::uint32_t index : state.sampled) device.unbind(Binding::sampled_images, index);
          for (const std::uint32_t index : state.storage) device.unbind(Binding::storage_images, index);
          for (VkImageView view : state.views) vkDestroyImageView(device.handle(), view, nullptr);
          if (owned) vkDestroyImage(device.handle(), state.image, nullptr);
      })) {
    state_->def = def;
    state_->usage = &device.images();
}

Image::Image(Device& device, const ImageDef& def, VkImage borrowed) : Image(device, def, false) {
    state_->image = borrowed;
    if (def.use == ImageUse::storage)
        state_->storage.push_back(device.bind(Binding::storage_images, add_view(device, 0, 1)));
}

Image::Image(Device& device, const ImageDef& def, const Site& site) : Image(device, def, true) {
    constexpr const char* doing = "making an image";
    state_->site = site;
    const Allocation& allocation = *site.allocation;
    const VkImageCreateInfo info = image_info(def);
    check(vkCreateImage(device.handle(), &info, nullptr, &state_->image), doing);
    VkMemoryRequirements own{};
    vkGetImageMemoryRequirements(device.handle(), state_->image, &own);
    assert(site.offset + own.size <= allocation.size);
    check(vkBindImageMemory(device.handle(), state_->image, allocation.memory, allocation.offset + site.offset), doing);
    state_->sampled.push_back(device.bind(Binding::sampled_images, add_view(device, 0, def.levels)));
    if (def.use != ImageUse::storage) return;
    for (std::uint32_t level = 0; level < def.levels; ++level)
        state_->storage.push_back(device.bind(Binding::storage_images, add_view(device, level, 1)));
}

VkImageView Image::add_view(Device& device, std::uint32_t first_level, std::uint32_t levels) {
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = handle(),
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = def().format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, first_level, levels, 0, 1}};
    VkImageView view = VK_NULL_HANDLE;
    check(vkCreateImageView(device.handle(), &info, nullptr, &view), "making an image");
    return state_->views.emplace_back(view);
}

} // namespace fold::gpu
