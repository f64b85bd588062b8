#include "pictures.hpp"
#include "render/common/lists.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>

/// CMakeLists.txt runs the suite `Subgroups` again at other widths of the software driver.
namespace fold::test {
namespace {

/// Runs one group of a shader, which may write to 64 words of `results`.
std::vector<std::uint32_t> run_one_group(const std::string& code) {
    gpu::Device device(device_name(), true);
    render::Programs programs(device);
    render::GraphProgram program{"layout(local_size_x = 64) in;\n"
                                 "layout(push_constant, scalar) uniform Push { Uints results; };\n" +
                                 code};
    const gpu::Buffer results(device, shader::group_size * sizeof(std::uint32_t), gpu::Memory::host);
    gpu::Commands commands(device);
    gpu::Scratch scratch;
    const render::Recording recording{commands, programs, scratch};
    commands.begin();
    commands.fill(results, 0);
    render::Lists lists;
    lists.begin(recording, 0);
    render::Pass pass = render::Pass(recording).writes(lists.counters);
    pass.run(programs.compute("graph", "", &program), pass.output(results), 1);
    commands.submit();
    commands.wait();
    const auto* words = reinterpret_cast<const std::uint32_t*>(results.mapped());
    return {words, words + shader::group_size};
}

TEST(Subgroups, HaveTheWidthThatTheTestsAskFor) {
    const std::uint32_t lanes = run_one_group("void main() { results.at[0] = subgroupAdd(1u); }")[0];
    EXPECT_TRUE(std::has_single_bit(lanes));
    const char* const bits = std::getenv("LP_NATIVE_VECTOR_WIDTH");
    if (bits != nullptr && std::getenv("FOLDSPACE_DEVICE") == nullptr) {
        EXPECT_EQ(std::to_string(lanes * 32), bits);
    }
}

TEST(Subgroups, TakePlacesInAListWithNoGapAndNoneTwice) {
    const std::vector<std::uint32_t> results = run_one_group(R"(
#include "common/lists.glsl"
        void main() {
            uint count = gl_LocalInvocationIndex % 3u;
            uint first = reserve(list_items, count, 0u, 0u);
            FOR(uint place = first; place < first + count; ++place) atomicAdd(results.at[place], 1u);
            uint own = append(list_occurrences, count == 1u, 0u, 0u);
            if (own != none) atomicAdd(results.at[own], 10u);
        })");
    // A third of the lanes append, and each three reserve three places.
    std::vector<std::uint32_t> expected(results.size(), 0);
    std::fill_n(expected.begin(), 63, 1);
    std::fill_n(expected.begin(), 21, 11);
    EXPECT_EQ(results, expected);
}

TEST(Subgroups, ASieveLosesNoCandidateWhenLanesAreMissingOrDisagree) {
    // The even candidates are wanted. The lanes part at a branch, and those of its second arm hold differing balls,
    // of which only some rule anything out.
    const std::vector<std::uint32_t> left = run_one_group(R"(
#include "common/sieve.glsl"
        uint sift_all(vec4 ball, bool rules_out_all) {
            uint left = 0u;
            for (int batch = 0; batch < 30; batch += int(batch_size()))
                left |= sift_against(ball, uint(batch), 30u, rules_out_all || own_candidate(uint(batch)) % 2u == 1u) << batch;
            return left;
        }
        void main() {
            uint lane = gl_LocalInvocationIndex;
            if (lane % 4u < 2u) results.at[lane] = sift_all(vec4(0), false);
            else results.at[lane] = sift_all(vec4(lane % 2u), lane % 2u == 1u);
        })");
    constexpr std::uint32_t all = (1U << 30) - 1;
    constexpr std::uint32_t even = all & 0x55555555U;
    for (std::size_t lane = 0; lane < left.size(); ++lane) {
        if (lane % 4 < 2) {
            EXPECT_EQ(left[lane] & even, even) << lane;
            EXPECT_LT(left[lane], all) << lane;
        } else {
            EXPECT_EQ(left[lane], all) << lane;
        }
    }
}

TEST(Subgroups, LoseNoTriangleAndNoLight) {
    // Walls in two spaces fill the picture. One has tiles on it, and many small lamps.
    Stage stage;
    constexpr double wall_depth = 4;
    stage.box({}, at(0, 0, -wall_depth), {20, 20, 1e-6});
    const ObjectId room = stage.space(vec3(0.5F));
    stage.box(room, at(0, 0, -wall_depth), {20, 20, 1e-6});
    stage.portal({}, at(1.03, 0.02, -3), {.link = "window", .width = 0.7, .height = 0.7, .passes_light = false});
    stage.portal(room, at(1.03, 0.02, -3, {0, 180, 0}), {.link = "window", .width = 0.7, .height = 0.7});
    Random random(5);
    std::vector<ObjectId> tiles;
    for (int tile = 0; tile < 100; ++tile) {
        const int row = tile / 10;
        tiles.push_back(
            stage.box({}, at(-3.5 + tile % 10 * 0.3, -1.5 + row * 0.3, -wall_depth + 1e-4), {0.2, 0.2, 1e-6}));
    }
    constexpr double range = 1.2;
    std::vector<dvec3> lamps;
    for (int lamp = 0; lamp < 150; ++lamp) {
        lamps.emplace_back(random.between(-4, 4), random.between(-2, 2), 0.5 - wall_depth);
        stage.light({}, {.position = lamps.back()}, {.intensity = 0.2, .range = range, .shadows = false});
    }

    const Layers seen = draw(stage.scene, {});
    for (const ObjectId tile : tiles) EXPECT_GT(pixels_showing(seen, tile), 8U);
    const double focal = focal_length(seen.height);
    std::size_t wrong = 0;
    for (std::size_t pixel = 0; pixel < seen.radiance.size(); ++pixel) {
        const dvec2 centre(pixel % seen.width, pixel / seen.width); // NOLINT(bugprone-integer-division)
        const dvec2 slopes = (centre + 0.5 - dvec2(seen.width, seen.height) / 2.0) / focal;
        const dvec3 point = dvec3(slopes.x, -slopes.y, -1) * wall_depth;
        double lux = 0;
        for (const dvec3& lamp : lamps) {
            const double gap = glm::distance(lamp, point);
            lux += 0.2 * std::max(1 - std::pow(gap / range, 4), 0.0) * 0.5 / std::pow(gap, 3);
        }
        const double expected = seen.hops[pixel] == 1 ? 0.25 : 0.5 * lux / glm::pi<double>();
        wrong += std::abs(seen.radiance[pixel].x - expected) <= 1e-3 + 0.005 * expected ? 0 : 1;
    }
    EXPECT_EQ(wrong, 0U);
    EXPECT_GT(std::count(seen.hops.begin(), seen.hops.end(), 1U), 300);
}

TEST(LargePictures, At4KHaveEveryTileDrawnAndLit) {
    // It has twice as many tiles as one dispatch has groups.
    Stage stage;
    stage.box({}, at(0, 0, -4), {20, 20, 1e-6});
    stage.light({}, {}, {.type = LightType::directional, .intensity = 2, .shadows = false});
    const auto with_size = [&](Renderer& drawer, std::uint32_t width, std::uint32_t height) {
        must(drawer.draw(stage.scene, {}, {.width = width, .height = height, .plain = true}));
        return must(drawer.picture());
    };
    const Image speck = with_size(renderer(), 1, 1);
    const Image large = with_size(renderer(), 3840, 2160);
    ASSERT_GT(speck.rgba[0], 100);
    std::vector<std::uint8_t> row;
    for (std::uint32_t x = 0; x < large.width; ++x) row.insert(row.end(), speck.rgba.begin(), speck.rgba.end());
    for (std::uint32_t y = 0; y < large.height; ++y)
        ASSERT_TRUE(std::equal(row.begin(), row.end(), &large.rgba[y * row.size()])) << "row " << y;
}

} // namespace
} // namespace fold::test
