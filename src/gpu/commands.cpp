#include "gpu/commands.hpp"

#include "core/gpu_spans.hpp"

#include <foldspace/core/profile.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <chrono>
#include <cstring>
#include <utility>

namespace fold::gpu {
namespace {

constexpr std::uint32_t max_marks = 2048;
constexpr std::size_t staging_alignment = 16;
constexpr VkDeviceSize min_staging_bytes = 1 << 20;
/// A larger staging buffer served a load, and is not kept for the frames after it.
constexpr VkDeviceSize max_kept_staging_bytes = 32 << 20;
/// A thread that sleeps on a fence can wake half a millisecond late, which is a large part of a short frame.
constexpr std::chrono::milliseconds max_polling(2);

constexpr VkPipelineStageFlags2 all_stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
constexpr VkAccessFlags2 all_access = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

struct Scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
};

constexpr Scope all_commands{all_stages, all_access};
constexpr Scope host_reads{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};
/// All that passes do. A driver has fewer caches to flush for this than for all commands.
constexpr Scope pass_commands{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
                                  VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT |
                                  VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                              VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT |
                                  VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_2_TRANSFER_READ_BIT |
                                  VK_ACCESS_2_TRANSFER_WRITE_BIT};

void memory_barrier(VkCommandBuffer commands, const Scope& before, const Scope& after) {
    constexpr VkAccessFlags2 writes =
        VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT;
    const VkMemoryBarrier2 memory{
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, before.stages, before.access & writes, after.stages, after.access};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
    vkCmdPipelineBarrier2(commands, &info);
}

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageLayout copy_source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout copy_target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

void change_layout(VkCommandBuffer commands, const Image& image, VkImageLayout from, VkImageLayout to,
                   std::uint32_t level = 0, std::uint32_t levels = VK_REMAINING_MIP_LEVELS) {
    const VkImageMemoryBarrier2 change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                       .srcStageMask = all_stages,
                                       .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                       .dstStageMask = all_stages,
                                       .dstAccessMask = all_access,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .image = image.handle(),
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, level, levels, 0, 1}};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &info);
}

VkBufferImageCopy first_level(const Image& image, VkDeviceSize offset) {
    return {.bufferOffset = offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = {image.def().width, image.def().height, 1}};
}

void begin_recording(VkCommandBuffer commands) {
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &info), "recording a frame");
}

VkOffset3D far_corner(const ImageDef& def, std::uint32_t level) {
    return {static_cast<int>(std::max(def.width >> level, 1U)), static_cast<int>(std::max(def.height >> level, 1U)), 1};
}

/// For an image that is being copied into, and whose first level is filled. It returns to the general layout.
void fill_lower_levels(VkCommandBuffer commands, const Image& to) {
    change_layout(commands, to, copy_target, copy_source, 0, 1);
    for (std::uint32_t level = 1; level < to.def().levels; ++level) {
        const VkImageBlit halve{.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
                                .srcOffsets = {{}, far_corner(to.def(), level - 1)},
                                .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                .dstOffsets = {{}, far_corner(to.def(), level)}};
        vkCmdBlitImage(commands, to.handle(), copy_source, to.handle(), copy_target, 1, &halve, VK_FILTER_LINEAR);
        change_layout(commands, to, copy_target, copy_source, level, 1);
    }
    change_layout(commands, to, copy_source, general);
}

} // namespace

Commands::Commands(Device& device) : device_(device), constants_(device) {
    constexpr const char* doing = "making a command buffer";
    VkDevice handle = device.handle();
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = device.queue_family()};
    check(vkCreateCommandPool(handle, &pool, nullptr, &pool_), doing);
    const VkCommandBufferAllocateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(handle, &buffer, &prologue_), doing);
    check(vkAllocateCommandBuffers(handle, &buffer, &commands_), doing);
    const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    check(vkCreateFence(handle, &fence, nullptr, &fence_), doing);
    const VkQueryPoolCreateInfo timers{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                       .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                       .queryCount = max_marks + 1};
    check(vkCreateQueryPool(handle, &timers, nullptr, &timers_), doing);
}

