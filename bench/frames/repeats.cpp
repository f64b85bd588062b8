#include "repeats.hpp"

#include "builder.hpp"

#include <foldspace/level/level.hpp>
#include <foldspace/render/cameras.hpp>

#include <fmt/core.h>

namespace fold::bench {
namespace {

constexpr std::size_t repeated_cameras = 4;
constexpr int repeat_refinements = 3;

std::vector<Layers> stills_of(const Scene& scene, const RenderSettings& settings) {
    Renderer renderer = must(Renderer::create());
    while (settings.live && must(renderer.prepare(scene, settings)) < 1) {
    }
    std::vector<Layers> stills;
    for (const ObjectId camera : scene.with<Camera>()) {
        Eye eye = must(eye_of(scene, camera));
        eye.cut = true;
        must(renderer.draw(scene, eye, settings));
        must(renderer.refine(settings.plain ? 0 : repeat_refinements));
        stills.push_back(must(renderer.layers()));
        if (stills.size() == repeated_cameras) break;
    }
    return stills;
}

template <class Pixel>
std::size_t unequal_pixels(const std::vector<Layers>& first, const std::vector<Layers>& second,
                           std::vector<Pixel> Layers::*layer) {
    std::size_t count = 0;
    for (std::size_t still = 0; still < first.size(); ++still)
        for (std::size_t pixel = 0; pixel < (first[still].*layer).size(); ++pixel)
            count += (first[still].*layer)[pixel] == (second[still].*layer)[pixel] ? 0 : 1;
    return count;
}

void print_repeat(const char* name, const Scene& scene, const RenderSettings& settings) {
    const std::vector<Layers> first = stills_of(scene, settings);
    const std::vector<Layers> second = stills_of(scene, settings);
    fmt::print("| {} | {} | {} | {} | {} |\n", name, unequal_pixels(first, second, &Layers::depth),
               unequal_pixels(first, second, &Layers::object), unequal_pixels(first, second, &Layers::normal),
               unequal_pixels(first, second, &Layers::radiance));
    std::fflush(stdout);
}

} // namespace

void print_repeats(const Options& options) {
    fmt::print("\n| Pixels that differ, in {} stills | Depth | Object | Normal | Radiance |\n| --- | --- | --- | --- | "
               "--- |\n",
               repeated_cameras);
    Level level = must(Level::open(options.showcase));
    const auto changed = [&](bool RenderSettings::*member, bool value) {
        RenderSettings settings = options.settings;
        settings.*member = value;
        return settings;
    };
    print_repeat("As a game draws, with ties left to chance", level.scene(), changed(&RenderSettings::live, true));
    print_repeat("A still", level.scene(), options.settings);
    print_repeat("A plain still", level.scene(), changed(&RenderSettings::plain, true));
}

} // namespace fold::bench
