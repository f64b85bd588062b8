#include "gpu/constant_pages.hpp"

#include <algorithm>
#include <cassert>

namespace fold::gpu {
namespace {

constexpr std::uint32_t blocks_in_a_page = 128;
constexpr VkDeviceSize constant_page_bytes = VkDeviceSize{blocks_in_a_page} * max_constants_bytes;
static_assert(max_constants_bytes % 256 == 0, "the most that a device may ask a uniform buffer to be aligned to");

} // namespace

ConstantPages::~ConstantPages() {
    for (const Page& page : pages_) vkDestroyDescriptorPool(device_.handle(), page.pool, nullptr);
}

void ConstantPages::add_page() {
    constexpr const char* doing = "making room for constants";
    pages_.push_back({Buffer(device_, constant_page_bytes, Memory::host), Buffer(device_, constant_page_bytes)});
    Page& page = pages_.back();
    const VkDescriptorPoolSize one{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1};
    const VkDescriptorPoolCreateInfo pool{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &one};
    check(vkCreateDescriptorPool(device_.handle(), &pool, nullptr, &page.pool), doing);
    VkDescriptorSetLayout layout = device_.constants_layout();
    const VkDescriptorSetAllocateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, page.pool, 1,
                                          &layout};
    check(vkAllocateDescriptorSets(device_.handle(), &set, &page.set), doing);
    const VkDescriptorBufferInfo block{page.on_device.handle(), 0, max_constants_bytes};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = page.set,
                                     .descriptorCount = 1,
                                     .descriptorType = one.type,
                                     .pBufferInfo = &block};
    vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
}

ConstantPages::Block ConstantPages::add(std::span<const std::byte> bytes) {
    assert(bytes.size() <= max_constants_bytes);
    const bool is_new = count_ == 0 || !std::equal(bytes.begin(), bytes.end(), last_.begin(), last_.end());
    if (is_new && count_++ == pages_.size() * blocks_in_a_page) add_page();
    const Page& page = pages_[(count_ - 1) / blocks_in_a_page];
    const std::uint32_t offset = (count_ - 1) % blocks_in_a_page * max_constants_bytes;
    if (is_new) {
        last_.assign(bytes.begin(), bytes.end());
        std::copy(bytes.begin(), bytes.end(), page.on_host.mapped() + offset);
    }
    return {page.set, offset};
}

void ConstantPages::record_copies(VkCommandBuffer commands) const {
    for (std::uint32_t first = 0; first < count_; first += blocks_in_a_page) {
        const Page& page = pages_[first / blocks_in_a_page];
        const VkBufferCopy used{0, 0, VkDeviceSize{std::min(count_ - first, blocks_in_a_page)} * max_constants_bytes};
        vkCmdCopyBuffer(commands, page.on_host.handle(), page.on_device.handle(), 1, &used);
    }
}

} // namespace fold::gpu
