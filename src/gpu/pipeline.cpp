#include "gpu/pipeline.hpp"

#include "gpu/shader_compiler.hpp"

#include <glslang/SPIRV/spirv.hpp>

#include <array>
#include <span>

namespace fold::gpu {
namespace {

std::array<std::uint32_t, 2> group_size_in(std::span<const std::uint32_t> words) {
    constexpr std::size_t header_words = 5;
    for (words = words.subspan(header_words); !words.empty(); words = words.subspan(words[0] >> spv::WordCountShift))
        if ((words[0] & spv::OpCodeMask) == spv::OpExecutionMode && words[2] == spv::ExecutionModeLocalSize)
            return {words[3], words[4]};
    return {1, 1};
}

/// The shader modules of a pipeline that is being made.
class Stages {
public:
    explicit Stages(VkDevice device) : device_(device) {}
    Stages(const Stages&) = delete;
    Stages& operator=(const Stages&) = delete;
    ~Stages() {
        for (const auto& stage : stages_) vkDestroyShaderModule(device_, stage.module, nullptr);
    }

    void add(VkShaderStageFlagBits flag, const std::vector<std::uint32_t>& words) {
        const VkShaderModuleCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size() * 4, .pCode = words.data()};
        VkShaderModule shader = VK_NULL_HANDLE;
        check(vkCreateShaderModule(device_, &info, nullptr, &shader), "loading a shader");
        // Without this a driver may run narrower subgroups than `gl_SubgroupSize` says, and their lanes would cull
        // less.
        const VkPipelineShaderStageCreateFlags true_size =
            flag == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT : 0;
        stages_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                           .flags = true_size,
                           .stage = flag,
                           .module = shader,
                           .pName = "main"});
    }
    const std::vector<VkPipelineShaderStageCreateInfo>& all() const { return stages_; }

private:
    VkDevice device_;
    std::vector<VkPipelineShaderStageCreateInfo> stages_;
};

} // namespace

Pipeline::Pipeline(Device& device, const std::string& compute) {
    Stages stages(device.handle());
    const std::vector<std::uint32_t> words = compile_shader(Stage::compute, compute);
    group_size_ = group_size_in(words);
    stages.add(VK_SHADER_STAGE_COMPUTE_BIT, words);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.all()[0], .layout = device.layout()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device.handle(), device.pipeline_cache(), 1, &info, nullptr, &pipeline),
          "making a pipeline");
    own(device, pipeline);
}

Pipeline::Pipeline(Device& device, const RasterDef& def) {
    Stages stages(device.handle());
    stages.add(VK_SHADER_STAGE_VERTEX_BIT, compile_shader(Stage::vertex, def.vertex));
    stages.add(VK_SHADER_STAGE_FRAGMENT_BIT, compile_shader(Stage::fragment, def.fragment));

    const VkPipelineRenderingCreateInfo targets{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                        .depthClampEnable = def.depth_clamp,
                                                        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = states.size(),
                                                   .pDynamicStates = states.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &targets,
                                            .stageCount = static_cast<std::uint32_t>(stages.all().size()),
                                            .pStages = stages.all().data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pDynamicState = &dynamic,
                                            .layout = device.layout()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device.handle(), device.pipeline_cache(), 1, &info, nullptr, &pipeline),
          "making a pipeline");
    own(device, pipeline);
}

void Pipeline::own(Device& device, VkPipeline pipeline) {
    device.note_new_pipeline();
    handle_.reset(pipeline, [&device](VkPipeline dropped) {
        device.retire([&device, dropped] { vkDestroyPipeline(device.handle(), dropped, nullptr); });
    });
}

} // namespace fold::gpu
