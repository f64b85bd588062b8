#include "gpu/scratch.hpp"
#include "stage.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

#include <array>

namespace fold::test {
namespace {

using gpu::Access;

TEST(Barriers, ComeBetweenConflictingUsesAndNowhereElse) {
    const auto conflict = [](Access first, Access second) {
        gpu::Hazards hazards;
        gpu::Usage usage;
        gpu::Usage unrelated;
        EXPECT_FALSE(hazards.admit(std::array{gpu::Use{&usage, first}}));
        EXPECT_FALSE(hazards.admit(std::array{gpu::Use{&unrelated, Access::write}}));
        const bool waited = hazards.admit(std::array{gpu::Use{&usage, second}});
        // One barrier serves all that came before it.
        EXPECT_NE(hazards.admit(std::array{gpu::Use{&unrelated, Access::read}}), waited);
        return waited;
    };
    for (const Access first : {Access::read, Access::write, Access::write_part})
        for (const Access second : {Access::read, Access::write, Access::write_part})
            EXPECT_EQ(conflict(first, second), first != second || first == Access::write);
}

TEST(Barriers, LetTablesBeFilledTogetherButNotWhileAShaderReadsThem) {
    gpu::Hazards hazards;
    gpu::Usage tables;
    gpu::Usage one{.group = &tables};
    gpu::Usage other{.group = &tables};
    const auto waits = [&](gpu::Usage& usage, Access access) {
        return hazards.admit(std::array{gpu::Use{&usage, access}});
    };
    EXPECT_FALSE(waits(one, Access::write));
    EXPECT_FALSE(waits(other, Access::write));
    EXPECT_TRUE(waits(tables, Access::read));
    EXPECT_TRUE(waits(one, Access::write));
}

TEST(Allocator, CutsAlignedStretchesThatNeverOverlapAndGivesEverythingBack) {
    gpu::Device device(device_name(), true);
    gpu::Allocator& allocator = device.allocator();
    Random random(3);
    std::vector<std::shared_ptr<const gpu::Allocation>> held(60);
    for (int step = 0; step < 600; ++step) {
        auto& made = held[random.below(held.size())];
        const auto size = static_cast<VkDeviceSize>(std::exp2(random.between(2, 21.5)));
        const VkDeviceSize alignment = 1U << static_cast<int>(random.between(2, 14));
        made = allocator.allocate({size, alignment, ~0U}, gpu::Memory::device);
        ASSERT_GE(made->size, size);
        ASSERT_EQ(made->offset % alignment, 0U);
        const auto overlaps = [&](const auto& other) {
            return other && other != made && other->memory == made->memory &&
                   other->offset < made->offset + made->size && made->offset < other->offset + other->size;
        };
        ASSERT_TRUE(std::none_of(held.begin(), held.end(), overlaps)) << step;
    }
    const auto is_in_a_block = [](const auto& allocation) { return allocation && allocation->offset > 0; };
    EXPECT_GT(std::count_if(held.begin(), held.end(), is_in_a_block), 40);
    held.clear();
    EXPECT_EQ(allocator.allocated_bytes(), 0U);
}

TEST(Scratch, GivesDroppedMemoryToTheNextAndKeepsWhatIsHeld) {
    constexpr VkDeviceSize bytes = 4 << 20;
    gpu::Device device(device_name(), true);
    gpu::Commands commands(device);
    const gpu::Buffer host(device, bytes, gpu::Memory::host);
    gpu::Scratch scratch;
    std::uint64_t allocated = 0;
    for (int frame = 0; frame < 2; ++frame) {
        commands.begin();
        const gpu::Buffer held = scratch.buffer(commands, bytes);
        commands.fill(held, 0x01010101);
        commands.fill(scratch.buffer(commands, bytes), 0);
        if (frame == 0) allocated = device.allocator().allocated_bytes();
        const gpu::Image image = scratch.image(commands, {512, 256});
        commands.fill(scratch.buffer(commands, bytes / 2), 0);
        EXPECT_EQ(device.allocator().allocated_bytes(), allocated);
        commands.copy(held, host, bytes);
        commands.submit();
        commands.wait();
        EXPECT_EQ(std::count(host.mapped(), host.mapped() + bytes, std::byte{1}), bytes);
        scratch.age();
    }
    for (int frame = 0; frame < 100; ++frame) scratch.age();
    commands.begin();
    commands.submit();
    commands.wait();
    EXPECT_LE(device.allocator().allocated_bytes(), allocated - 2 * bytes);
}

} // namespace
} // namespace fold::test
