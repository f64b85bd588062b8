#include "contender.hpp"

#include "builder.hpp"
#include "cli/timing.hpp"

#include <foldspace/render/cameras.hpp>

#include <algorithm>

namespace fold::bench {
namespace {

using timing::Clock, timing::milliseconds_since, timing::percentile;

constexpr int warm_up_frames = 6;
/// The first frames of a turn find the queue empty, and do not wait as the others do.
constexpr int filling_frames = 2;

class Foldspace : public Contender {
public:
    Foldspace(Setting setting, const RenderSettings& settings) : Contender(std::move(setting)), settings_(settings) {}

    FrameStats finish() override { return must(renderer_.stats()); }
    Image picture() override { return must(renderer_.picture()); }
    std::vector<FrameStats> finished_frames() override { return renderer_.finished_frames(); }

protected:
    void draw(const Scene& scene, const Eye& eye) override {
        must(renderer_.draw(scene, eye, settings_));
        go_live();
    }

    /// The first frame waits for every asset. The rest are drawn as a game's are.
    void go_live() { settings_.live = true; }

    RenderSettings settings_;
    Renderer renderer_ = must(Renderer::create());
};

class Stereo final : public Foldspace {
public:
    using Foldspace::Foldspace;

private:
    void draw(const Scene& scene, const Eye& eye) override {
        const auto [left, right] = pair_.follow(scene, eye);
        const uvec2 size(settings_.width, settings_.height);
        RenderSettings both = settings_;
        both.width *= 2;
        must(renderer_.draw_viewports(
            scene, std::array<ViewportDef, 2>{{{left, {0, 0}, size}, {right, {size.x, 0}, size}}}, both));
        go_live();
    }

    StereoPair pair_;
};

} // namespace

double Contender::start_frame(int frame) {
    const Clock::time_point start = Clock::now();
    const Eye eye = setting_.step(setting_.scene, frame);
    const double step_ms = milliseconds_since(start);
    draw(setting_.scene, eye);
    return step_ms;
}

std::unique_ptr<Contender> foldspace(Setting setting, const RenderSettings& settings) {
    return std::make_unique<Foldspace>(std::move(setting), settings);
}

std::unique_ptr<Contender> stereo(Setting setting, const RenderSettings& settings) {
    return std::make_unique<Stereo>(std::move(setting), settings);
}

std::vector<Timing> race(const Contenders& contenders, int frames, int turns) {
    const bool singly = turns >= frames;
    for (const auto& contender : contenders) {
        for (int frame = -warm_up_frames; frame < 0; ++frame) {
            contender->start_frame(frame);
            contender->finish();
        }
        contender->finished_frames();
    }
    std::vector<Timing> timings(contenders.size());
    std::vector<std::vector<double>> frame_ms(contenders.size());
    std::vector<std::vector<double>> step_ms(contenders.size());
    std::vector<std::vector<double>> draw_ms(contenders.size());
    const int untimed = singly ? 0 : filling_frames;
    const int turn_length = std::max(frames / turns, 1) + untimed;
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            for (int frame = 0; frame < turn_length; ++frame) {
                const Clock::time_point start = Clock::now();
                step_ms[index].push_back(contenders[index]->start_frame(turn * turn_length + frame));
                if (singly) contenders[index]->finish();
                if (frame >= untimed) frame_ms[index].push_back(milliseconds_since(start));
            }
            timings[index].last = contenders[index]->finish();
            for (FrameStats& stats : contenders[index]->finished_frames()) {
                draw_ms[index].push_back(stats.cpu_ms);
                timings[index].frames.push_back(std::move(stats));
            }
        }
    }
    for (std::size_t index = 0; index < contenders.size(); ++index) {
        timings[index].median_ms = percentile(frame_ms[index], 0.5);
        timings[index].p99_ms = percentile(frame_ms[index], 0.99);
        timings[index].worst_ms = std::ranges::max(frame_ms[index]);
        timings[index].each_ms = frame_ms[index];
        timings[index].cpu_ms = percentile(step_ms[index], 0.5) + percentile(draw_ms[index], 0.5);
        timings[index].picture = contenders[index]->picture();
    }
    return timings;
}

double difference(const Image& one, const Image& other) {
    if (one.rgba.size() != other.rgba.size()) return 1;
    std::size_t different = 0;
    for (std::size_t pixel = 0; pixel < one.rgba.size(); pixel += 4) {
        int most = 0;
        for (std::size_t byte = pixel; byte < pixel + 3; ++byte)
            most = std::max(most, std::abs(one.rgba[byte] - other.rgba[byte]));
        different += most > 16 ? 1 : 0;
    }
    return 4.0 * static_cast<double>(different) / static_cast<double>(one.rgba.size());
}

} // namespace fold::bench
