#include "gpu/resources.hpp"

#include <algorithm>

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

} // namespace

Buffer::Buffer(Device& device, VkDeviceSize size, Memory memory)
    : state_(retiring<State>(device, [&device](const State& state) {
          vkDestroyBuffer(device.handle(), state.buffer, nullptr);
          device.free(state.memory, state.allocated);
      })) {
    constexpr const char* doing = "making a buffer";
    state_->size = std::max(size, min_size);
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = state_->size + read_slack,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                           VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    check(vkCreateBuffer(device.handle(), &info, nullptr, &state_->buffer), doing);
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device.handle(), state_->buffer, &needs);
    constexpr VkMemoryPropertyFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    state_->memory = memory == Memory::device ? device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
                                              : device.allocate(needs, host, VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    state_->allocated = needs.size;
    check(vkBindBufferMemory(device.handle(), state_->buffer, state_->memory, 0), doing);
    const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, state_->buffer};
    state_->address = vkGetBufferDeviceAddress(device.handle(), &query);
    if (memory == Memory::device) return;
    void* mapped = nullptr;
    check(vkMapMemory(device.handle(), state_->memory, 0, VK_WHOLE_SIZE, 0, &mapped), doing);
    state_->mapped = static_cast<std::byte*>(mapped);
}

Image::Image(Device& device, const ImageDef& def)
    : state_(retiring<State>(device, [&device](const State& state) {
          for (const std::uint32_t index : state.sampled) device.unbind(Binding::sampled_images, index);
          for (const std::uint32_t index : state.storage) device.unbind(Binding::storage_images, index);
          for (VkImageView view : state.views) vkDestroyImageView(device.handle(), view, nullptr);
          vkDestroyImage(device.handle(), state.image, nullptr);
          device.free(state.memory, state.allocated);
      })) {
    state_->def = def;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = def.format,
                                 .extent = {def.width, def.height, 1},
                                 .mipLevels = def.levels,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage_of(def)};
    check(vkCreateImage(device.handle(), &info, nullptr, &state_->image), "making an image");
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device.handle(), state_->image, &needs);
    state_->memory = device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    state_->allocated = needs.size;
    check(vkBindImageMemory(device.handle(), state_->image, state_->memory, 0), "making an image");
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
