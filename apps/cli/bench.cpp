#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "timing.hpp"

#include <foldspace/render/cameras.hpp>
#include <foldspace/render/rasterisers.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace fold::cli {
namespace {

using timing::Clock, timing::milliseconds_since, timing::percentile;

struct BenchCall {
    std::string level;
    std::string camera;
    std::string size = "1920x1080";
    int frames = 120;
    int warm_up = 10;
    bool json = false;
    bool rasterisers = false;
    RenderSettings settings;
};

struct Measures {
    std::vector<double> frame_ms;
    std::vector<double> cpu_ms;
    std::vector<FrameStats> frames;
};

template <class Measure>
double median_of(const std::vector<FrameStats>& frames, Measure measure) {
    std::vector<double> values;
    for (const FrameStats& frame : frames) values.push_back(static_cast<double>(std::invoke(measure, frame)));
    return percentile(values, 0.5);
}

/// Frames are in flight as they are in a game, so a frame's time is that from one frame's start to the next.
Result<Measures> measure(const BenchCall& call, Scene& scene, Renderer& renderer, const RenderSettings& settings) {
    // Two more frames fill the queue after the warm-up has emptied it.
    constexpr int filling = 2;
    Measures measures;
    for (int frame = -call.warm_up - filling; frame < call.frames; ++frame) {
        const Clock::time_point start = Clock::now();
        scene.set_time((frame + call.warm_up + filling) / 60.0);
        const Result<Eye> eye = choose_eye(scene, call.camera, static_cast<double>(settings.width) / settings.height);
        if (!eye) return fail(eye.error());
        const double scene_ms = milliseconds_since(start);
        if (Result<> drawn = renderer.draw(scene, *eye, settings); !drawn) return fail(drawn.error());
        // A software driver hands back frames in bursts, and gains nothing from having two in flight.
        if (renderer.is_software())
            if (const Result<FrameStats> waited = renderer.stats(); !waited) return fail(waited.error());
        // A driver may make this wait, so it is part of the frame.
        for (FrameStats& stats : renderer.finished_frames()) measures.frames.push_back(std::move(stats));
        if (frame >= 0) {
            measures.frame_ms.push_back(milliseconds_since(start));
            measures.cpu_ms.push_back(scene_ms);
        }
        if (frame < -filling || frame + 1 == call.frames)
            if (const Result<FrameStats> waited = renderer.stats(); !waited) return fail(waited.error());
    }
    for (FrameStats& stats : renderer.finished_frames()) measures.frames.push_back(std::move(stats));
    measures.frames.erase(measures.frames.begin(), measures.frames.end() - call.frames);
    for (int frame = 0; frame < call.frames; ++frame) measures.cpu_ms[frame] += measures.frames[frame].cpu_ms;
    return measures;
}

/// The median of each pass of the last frame. A frame without that pass counts as 0.
std::vector<std::pair<std::string, double>> pass_times(const std::vector<FrameStats>& frames) {
    std::vector<std::pair<std::string, double>> times;
    for (const PassTime& pass : frames.back().passes) {
        const auto time_in = [&](const FrameStats& frame) {
            const auto same = std::find_if(frame.passes.begin(), frame.passes.end(),
                                           [&](const PassTime& other) { return other.name == pass.name; });
            return same == frame.passes.end() ? 0 : same->gpu_ms;
        };
        times.emplace_back(pass.name, median_of(frames, time_in));
    }
    return times;
}

void report(const BenchCall& call, const std::string& device, const Measures& measures) {
    const std::vector<std::pair<std::string, std::uint64_t FrameStats::*>> counters{
        {"views", &FrameStats::views},
        {"occurrences", &FrameStats::occurrences},
        {"triangles", &FrameStats::triangles},
        {"triangles_rasterised", &FrameStats::triangles_rasterised},
        {"lights", &FrameStats::lights},
        {"shadow_pages", &FrameStats::shadow_pages},
        {"shadow_pages_drawn", &FrameStats::shadow_pages_drawn},
        {"probe_faces_drawn", &FrameStats::probe_faces_drawn},
        {"rows_uploaded", &FrameStats::rows_uploaded},
        {"rows_resolved", &FrameStats::rows_resolved},
        {"scene_upload_bytes", &FrameStats::scene_upload_bytes},
        {"video_memory_bytes", &FrameStats::video_memory_bytes}};
    const double median = percentile(measures.frame_ms, 0.5);
    const double p99 = percentile(measures.frame_ms, 0.99);
    const double gpu_ms = median_of(measures.frames, &FrameStats::gpu_ms);
    const double cpu_ms = percentile(measures.cpu_ms, 0.5);
    const auto count = [&](auto member) { return static_cast<std::uint64_t>(median_of(measures.frames, member)); };
    for (const std::string& warning : measures.frames.back().warnings) warn(warning);

    if (!call.json) {
        fmt::print("{} at {}, medians of {} frames\n", device, call.size, call.frames);
        fmt::print("frame {:.3f} ms (99th percentile {:.3f}), CPU {:.3f} ms, GPU {:.3f} ms\n", median, p99, cpu_ms,
                   gpu_ms);
        for (const auto& [name, time] : pass_times(measures.frames)) fmt::print("  {:<22}{:>12.3f} ms\n", name, time);
        for (const auto& [name, member] : counters) fmt::print("{:<24}{:>12}\n", name, count(member));
        return;
    }
    JsonMembers passes;
    for (const auto& [name, time] : pass_times(measures.frames)) passes.emplace_back(name, json(time));
    JsonMembers members{{"device", json(device)},
                        {"frame_ms", json_object({{"median", json(median)}, {"p99", json(p99)}})},
                        {"gpu_ms", json(gpu_ms)},
                        {"cpu_ms", json(cpu_ms)},
                        {"passes", json_object(passes)}};
    for (const auto& [name, member] : counters) members.emplace_back(name, json(count(member)));
    print_json(json_object(members));
}

Result<> compare_rasterisers(const BenchCall& call, const Scene& scene, Renderer& renderer,
                             const RenderSettings& settings) {
    return choose_eye(scene, call.camera, static_cast<double>(settings.width) / settings.height)
        .and_then([&](const Eye& eye) { return time_rasterisers(renderer, scene, eye, settings); })
        .map([&](const RasteriserTimes& times) {
            const std::string best = times.compute_is_best() ? "compute" : "hardware";
            if (call.json)
                return print_json(json_object({{"device", json(renderer.device_name())},
                                               {"compute_ms", json(times.compute_ms)},
                                               {"hardware_ms", json(times.hardware_ms)},
                                               {"chosen", json(best)}}));
            fmt::print("{} at {}\ncompute {:.3f} ms, hardware {:.3f} ms; a game would take {}\n",
                       renderer.device_name(), call.size, times.compute_ms, times.hardware_ms, best);
        });
}

Result<> bench(const BenchCall& call) {
    const Result<uvec2> size = parse_size(call.size);
    if (!size) return fail(size.error());
    RenderSettings settings = call.settings;
    settings.width = size->x;
    settings.height = size->y;
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    Result<Renderer> renderer = Renderer::create();
    if (!renderer) return fail(renderer.error());
    if (call.rasterisers) return compare_rasterisers(call, level->scene(), *renderer, settings);
    return measure(call, level->scene(), *renderer, settings).map([&](const Measures& measures) {
        report(call, renderer->device_name(), measures);
    });
}

} // namespace

void add_bench(const Command& program) {
    const auto call = std::make_shared<BenchCall>();
    const Command command = program.command("bench", "Time whole frames of a level, and each pass in them");
    command.option("LEVEL", call->level, level_help);
    command.option("--camera", call->camera, camera_help).called("ID");
    command.option("--size", call->size, "The picture's size in pixels").called("WxH");
    command.option("--frames", call->frames, "How many frames to time").range(1, 100000);
    command.option("--warm-up", call->warm_up, "How many frames to draw first").range(1, 100000);
    command.option("--depth", call->settings.depth, "How many openings sight crosses").range(0, 64);
    command.flag("--plain", call->settings.plain, "Time what render --plain draws");
    command.flag("--rasterisers", call->rasterisers, "Only time both rasterisers, as a game does when it starts");
    command.json_flag(call->json);
    command.run([call] { return bench(*call); });
}

} // namespace fold::cli