Commands::~Commands() {
    VkDevice handle = device_.handle();
    if (submission_ != 0) vkWaitForFences(handle, 1, &fence_, VK_TRUE, UINT64_MAX);
    vkDestroyCommandPool(handle, pool_, nullptr);
    vkDestroyQueryPool(handle, timers_, nullptr);
    vkDestroyFence(handle, fence_, nullptr);
}

void Commands::begin() {
    wait();
    if (staging_.size() > 1) staging_.erase(staging_.begin(), staging_.end() - 1);
    if (!staging_.empty() && staging_.back().size() > max_kept_staging_bytes) staging_.clear();
    staged_ = 0;
    marks_.clear();
    constants_.clear();

    check(vkResetCommandPool(device_.handle(), pool_, 0), "recording a frame");
    begin_recording(commands_);
    vkCmdResetQueryPool(commands_, timers_, 0, max_marks + 1);
    VkDescriptorSet resources = device_.resources();
    for (const auto point : {VK_PIPELINE_BIND_POINT_COMPUTE, VK_PIPELINE_BIND_POINT_GRAPHICS})
        vkCmdBindDescriptorSets(commands_, point, device_.layout(), 0, 1, &resources, 0, nullptr);
    barrier();
}

void Commands::submit(const Handshake& handshake) {
    begin_recording(prologue_);
    constants_.record_copies(prologue_);
    check(vkEndCommandBuffer(prologue_), "recording a frame");
    vkCmdWriteTimestamp2(commands_, all_stages, timers_, marks_.size());
    memory_barrier(commands_, all_commands, host_reads);
    check(vkEndCommandBuffer(commands_), "recording a frame");
    device_.check_validation();
    check(vkResetFences(device_.handle(), 1, &fence_), "starting a frame");
    submitted_at_ = profile_time();
    submission_ = device_.submit(std::array{prologue_, commands_}, fence_, handshake);
}

bool Commands::done() const {
    return submission_ == 0 || vkGetFenceStatus(device_.handle(), fence_) != VK_NOT_READY;
}

void Commands::wait() {
    if (submission_ == 0) return;
    const ProfileSpan span("wait for the GPU");
    const auto deadline = std::chrono::steady_clock::now() + max_polling;
    while (!device_.is_software() && !done() && std::chrono::steady_clock::now() < deadline) {
    }
    check(vkWaitForFences(device_.handle(), 1, &fence_, VK_TRUE, UINT64_MAX), "drawing a frame");
    device_.finished(std::exchange(submission_, 0));
    if (is_profiling()) add_gpu_spans(&device_, submitted_at_, spans());
    device_.check_validation();
}

void Commands::mark(const char* name) {
    if (!timed_) return;
    assert(marks_.size() < max_marks);
    vkCmdWriteTimestamp2(commands_, all_stages, timers_, marks_.size());
    marks_.push_back(name);
    // The software driver takes the time only when something makes it wait.
    if (device_.is_software()) barrier();
}

