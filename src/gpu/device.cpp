#include "gpu/device.hpp"

#include "core/files.hpp"

#include <fmt/core.h>

#include <array>

namespace fold::gpu {
namespace {

constexpr std::array<VkDescriptorPoolSize, 3> arrays{{{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, max_sampled_images},
                                                      {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, max_storage_images},
                                                      {VK_DESCRIPTOR_TYPE_SAMPLER, max_samplers}}};

/// A cache that has grown past this is started again.
constexpr std::uintmax_t max_cache_bytes = 64 << 20;

std::filesystem::path cache_file(const VkPhysicalDeviceProperties& device) {
    return cache_folder() / fmt::format("pipelines-{:x}-{:x}.bin", device.vendorID, device.deviceID);
}

} // namespace

Device::Device(const std::string& wanted, bool validate, bool presents) : instance_(wanted, validate, presents) {
    vkGetPhysicalDeviceProperties(instance_.physical(), &properties_);
    name_ = properties_.deviceName;

    Features features;
    for (const auto& feature : features.required()) *feature.second = VK_TRUE;
    VkPhysicalDeviceFeatures offered{};
    vkGetPhysicalDeviceFeatures(instance_.physical(), &offered);
    has_block_compression_ = offered.textureCompressionBC == VK_TRUE;
    features.v10.features.textureCompressionBC = offered.textureCompressionBC;
    const char* const swapchains = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family(),
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.v10,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = instance_.can_present() ? 1U : 0U,
                                  .ppEnabledExtensionNames = &swapchains};
    check(vkCreateDevice(instance_.physical(), &info, nullptr, &device_), "opening the device");
    vkGetDeviceQueue(device_, queue_family(), 0, &queue_);
    Allocator::Def memory{
        .device = device_, .granularity = properties_.limits.bufferImageGranularity, .spoils = validate};
    vkGetPhysicalDeviceMemoryProperties(instance_.physical(), &memory.memory);
    allocator_.emplace(memory);
    make_layout();
    open_pipeline_cache();
}

Device::~Device() {
    vkDeviceWaitIdle(device_);
    finished(UINT64_MAX);
    if (has_new_pipelines_) save_pipeline_cache();
    for (VkSampler sampler : samplers_) vkDestroySampler(device_, sampler, nullptr);
    vkDestroyPipelineCache(device_, pipeline_cache_, nullptr);
    vkDestroyPipelineLayout(device_, layout_, nullptr);
    vkDestroyDescriptorPool(device_, pool_, nullptr);
    vkDestroyDescriptorSetLayout(device_, constants_layout_, nullptr);
    vkDestroyDescriptorSetLayout(device_, resources_layout_, nullptr);
    vkDestroyDevice(device_, nullptr);
}

void Device::make_layout() {
    constexpr const char* doing = "making the pipeline layout";
    std::array<VkDescriptorSetLayoutBinding, arrays.size()> bindings{};
    std::array<VkDescriptorBindingFlags, arrays.size()> flags{};
    for (std::uint32_t index = 0; index < arrays.size(); ++index) {
        bindings[index] = {index, arrays[index].type, arrays[index].descriptorCount, VK_SHADER_STAGE_ALL};
        flags[index] = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                       VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
    }
    const VkDescriptorSetLayoutBindingFlagsCreateInfo bindless{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = flags.size(),
        .pBindingFlags = flags.data()};
    const VkDescriptorSetLayoutCreateInfo resources{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    .pNext = &bindless,
                                                    .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                                    .bindingCount = bindings.size(),
                                                    .pBindings = bindings.data()};
    check(vkCreateDescriptorSetLayout(device_, &resources, nullptr, &resources_layout_), doing);

    const VkDescriptorSetLayoutBinding uniform{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_ALL};
    const VkDescriptorSetLayoutCreateInfo constants{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &uniform};
    check(vkCreateDescriptorSetLayout(device_, &constants, nullptr, &constants_layout_), doing);

    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                          .maxSets = 1,
                                          .poolSizeCount = arrays.size(),
                                          .pPoolSizes = arrays.data()};
    check(vkCreateDescriptorPool(device_, &pool, nullptr, &pool_), doing);
    const VkDescriptorSetAllocateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = pool_,
                                          .descriptorSetCount = 1,
                                          .pSetLayouts = &resources_layout_};
    check(vkAllocateDescriptorSets(device_, &set, &resources_), doing);

    const std::array sets{resources_layout_, constants_layout_};
    const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, max_push_bytes};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = sets.size(),
                                            .pSetLayouts = sets.data(),
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &push};
    check(vkCreatePipelineLayout(device_, &layout, nullptr, &layout_), doing);
}

