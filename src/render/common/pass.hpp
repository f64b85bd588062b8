#pragma once

#include "render/common/recording.hpp"

namespace fold::render {

/// One dispatch, or one set of draws, and all that it reads and writes. A shader can reach a buffer or an image only by
/// what this gives out, so the barriers that follow from it are complete. It also reads every table. It may be run
/// more than once.
class Pass {
public:
    explicit Pass(const Recording& recording) : recording_(recording) {}

    /// Each is a `PassBuffer`, or a vector of them.
    template <class... Buffers>
    Pass& reads(const Buffers&... buffers) {
        (bind(buffers, gpu::Access::read), ...);
        return *this;
    }
    /// It may read these too.
    template <class... Buffers>
    Pass& writes(const Buffers&... buffers) {
        (bind(buffers, gpu::Access::write), ...);
        return *this;
    }
    /// It writes to a table, or to an image that a table names.
    Pass& changes_tables();
    /// It reads no table, so it need not wait for those that others are filling.
    Pass& ignores_tables();

    /// These return what stands for the resource in push constants.
    std::uint64_t input(const gpu::Buffer& buffer) { return use(buffer, gpu::Access::read); }
    std::uint64_t output(const gpu::Buffer& buffer) { return use(buffer, gpu::Access::write); }
    /// An empty image gives `none`.
    uint input(const gpu::Image& image);
    uint output(const gpu::Image& image);

    void run(const gpu::Pipeline& pipeline, gpu::Push push, uint groups_x, uint groups_y = 1);
    /// With a thread for each pixel, and some over.
    void run_over(uvec2 size, const gpu::Pipeline& pipeline, gpu::Push push = {});
    /// The GPU has put the number of groups in `arguments`.
    void run_indirect(const gpu::Pipeline& pipeline, gpu::Push push, const gpu::Buffer& arguments, std::size_t offset);
    /// The same, right after another run of this pass, which it need not wait for: they touch different records.
    void run_indirect_beside(const gpu::Pipeline& pipeline, gpu::Push push, const gpu::Buffer& arguments,
                             std::size_t offset) const;
    /// Draws follow, and then `Commands::end_drawing`.
    void begin_drawing(uvec2 size);

private:
    std::uint64_t use(const gpu::Buffer& buffer, gpu::Access access);
    void bind(const PassBuffer& buffer, gpu::Access access);
    void bind(const std::vector<PassBuffer>& buffers, gpu::Access access);
    void prepare();

    const Recording& recording_;
    shader::PassBuffers buffers_{};
    std::vector<gpu::Use> uses_;
    std::optional<gpu::Access> tables_ = gpu::Access::read; ///< Until the first run adds it to the uses.
};

} // namespace fold::render
