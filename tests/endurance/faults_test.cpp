#include "house.hpp"

#include "gpu/device.hpp"
#include "support/faulty_driver.hpp"
#include <foldspace/render/renderer.hpp>

namespace fold::test {
namespace {

/// Opens a device and draws frames of two sizes.
Result<Image> draw_house(const Scene& scene) {
    Result<Renderer> renderer = Renderer::create({.validate = true});
    if (!renderer) return fail(renderer.error());
    const Eye eye{{to_matrix({{0, 1.5, 3}})}};
    Result<Image> picture;
    for (const std::uint32_t width : {32, 32, 48}) {
        if (picture) picture = renderer->draw(scene, eye, {width, 24}).and_then([&] { return renderer->picture(); });
    }
    if (!picture) {
        faulty_driver::mend();
        EXPECT_EQ(renderer->draw(scene, eye, {}).error().code, picture.error().code);
    }
    return picture;
}

/// Brings a fault on later and later, until the drawing is over before it. Returns how many times it struck.
int strike_everywhere(void (*fault)(int), int stride, const char* code, const char* cure) {
    const House house;
    const Level level = house.open();
    const Image expected = draw_house(level.scene()).value();
    const int allocations = faulty_driver::live_allocations();
    for (int strikes = 0;; ++strikes) {
        SCOPED_TRACE(strikes * stride);
        fault(strikes * stride);
        const Result<Image> picture = draw_house(level.scene());
        faulty_driver::mend();
        EXPECT_EQ(faulty_driver::live_allocations(), allocations);
        if (picture) {
            EXPECT_EQ(picture->rgba, expected.rgba);
            return strikes;
        }
        EXPECT_EQ(picture.error().code, code) << picture.error().message;
        EXPECT_THAT(picture.error().message, HasSubstr(cure));
        if (testing::Test::HasFailure()) return strikes;
    }
}

TEST(Faults, RunningOutOfVideoMemoryAnywhereIsAnErrorThatANewRendererGetsOver) {
    EXPECT_GT(strike_everywhere(faulty_driver::run_out_of_memory, 1, "out-of-video-memory", "smaller picture"), 2);
}

TEST(Faults, FullVideoMemorySpillsIntoTheHosts) {
    const gpu::Device device("llvmpipe", false);
    // The driver's one type of memory stands for the host's, beside a device's that is full.
    const VkPhysicalDeviceMemoryProperties memory{.memoryTypeCount = 2,
                                                  .memoryTypes = {{0, 0}, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0}},
                                                  .memoryHeapCount = 1,
                                                  .memoryHeaps = {{.size = 1 << 30}}};
    gpu::Allocator allocator({.device = device.handle(), .memory = memory});
    faulty_driver::fill_memory_type(1);
    auto allocation = allocator.allocate({1000, 4, ~0U}, gpu::Memory::device);
    faulty_driver::mend();
    EXPECT_EQ(allocation->type, 0U);
    EXPECT_EQ(allocator.spilled_bytes(), 1000U);
    allocation.reset();
    EXPECT_EQ(allocator.spilled_bytes(), 0U);
}

TEST(Faults, ARefusedGpuIsNamedWithWhyUnlessAnotherDeviceWasAskedFor) {
    std::string taken;
    const auto warnings = [&](const std::string& device) {
        Renderer renderer = Renderer::create({.device = device}).value();
        taken = renderer.device_name();
        EXPECT_TRUE(renderer.draw(Scene(), {}, {.width = 1, .height = 1, .plain = true}));
        return renderer.stats().value().warnings;
    };
    faulty_driver::plug_in_old_gpu();
    const std::vector<std::string> given = warnings("");
    EXPECT_THAT(given, testing::ElementsAre(testing::AllOf(HasSubstr("Old GPU lacks Vulkan 1.3"), HasSubstr(taken))));
    EXPECT_THAT(warnings(taken), testing::IsEmpty());
    faulty_driver::mend();
}

TEST(Faults, LosingTheDeviceAnywhereIsAnErrorThatANewRendererGetsOver) {
    EXPECT_GT(strike_everywhere(faulty_driver::lose_device, 1, "device-lost", "save your work"), 5);
}

} // namespace
} // namespace fold::test
