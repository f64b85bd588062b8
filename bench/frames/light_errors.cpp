#include "light_errors.hpp"

#include "builder.hpp"
#include "cli/timing.hpp"

namespace fold::bench {
namespace {

constexpr uvec2 block_count(16, 9);
constexpr int live_frames = 90;
constexpr int reference_paths = 128;
/// A block's error is relative to its brightness plus this share of the median block's, so that black ones can pass.
constexpr double floor_share = 0.1;

std::vector<dvec3> block_means(const Layers& layers) {
    std::vector<dvec4> sums(std::size_t{block_count.x} * block_count.y, dvec4(0));
    for (std::uint32_t pixel = 0; pixel < layers.radiance.size(); ++pixel) {
        const uvec2 block =
            uvec2(pixel % layers.width, pixel / layers.width) * block_count / uvec2(layers.width, layers.height);
        sums[block.y * block_count.x + block.x] += dvec4(layers.radiance[pixel], 1);
    }
    std::vector<dvec3> means;
    means.reserve(sums.size());
    for (const dvec4& sum : sums) means.push_back(dvec3(sum) / sum.w);
    return means;
}

double sum_of(const dvec3& color) {
    return color.r + color.g + color.b;
}

} // namespace

LightErrors errors_of_live_light(const Scene& scene, Eye eye, const RenderSettings& settings) {
    Renderer renderer = must(Renderer::create());
    for (int frame = 0; frame < live_frames; ++frame) must(renderer.draw(scene, eye, settings));
    const std::vector<dvec3> live = block_means(must(renderer.layers()));
    eye.cut = true;
    must(renderer.draw(scene, eye, {.width = 320, .height = 180, .trace = true}));
    must(renderer.refine(reference_paths - 1));
    const std::vector<dvec3> traced = block_means(must(renderer.layers()));

    std::vector<double> brightness(traced.size());
    std::ranges::transform(traced, brightness.begin(), sum_of);
    const double least = floor_share * timing::percentile(brightness, 0.5);
    std::vector<double> errors;
    double live_total = 0;
    double traced_total = 0;
    for (std::size_t block = 0; block < traced.size(); ++block) {
        errors.push_back(sum_of(glm::abs(live[block] - traced[block])) / (sum_of(traced[block]) + least));
        live_total += sum_of(live[block]);
        traced_total += sum_of(traced[block]);
    }
    return {std::abs(live_total / traced_total - 1), timing::percentile(errors, 0.5), timing::percentile(errors, 0.95)};
}

} // namespace fold::bench
