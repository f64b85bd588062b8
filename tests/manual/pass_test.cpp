// Follows docs/adding-a-pass.md without editing the engine: the pass runs on what the engine's own passes return.
#include "blocks.hpp"

#include "render/common/submission.hpp"
#include "render/passes.hpp"
#include "render/stage.hpp"

#include <glm/gtc/packing.hpp>

namespace fold::test::outlines {
namespace {

using render::Lit, render::Pass, render::PassBuffer;

namespace shader {
using render::uint;
#include "blocks/adding-a-pass-1.inc"
} // namespace shader

/// Finds the page's shader, which the library has not embedded, by the name that the page gives it.
struct PagePrograms {
    render::Programs& engine;
    render::GraphProgram& shader;

    const gpu::Pipeline& compute(const std::string& name) const {
        EXPECT_EQ(name, "outline/outline.comp");
        return engine.compute("graph", "", &shader);
    }
};

struct Recording : render::Recording {
    PagePrograms programs;
};

#include "blocks/adding-a-pass-3.inc"

/// The end of `Passes::draw`, with the names that it has there.
Lit end_of_draw(const Recording& recording, const Lit& lit) {
    const render::Samples samples{.surfaces = lit.surfaces, .velocity = lit.velocity};
    const render::Counts counts{.by_pixel = lit.overdraw};
    const gpu::Image& radiance = lit.radiance;
    const PassBuffer& visible = lit.visible;
#include "blocks/adding-a-pass-4.inc"
}

std::vector<vec3> outlined_radiance(const Scene& scene, const Eye& eye) {
    gpu::Device device(device_name(), true);
    render::add_samplers(device);
    render::Programs programs(device);
    render::GraphProgram page_shader{block_text("adding-a-pass-1.inc") + block_text("adding-a-pass-2.inc")};
    render::Submission submission(device);
    gpu::Scratch scratch;
    render::Passes passes(scene);
    render::DepthPyramids depths;
    FrameStats unused;
    const render::Shot shot{.topology = scene.topology(),
                            .previous_topology = scene.topology(),
                            .eye = eye.pose,
                            .previous_space_from_eye = eye.pose.space_from_local};

    submission.commands.begin();
    Recording recording{{submission.commands, programs, scratch}, {programs, page_shader}};
    passes.begin(recording, &scene, unused);
    const Lit lit = end_of_draw(recording, passes.draw(recording, shot, plain, depths, unused));
    const gpu::Buffer texels(device, recording.pixel_count() * sizeof(std::uint64_t), gpu::Memory::host);
    submission.commands.copy(lit.radiance, texels);
    passes.end(recording, submission.receipts.front());
    submission.start();
    submission.finish();
    device.check_validation();
    EXPECT_TRUE(passes.review(submission.receipts, unused));

    std::vector<vec3> radiance;
    const auto* const halves = reinterpret_cast<const std::uint64_t*>(texels.mapped());
    for (const std::uint64_t texel : std::span(halves, recording.pixel_count()))
        radiance.emplace_back(glm::unpackHalf4x16(texel));
    return radiance;
}

/// What `test::draw` would give if the engine had the pass.
Layers draw(const Scene& scene, const Eye& eye) {
    Layers layers = test::draw(scene, eye);
    layers.radiance = outlined_radiance(scene, eye);
    return layers;
}

#include "blocks/adding-a-pass-5.inc"

TEST(Outlines, BlackenSomePixelsAndLeaveTheRestAlone) {
    const Twin twin;
    const Eye eye = twin.eye(at(0, 1.2, 3));
    const Layers without = test::draw(twin.scene, eye);
    const double changed = compare(without, draw(twin.scene, eye)).radiance;
    EXPECT_LT(std::ranges::count(without.radiance, vec3(0)), 50) << "The page's test would pass with no outlines.";
    EXPECT_GT(changed, 0.003);
    EXPECT_LT(changed, 0.1);
}

} // namespace
} // namespace fold::test::outlines
