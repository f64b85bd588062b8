#include "render/common/pass.hpp"

#include <utility>

namespace fold::render {

Pass& Pass::changes_tables() {
    tables_ = gpu::Access::write;
    return *this;
}

Pass& Pass::ignores_tables() {
    tables_.reset();
    return *this;
}

std::uint64_t Pass::use(const gpu::Buffer& buffer, gpu::Access access) {
    if (buffer) uses_.push_back(buffer.use(access));
    return buffer.address();
}

void Pass::bind(const PassBuffer& buffer, gpu::Access access) {
    if (buffer.buffer) buffers_.*buffer.slot = use(buffer.buffer, access);
}

void Pass::bind(const std::vector<PassBuffer>& buffers, gpu::Access access) {
    for (const PassBuffer& buffer : buffers) bind(buffer, access);
}

uint Pass::input(const gpu::Image& image) {
    if (!image) return none;
    uses_.push_back(image.use(gpu::Access::read));
    return image.sampled();
}

uint Pass::output(const gpu::Image& image) {
    uses_.push_back(image.use(gpu::Access::write));
    return image.storage();
}

void Pass::prepare() {
    // As prelude.glsl lays them out.
    const struct {
        shader::SceneTables scene;
        shader::LightTables lights;
        shader::RayTables rays;
        shader::ViewportConstants viewport;
        shader::PassBuffers pass;
    } constants{recording_.scene, recording_.lights, recording_.rays, recording_.viewport, buffers_};
    static_assert(sizeof(constants) <= gpu::max_constants_bytes);
    if (const auto access = std::exchange(tables_, std::nullopt))
        uses_.push_back({&recording_.device().tables(), *access});
    recording_.commands.prepare(uses_, std::as_bytes(std::span(&constants, 1)));
}

void Pass::run(const gpu::Pipeline& pipeline, gpu::Push push, uint groups_x, uint groups_y) {
    prepare();
    recording_.commands.dispatch(pipeline, push, groups_x, groups_y);
}

void Pass::run_over(uvec2 size, const gpu::Pipeline& pipeline, gpu::Push push) {
    const auto [across, down] = pipeline.group_size();
    run(pipeline, push, shader::groups_for(size.x, across), shader::groups_for(size.y, down));
}

void Pass::run_indirect(const gpu::Pipeline& pipeline, gpu::Push push, const gpu::Buffer& arguments,
                        std::size_t offset) {
    use(arguments, gpu::Access::read);
    prepare();
    recording_.commands.dispatch_indirect(pipeline, push, arguments, offset);
}

void Pass::run_indirect_beside(const gpu::Pipeline& pipeline, gpu::Push push, const gpu::Buffer& arguments,
                               std::size_t offset) const {
    recording_.commands.dispatch_indirect(pipeline, push, arguments, offset);
}

void Pass::begin_drawing(uvec2 size) {
    prepare();
    recording_.commands.begin_drawing(size.x, size.y);
}

} // namespace fold::render
