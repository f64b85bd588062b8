#include "gpu/pipeline.hpp"

#include "gpu/shader_compiler.hpp"

#include <array>

namespace fold::gpu {
namespace {

/// The shader modules of a pipeline that is being made.
class Stages {
public:
    explicit Stages(VkDevice device) : device_(device) {}
    Stages(const Stages&) = delete;
    Stages& operator=(const Stages&) = delete;
    ~Stages() {
        for (const auto& stage : stages_) vkDestroyShaderModule(device_, stage.module, nullptr);
    }

    void add(Stage stage, VkShaderStageFlagBits flag, const std::string& source) {
        const std::vector<std::uint32_t> words = compile_shader(stage, source);
        const VkShaderModuleCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size() * 4, .pCode = words.data()};
        VkShaderModule shader = VK_NULL_HANDLE;
        check(vkCreateShaderModule(device_, &info, nullptr, &shader), "loading a shader");
        // Without this a driver may run narrower subgroups than `gl_SubgroupSize` says, and their lanes would cull
        // less.
        const VkPipelineShaderStageCreateFlags true_size =
            stage == Stage::compute ? VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT : 0;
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
    stages.add(Stage::compute, VK_SHADER_STAGE_COMPUTE_BIT, compute);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.all()[0], .layout = device.layout()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device.handle(), device.pipeline_cache(), 1, &info, nullptr, &pipeline),
          "making a pipeline");
    own(device, pipeline);
}

Pipeline::Pipeline(Device& device, const RasterDef& def) {
    Stages stages(device.handle());
    stages.add(Stage::vertex, VK_SHADER_STAGE_VERTEX_BIT, def.vertex);
    stages.add(Stage::fragment, VK_SHADER_STAGE_FRAGMENT_BIT, def.fragment);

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