std::vector<GpuSpan> Commands::spans() const {
    assert(done());
    std::vector<std::uint64_t> ticks(marks_.size() + 1);
    check(vkGetQueryPoolResults(device_.handle(), timers_, 0, ticks.size(), std::span(ticks).size_bytes(), ticks.data(),
                                sizeof(ticks[0]), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading timers");
    // A tick count times the period is too large for a double to hold to the nanosecond.
    const long double period = device_.properties().limits.timestampPeriod;
    const auto nanoseconds = [&](std::uint64_t tick) { return static_cast<std::int64_t>(tick * period); };
    std::vector<GpuSpan> spans;
    for (std::size_t index = 0; index < marks_.size(); ++index)
        spans.push_back(
            {marks_[index], nanoseconds(ticks[index]), nanoseconds(std::max(ticks[index + 1], ticks[index]))});
    return spans;
}

std::vector<Timing> Commands::timings() const {
    std::vector<Timing> timings;
    for (const GpuSpan& span : spans()) {
        auto same =
            std::ranges::find_if(timings, [&](const Timing& other) { return std::strcmp(other.name, span.name) == 0; });
        if (same == timings.end()) same = timings.insert(same, {span.name});
        same->milliseconds += static_cast<double>(span.end - span.start) / 1e6;
    }
    return timings;
}

void Commands::barrier() {
    device_.hazards().note_barrier();
    memory_barrier(commands_, all_commands, all_commands);
}

void Commands::order(std::span<const Use> uses) {
    if (device_.hazards().admit(uses)) memory_barrier(commands_, pass_commands, pass_commands);
}

void Commands::prepare(std::span<const Use> uses, std::span<const std::byte> constants) {
    order(uses);
    block_ = constants_.add(constants);
}

void Commands::take_over(const Buffer& buffer) {
    // Whatever had the memory may have been used in this epoch, so the buffer's first use must wait.
    device_.hazards().note(buffer.use(Access::write));
    if (device_.allocator().spoils()) fill(buffer, ~0U);
}

void Commands::take_over(const Image& image) {
    barrier();
    change_layout(commands_, image, VK_IMAGE_LAYOUT_UNDEFINED, general);
}

Staged Commands::stage(std::size_t size) {
    size = round_up(size, staging_alignment);
    if (staging_.empty() || staged_ + size > staging_.back().size()) {
        const VkDeviceSize doubled = staging_.empty() ? min_staging_bytes : staging_.back().size() * 2;
        staging_.emplace_back(device_, std::max<VkDeviceSize>(size, std::min(doubled, max_kept_staging_bytes)),
                              Memory::host);
        staged_ = 0;
    }
    const Buffer& buffer = staging_.back();
    const VkDeviceSize offset = std::exchange(staged_, staged_ + size);
    return {buffer.mapped() + offset, buffer.handle(), offset, buffer.address() + offset};
}

Staged Commands::stage_bytes(std::span<const std::byte> bytes) {
    const Staged staged = stage(bytes.size());
    std::copy(bytes.begin(), bytes.end(), staged.data);
    return staged;
}

void Commands::upload_bytes(const Buffer& to, VkDeviceSize offset, std::span<const std::byte> bytes, Access access) {
    if (!bytes.empty()) copy(stage_bytes(bytes), to, bytes.size(), offset, access);
}

void Commands::copy(const Staged& from, const Buffer& to, VkDeviceSize size, VkDeviceSize to_offset, Access access) {
    order(std::array{to.use(access)});
    const VkBufferCopy region{from.offset, to.offset() + to_offset, size};
    vkCmdCopyBuffer(commands_, from.buffer, to.handle(), 1, &region);
}

void Commands::copy(const Buffer& from, const Buffer& to, VkDeviceSize size, VkDeviceSize to_offset) {
    if (size == 0) return;
    order(std::array{from.use(Access::read), to.use(Access::write)});
    const VkBufferCopy region{from.offset(), to.offset() + to_offset, size};
    vkCmdCopyBuffer(commands_, from.handle(), to.handle(), 1, &region);
}

void Commands::fill(const Buffer& buffer, std::uint32_t word, VkDeviceSize offset) {
    order(std::array{buffer.use(Access::write)});
    vkCmdFillBuffer(commands_, buffer.handle(), buffer.offset() + offset, buffer.size() - offset, word);
}

Image Commands::make_image(const ImageDef& def, const VkClearColorValue& color) {
    Image image(device_, def);
    change_layout(commands_, image, VK_IMAGE_LAYOUT_UNDEFINED, copy_target);
    // A filter reads the texels beside those it wants with a weight of zero, which does not cancel a stray NaN.
    const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, def.levels, 0, 1};
    if (def.use == ImageUse::storage) vkCmdClearColorImage(commands_, image.handle(), copy_target, &color, 1, &whole);
    change_layout(commands_, image, copy_target, general);
    return image;
}

void Commands::upload(const Image& to, std::span<const std::byte> pixels) {
    const Staged staged = stage_bytes(pixels);
    const VkBufferImageCopy region = first_level(to, staged.offset);
    change_layout(commands_, to, general, copy_target);
    vkCmdCopyBufferToImage(commands_, staged.buffer, to.handle(), copy_target, 1, &region);
    fill_lower_levels(commands_, to);
}

void Commands::copy(const Image& from, const Image& to) {
    constexpr VkImageSubresourceLayers first{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy region{
        .srcSubresource = first, .dstSubresource = first, .extent = {to.def().width, to.def().height, 1}};
    change_layout(commands_, from, general, copy_source);
    change_layout(commands_, to, general, copy_target);
    vkCmdCopyImage(commands_, from.handle(), copy_source, to.handle(), copy_target, 1, &region);
    change_layout(commands_, from, copy_source, general);
    fill_lower_levels(commands_, to);
}

void Commands::copy(const Image& from, const Buffer& to) {
    order(std::array{to.use(Access::write)});
    const VkBufferImageCopy region = first_level(from, to.offset());
    change_layout(commands_, from, general, copy_source);
    vkCmdCopyImageToBuffer(commands_, from.handle(), copy_source, to.handle(), 1, &region);
    change_layout(commands_, from, copy_source, general);
}

void Commands::upload_rows(const Image& to, std::uint32_t level, std::uint32_t first_row, std::uint32_t rows,
                           std::span<const std::byte> bytes) {
    const Staged staged = stage_bytes(bytes);
    const VkBufferImageCopy region{.bufferOffset = staged.offset,
                                   .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                   .imageOffset = {0, static_cast<int>(first_row), 0},
                                   .imageExtent = {std::max(to.def().width >> level, 1U), rows, 1}};
    change_layout(commands_, to, general, copy_target, level, 1);
    vkCmdCopyBufferToImage(commands_, staged.buffer, to.handle(), copy_target, 1, &region);
    change_layout(commands_, to, copy_target, general, level, 1);
}

void Commands::halve_into_lower_levels(const Image& image) {
    change_layout(commands_, image, general, copy_target);
    fill_lower_levels(commands_, image);
}

void Commands::clear(const Image& image, const VkClearColorValue& color) {
    const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, image.def().levels, 0, 1};
    change_layout(commands_, image, general, copy_target);
    vkCmdClearColorImage(commands_, image.handle(), copy_target, &color, 1, &whole);
    change_layout(commands_, image, copy_target, general);
}

void Commands::stretch(const Image& from, const Image& to, const VkRect2D& area) {
    constexpr VkImageSubresourceLayers first{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const auto [x, y] = area.offset;
    const auto [width, height] = area.extent;
    const VkImageBlit region{.srcSubresource = first,
                             .srcOffsets = {{}, far_corner(from.def(), 0)},
                             .dstSubresource = first,
                             .dstOffsets = {{x, y, 0}, {x + static_cast<int>(width), y + static_cast<int>(height), 1}}};
    change_layout(commands_, from, general, copy_source);
    change_layout(commands_, to, general, copy_target);
    vkCmdBlitImage(commands_, from.handle(), copy_source, to.handle(), copy_target, 1, &region, VK_FILTER_LINEAR);
    change_layout(commands_, from, copy_source, general);
    change_layout(commands_, to, copy_target, general);
}

void Commands::hand_to_window(const Image& image) {
    change_layout(commands_, image, general, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Commands::bind(VkPipelineBindPoint point, const Pipeline& pipeline, Push push) {
    vkCmdBindPipeline(commands_, point, pipeline.handle());
    vkCmdBindDescriptorSets(commands_, point, device_.layout(), 1, 1, &block_.set, 1, &block_.offset);
    if (push.size > 0) vkCmdPushConstants(commands_, device_.layout(), VK_SHADER_STAGE_ALL, 0, push.size, push.data);
}

void Commands::dispatch(const Pipeline& pipeline, Push push, std::uint32_t x, std::uint32_t y) {
    bind(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, push);
    vkCmdDispatch(commands_, x, y, 1);
}

void Commands::dispatch_indirect(const Pipeline& pipeline, Push push, const Buffer& arguments, VkDeviceSize offset) {
    bind(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, push);
    vkCmdDispatchIndirect(commands_, arguments.handle(), arguments.offset() + offset);
}

void Commands::begin_drawing(std::uint32_t width, std::uint32_t height) {
    const VkRect2D area{{0, 0}, {width, height}};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area, .layerCount = 1};
    vkCmdBeginRendering(commands_, &info);
    const VkViewport viewport{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
    vkCmdSetViewport(commands_, 0, 1, &viewport);
    vkCmdSetScissor(commands_, 0, 1, &area);
}

void Commands::draw_indirect(const Pipeline& pipeline, Push push, const Buffer& arguments, VkDeviceSize offset) {
    bind(VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, push);
    vkCmdDrawIndirect(commands_, arguments.handle(), arguments.offset() + offset, 1, sizeof(VkDrawIndirectCommand));
}

void Commands::end_drawing() {
    vkCmdEndRendering(commands_);
}

} // namespace fold::gpu
