#pragma once

#include "core/gpu_spans.hpp"
#include "gpu/constant_pages.hpp"
#include "gpu/pipeline.hpp"

namespace fold::gpu {

/// Host memory that the GPU can read until the submission ends.
struct Staged {
    std::byte* data = nullptr;
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceAddress address = 0;
};

/// A value as push constants.
struct Push {
    const void* data = nullptr;
    std::uint32_t size = 0;

    Push() = default;
    template <class T>
    Push(const T& value) : data(&value), size(sizeof(T)) { // NOLINT: implicit on purpose
        static_assert(sizeof(T) <= max_push_bytes && sizeof(T) % 4 == 0);
    }
};

struct Timing {
    const char* name = nullptr;
    double milliseconds = 0;
};

/// One submission's commands, staging memory and timers. Copies and fills wait for earlier uses of their
/// buffers by themselves. A shader's uses must be given to `prepare`.
class Commands {
public:
    explicit Commands(Device& device);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands();

    Device& device() const { return device_; }

    /// Waits for the last submission, then starts recording after all earlier work.
    void begin();
    void submit(const Handshake& handshake = {});
    bool done() const;
    void wait();

    /// Starts timing under a name that must outlive the results, and ends the timing before.
    /// It does nothing once `stop_timing` has been called.
    void mark(const char* name);
    void stop_timing() { timed_ = false; }
    /// Of the last submission, which must be done. Spans of one name are added up.
    std::vector<Timing> timings() const;

    /// Comes before each dispatch, and before `begin_drawing`. It waits for the earlier commands that these uses
    /// conflict with, and gives the shaders their set 1.
    void prepare(std::span<const Use> uses, std::span<const std::byte> constants);
    /// Makes a resource ready whose memory others have used. Its content is undefined.
    void take_over(const Buffer& buffer);
    void take_over(const Image& image);

    Staged stage(std::size_t size);
    Staged stage_bytes(std::span<const std::byte> bytes);
    void upload_bytes(const Buffer& to, VkDeviceSize offset, std::span<const std::byte> bytes,
                      Access access = Access::write);
    /// For bytes that were written straight into a stage.
    void copy(const Staged& from, const Buffer& to, VkDeviceSize size, VkDeviceSize to_offset, Access access);
    void copy(const Buffer& from, const Buffer& to, VkDeviceSize size, VkDeviceSize to_offset = 0);
    void fill(const Buffer& buffer, std::uint32_t word, VkDeviceSize offset = 0);

    /// A storage image starts as one colour, and a texture undefined.
    Image make_image(const ImageDef& def, const VkClearColorValue& color = {});
    /// Fills the first level, and the others by halving it.
    void upload(const Image& to, std::span<const std::byte> pixels);
    /// The same, with the bits of another image that has the size of the first level.
    void copy(const Image& from, const Image& to);
    void copy(const Image& from, const Buffer& to);
    /// Fills some rows of one level. `bytes` has them as the image's format lays them out.
    void upload_rows(const Image& to, std::uint32_t level, std::uint32_t first_row, std::uint32_t rows,
                     std::span<const std::byte> bytes);
    void halve_into_lower_levels(const Image& image);
    void clear(const Image& image, const VkClearColorValue& color);
    /// Fills a rectangle with the whole of another image, filtered.
    void stretch(const Image& from, const Image& to, const VkRect2D& area);
    /// Makes a swapchain's image ready to be presented.
    void hand_to_window(const Image& image);

    void dispatch(const Pipeline& pipeline, Push push, std::uint32_t x, std::uint32_t y = 1);
    void dispatch_indirect(const Pipeline& pipeline, Push push, const Buffer& arguments, VkDeviceSize offset);

    void begin_drawing(std::uint32_t width, std::uint32_t height);
    void draw_indirect(const Pipeline& pipeline, Push push, const Buffer& arguments, VkDeviceSize offset);
    void end_drawing();

private:
    void order(std::span<const Use> uses);
    void barrier();
    std::vector<GpuSpan> spans() const;
    void bind(VkPipelineBindPoint point, const Pipeline& pipeline, Push push);

    Device& device_;
    ConstantPages constants_;
    ConstantPages::Block block_; ///< Of the last `prepare`.
    std::vector<Buffer> staging_;
    VkDeviceSize staged_ = 0; ///< Of the last staging buffer.
    VkCommandPool pool_ = VK_NULL_HANDLE;
    VkCommandBuffer prologue_ = VK_NULL_HANDLE; ///< It is recorded last, and copies the constants.
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkFence fence_ = VK_NULL_HANDLE;
    VkQueryPool timers_ = VK_NULL_HANDLE;
    std::vector<const char*> marks_;
    bool timed_ = true;
    std::uint64_t submission_ = 0; ///< Zero when none is pending.
    std::int64_t submitted_at_ = 0;
};

} // namespace fold::gpu