void Device::open_pipeline_cache() {
    // The driver ignores data that another version of it wrote.
    const std::string saved = read_file(cache_file(properties_), max_cache_bytes).value_or("");
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = saved.size(),
                                         .pInitialData = saved.data()};
    check(vkCreatePipelineCache(device_, &info, nullptr, &pipeline_cache_), "opening the pipeline cache");
}

void Device::save_pipeline_cache() const {
    std::size_t size = 0;
    if (vkGetPipelineCacheData(device_, pipeline_cache_, &size, nullptr) != VK_SUCCESS) return;
    std::string bytes(size, '\0');
    if (vkGetPipelineCacheData(device_, pipeline_cache_, &size, bytes.data()) != VK_SUCCESS) return;
    // A cache that cannot be written only costs time at the next start.
    (void)write_file(cache_file(properties_), bytes);
}

void Device::write_descriptor(Binding binding, std::uint32_t index, const VkDescriptorImageInfo& info) {
    const auto number = static_cast<std::uint32_t>(binding);
    if (index >= arrays[number].descriptorCount)
        throw Failure("too-many-textures",
                      fmt::format("The scene needs more than {} textures at once. Share or merge some.",
                                  arrays[number].descriptorCount));
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = resources_,
                                     .dstBinding = number,
                                     .dstArrayElement = index,
                                     .descriptorCount = 1,
                                     .descriptorType = arrays[number].type,
                                     .pImageInfo = &info};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
}

std::uint32_t Device::bind(Binding binding, VkImageView view) {
    Slots& slots = slots_[static_cast<std::uint32_t>(binding)];
    if (slots.free.empty()) slots.free.push_back(slots.used++);
    const std::uint32_t index = slots.free.back();
    write_descriptor(binding, index, {.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL});
    slots.free.pop_back();
    return index;
}

void Device::unbind(Binding binding, std::uint32_t index) {
    slots_[static_cast<std::uint32_t>(binding)].free.push_back(index);
}

std::uint32_t Device::add_sampler(const VkSamplerCreateInfo& info) {
    VkSampler sampler = VK_NULL_HANDLE;
    check(vkCreateSampler(device_, &info, nullptr, &sampler), "making a sampler");
    const auto index = static_cast<std::uint32_t>(samplers_.size());
    samplers_.push_back(sampler);
    write_descriptor(Binding::samplers, index, {.sampler = sampler});
    return index;
}

void Device::retire(std::function<void()> destroy) {
    retired_.emplace_back(submitted_ + 1, std::move(destroy));
}

std::uint64_t Device::submit(std::span<const VkCommandBuffer> commands, VkFence fence, const Handshake& handshake) {
    const VkPipelineStageFlags waiting_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = handshake.wait != VK_NULL_HANDLE ? 1U : 0U,
                            .pWaitSemaphores = &handshake.wait,
                            .pWaitDstStageMask = &waiting_stages,
                            .commandBufferCount = static_cast<std::uint32_t>(commands.size()),
                            .pCommandBuffers = commands.data(),
                            .signalSemaphoreCount = handshake.signal != VK_NULL_HANDLE ? 1U : 0U,
                            .pSignalSemaphores = &handshake.signal};
    check(vkQueueSubmit(queue_, 1, &info, fence), "starting a frame");
    return ++submitted_;
}

void Device::finished(std::uint64_t submission) {
    while (!retired_.empty() && retired_.front().first <= submission) {
        retired_.front().second();
        retired_.pop_front();
    }
}

} // namespace fold::gpu
