#include "contender.hpp"

#include "render/frame_queue.hpp"
#include "support/headless_surface.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <thread>

namespace fold::bench {
namespace {

/// A panel with twenty lines of forty letters.
Overlay page_of_text() {
    constexpr std::uint32_t atlas_side = 512;
    constexpr vec2 letter(11, 20);
    const auto atlas = std::make_shared<const Image>(
        Image{atlas_side, atlas_side, std::vector<std::uint8_t>(std::size_t{atlas_side} * atlas_side * 4, 200)});
    Overlay quads{
        {.min = vec2(10), .max = vec2(30) + letter * vec2(40, 20), .color = {0, 0, 0, 0.6F}, .corner_radius = 6}};
    for (int line = 0; line < 20; ++line) {
        for (int column = 0; column < 40; ++column) {
            const vec2 corner = vec2(20) + letter * vec2(column, line);
            quads.push_back({.min = corner, .max = corner + letter - 2.0F, .uv_max = letter / 512.0F, .image = atlas});
        }
    }
    return quads;
}

RendererDef presenting_device() {
    const char* const named = std::getenv("FOLDSPACE_DEVICE");
    return {.device = named != nullptr ? named : "", .presents = true};
}

/// It drives what `Renderer` wraps, so that it can stand in for a swapchain where the driver has none.
class Played final : public Contender {
public:
    Played(Setting setting, const RenderSettings& settings) : Contender(std::move(setting)), settings_(settings) {
        settings_.live = true;
        if (!has_surface_) fmt::print(stderr, "There is no headless surface, so all is timed but the present call.\n");
    }

    FrameStats finish() override { return frames_.stats(); }
    Image picture() override { return frames_.screenshot(overlay_); }
    std::vector<FrameStats> finished_frames() override { return frames_.finished_frames(); }

private:
    void draw(const Scene& scene, const Eye& eye) override {
        while (prepared_ < 1) {
            prepared_ = frames_.prepare(scene, settings_);
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        frames_.draw(scene, std::array{ViewportDef{.eye = eye, .size = {settings_.width, settings_.height}}},
                     settings_);
        has_surface_ ? frames_.present(overlay_, false) : draw_stand_in();
    }

    void draw_stand_in() {
        gpu::Commands& commands = turns_[turn_];
        turn_ = 1 - turn_;
        commands.begin();
        if (!stand_in_) stand_in_ = commands.make_image({settings_.width, settings_.height, render::picture_format});
        commands.take_over(stand_in_);
        frames_.compose(commands, overlay_, stand_in_);
        commands.submit();
    }

    RenderSettings settings_;
    render::FrameQueue frames_{presenting_device()};
    bool has_surface_ = frames_.attach({test::headless_surface});
    std::array<gpu::Commands, 2> turns_{gpu::Commands(frames_.device()), gpu::Commands(frames_.device())};
    std::size_t turn_ = 0;
    gpu::Image stand_in_;
    Overlay overlay_ = page_of_text();
    double prepared_ = 0;
};

} // namespace

std::unique_ptr<Contender> as_played(Setting setting, const RenderSettings& settings) {
    return std::make_unique<Played>(std::move(setting), settings);
}

} // namespace fold::bench
