#pragma once

#include "gpu/allocator.hpp"
#include "gpu/hazards.hpp"
#include "gpu/instance.hpp"

#include <atomic>
#include <deque>
#include <functional>
#include <optional>

namespace fold::gpu {

inline constexpr std::uint32_t max_sampled_images = 4096;
inline constexpr std::uint32_t max_storage_images = 4096;
inline constexpr std::uint32_t max_samplers = 64;
inline constexpr std::uint32_t max_push_bytes = 128;

/// The arrays of descriptor set 0, by binding. Set 1 holds one uniform buffer: a command's constants.
enum class Binding : std::uint32_t { sampled_images, storage_images, samplers };

/// What ties a submission to a swapchain's image. Either may be null.
struct Handshake {
    VkSemaphore wait = VK_NULL_HANDLE;
    VkSemaphore signal = VK_NULL_HANDLE;
};

/// A device with one queue, and the one pipeline layout that every shader shares.
/// Shaders reach buffers by address and images by index, and every image rests in the general layout.
class Device {
public:
    Device(const std::string& wanted, bool validate, bool presents = false);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    VkDevice handle() const { return device_; }
    const Instance& instance() const { return instance_; }
    VkQueue queue() const { return queue_; }
    /// Whether textures may have the BC formats.
    bool has_block_compression() const { return has_block_compression_; }
    const std::string& name() const { return name_; }
    const VkPhysicalDeviceProperties& properties() const { return properties_; }
    const std::string& warning() const { return instance_.warning(); }
    bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
    std::uint32_t queue_family() const { return instance_.queue_family(); }
    VkPipelineLayout layout() const { return layout_; }
    VkDescriptorSet resources() const { return resources_; }
    VkDescriptorSetLayout constants_layout() const { return constants_layout_; }
    VkPipelineCache pipeline_cache() const { return pipeline_cache_; }
    void check_validation() { instance_.check_validation(); }

    Allocator& allocator() { return *allocator_; }
    const Allocator& allocator() const { return *allocator_; }
    Hazards& hazards() { return hazards_; }
    /// Stands for every buffer in `Memory::table` at once.
    Usage& tables() { return tables_; }
    /// Stands for every image. Shaders index one array of them, so Vulkan's validation cannot tell which a shader uses.
    Usage& images() { return images_; }

    std::uint32_t bind(Binding binding, VkImageView view);
    void unbind(Binding binding, std::uint32_t index);
    /// Returns its index. It lives as long as the device.
    std::uint32_t add_sampler(const VkSamplerCreateInfo& info);

    /// Runs `destroy` once the GPU has finished all that is submitted or being recorded.
    void retire(std::function<void()> destroy);
    /// Returns the submission's number.
    std::uint64_t submit(std::span<const VkCommandBuffer> commands, VkFence fence, const Handshake& handshake);
    void finished(std::uint64_t submission);

    /// Makes the destructor write the pipeline cache to disk. Any thread may call it.
    void note_new_pipeline() { has_new_pipelines_ = true; }

private:
    struct Slots {
        std::uint32_t used = 0;
        std::vector<std::uint32_t> free;
    };

    void make_layout();
    void write_descriptor(Binding binding, std::uint32_t index, const VkDescriptorImageInfo& info);
    void open_pipeline_cache();
    void save_pipeline_cache() const;

    Instance instance_;
    VkPhysicalDeviceProperties properties_{};
    std::string name_;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkDescriptorSetLayout resources_layout_ = VK_NULL_HANDLE;
    VkDescriptorSetLayout constants_layout_ = VK_NULL_HANDLE;
    VkDescriptorPool pool_ = VK_NULL_HANDLE;
    VkDescriptorSet resources_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipelineCache pipeline_cache_ = VK_NULL_HANDLE;
    std::atomic<bool> has_new_pipelines_ = false;
    bool has_block_compression_ = false;
    std::vector<VkSampler> samplers_;
    Slots slots_[2];
    std::optional<Allocator> allocator_;
    Hazards hazards_;
    Usage tables_;
    Usage images_;
    std::uint64_t submitted_ = 0;
    std::deque<std::pair<std::uint64_t, std::function<void()>>> retired_;
};

} // namespace fold::gpu
