#include "suite.hpp"

#include "builder.hpp"
#include "cli/timing.hpp"
#include "contender.hpp"
#include "core/files.hpp"
#include "godot.hpp"
#include "plot.hpp"

#include <foldspace/level/level.hpp>
#include <foldspace/render/cameras.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace fold::bench {
namespace {

/// Twins differ where a shadow's edge is a texel in one and an opening's rim in the other.
constexpr double max_difference = 0.02;
constexpr int godot_rounds = 3;

double mebibytes(const Timing& time) {
    return static_cast<double>(time.last.video_memory_bytes) / (1 << 20);
}

class Suite {
public:
    explicit Suite(Options options) : options_(std::move(options)) {
        const Renderer renderer = must(Renderer::create());
        if (options_.frames == 0) options_.frames = renderer.is_software() ? 31 : 240;
        // A CPU's speed changes from second to second, and its frames gain nothing by overlapping.
        turns_ = renderer.is_software() ? options_.frames : 3;
        title_ = fmt::format("{}, {}x{}", renderer.device_name(), options_.settings.width, options_.settings.height);
        fmt::print("{}, medians of {} frames\n", title_, options_.frames);
    }

    bool agreed() const { return agreed_; }

    void walls() {
        fmt::print("\n| Openings | Folded ms | Unfolded ms | Ratio | Camera per portal ms | Speed-up | Added MiB | "
                   "Pixels that differ |\n"
                   "| --- | --- | --- | --- | --- | --- | --- | --- |\n");
        std::vector<Series> series{{"Foldspace"}, {"The same rooms without portals"}, {"A camera for each portal"}};
        for (const int side : options_.wall_sides) {
            const auto times = run(fmt::format("wall-{}", side * side), ours(wall(side, true)), ours(wall(side, false)),
                                   camera_per_portal(wall(side, true), options_.settings));
            fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.1f} | {}, {} |\n", side * side,
                       times[0].median_ms, times[1].median_ms, times[0].median_ms / times[1].median_ms,
                       times[2].median_ms, times[2].median_ms / times[0].median_ms,
                       mebibytes(times[0]) - mebibytes(times[1]), agreement(times[0], times[1]),
                       agreement(times[0], times[2]));
            for (std::size_t index = 0; index < series.size(); ++index)
                series[index].milliseconds.push_back(times[index].median_ms);
        }
        if (!options_.output.empty() && options_.wall_sides == Options().wall_sides)
            must(write_file(options_.output / "frame_time.svg", plot("Frame time on " + title_, series)));
    }

    void twins() {
        fmt::print("\n| Scene | With ms | Without ms | Ratio | Views | Pixels that differ |\n| --- | --- | --- | --- | "
                   "--- | --- |\n");
        const auto row = [&](const char* name, Setting with, Setting without) {
            const auto times = run(name, ours(std::move(with)), ours(std::move(without)));
            fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {} | {} |\n", name, times[0].median_ms, times[1].median_ms,
                       times[0].median_ms / times[1].median_ms, times[0].last.views, agreement(times[0], times[1]));
        };
        row("corridor", corridor(true), corridor(false));
        row("maze", maze(true), maze(false));
        row("unseen", wall_with_unseen(1000), wall_with_unseen(0));
    }

    void walk() {
        Contenders one;
        one.push_back(ours(corridor_walk(options_.frames * 3)));
        const Timing time = race(one, options_.frames * 3, 1)[0];
        fmt::print("\nA walk through ten doors: median {:.2f} ms, 99th percentile {:.2f} ms, ratio {:.2f}\n",
                   time.median_ms, time.p99_ms, time.p99_ms / time.median_ms);
    }

    void stress_scene() {
        const Timing time = run("stress", ours(stress()))[0];
        fmt::print(
            "\nStress: {:.2f} ms a frame, CPU {:.2f} ms; {} views, {} occurrences, {} triangles ({} rasterised), {} "
            "rows resolved, {} of {} shadow pages drawn, {:.0f} MiB\n",
            time.median_ms, time.cpu_ms, time.last.views, time.last.occurrences, time.last.triangles,
            time.last.triangles_rasterised, time.last.rows_resolved, time.last.shadow_pages_drawn,
            time.last.shadow_pages, mebibytes(time));
    }

    void rows() {
        fmt::print(
            "\n| What moves among 1,000,000 objects | Rows uploaded | Rows resolved | Bytes uploaded | CPU ms |\n"
            "| --- | --- | --- | --- | --- |\n");
        for (const auto& [name, movement] :
             {std::pair("The camera", Movement::camera), std::pair("A rigid frame of 100,000", Movement::rigid_frame),
              std::pair("A folder of 1,000", Movement::folder)}) {
            const Timing time = run("million", ours(million(movement)))[0];
            fmt::print("| {} | {} | {} | {} | {:.2f} |\n", name, time.last.rows_uploaded, time.last.rows_resolved,
                       time.last.scene_upload_bytes, time.cpu_ms);
        }
    }

    void layers() {
        fmt::print("\n| Blended layers at 48x48 | Frame ms | Microseconds a layer |\n| --- | --- | --- |\n");
        for (const int count : {32, 128, 512}) {
            const Timing time =
                run(fmt::format("layers-{}", count), foldspace(panes(count), {.width = 48, .height = 48}))[0];
            fmt::print("| {} | {:.2f} | {:.1f} |\n", count, time.median_ms, 1000 * time.median_ms / count);
        }
    }

    void showcase() {
        const auto start = timing::Clock::now();
        auto contender = ours(open_showcase());
        contender->start_frame(0);
        contender->picture();
        const double launch_ms = timing::milliseconds_since(start);
        const Timing time = run("showcase", std::move(contender))[0];
        fmt::print("\nShowcase: {:.2f} ms a frame, CPU {:.2f} ms, {} views; {:.2f} s from opening the file to the "
                   "first picture\n",
                   time.median_ms, time.cpu_ms, time.last.views, launch_ms / 1000);
    }

    void play() {
        const auto times = run("play", ours(open_showcase()), ours(unsettled(open_showcase())),
                               stereo(open_showcase(), options_.settings));
        fmt::print("\n| The showcase | Frame ms | Ratio | Shadow pages drawn | Lights updated | MiB |\n| --- | --- | "
                   "--- | --- | --- | --- |\n");
        constexpr std::array names{"As it is", "With spawning, a flickering lamp and a moving door", "In stereo"};
        for (std::size_t index = 0; index < names.size(); ++index) {
            const Timing& time = times[index];
            fmt::print("| {} | {:.2f} | {:.2f} | {} | {} | {:.0f} |\n", names[index], time.median_ms,
                       time.median_ms / times[0].median_ms, time.last.shadow_pages_drawn, time.last.lights_updated,
                       mebibytes(time));
        }
    }

    /// Godot's light stops at openings, so ours is timed both with that light and with its own.
    void godot() {
        fmt::print("\n| Openings | Godot ms | Foldspace ms | Speed-up | With light through openings ms | Speed-up | "
                   "Pixels that differ |\n| --- | --- | --- | --- | --- | --- | --- |\n");
        const RenderSettings plain{.width = 960, .height = 540, .plain = true};
        RenderSettings stopped = plain;
        stopped.light_depth = 0;
        for (const int side : options_.wall_sides) {
            const std::string name = fmt::format("godot-{}", side * side);
            std::array<std::vector<double>, 3> rounds;
            double differing = 0;
            for (int round = 0; round < godot_rounds; ++round) {
                const auto own = run(name, foldspace(wall(side, true), stopped), foldspace(wall(side, true), plain));
                const Timing peer = time_godot(wall(side, true), plain);
                keep(name + "-peer", peer);
                rounds[0].push_back(peer.median_ms);
                rounds[1].push_back(own[0].median_ms);
                rounds[2].push_back(own[1].median_ms);
                differing = difference(own[0].picture, peer.picture);
            }
            const auto median = [&](int which) { return timing::percentile(rounds[which], 0.5); };
            fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} | {:.1f} | {:.2f} | {:.0f}% |\n", side * side, median(0),
                       median(1), median(0) / median(1), median(2), median(0) / median(2), 100 * differing);
        }
    }

private:
    Setting open_showcase() const {
        const auto step = [](Scene& scene, int frame) {
            scene.set_time(frame / 60.0);
            return must(eye_of(scene, first_camera(scene)));
        };
        return {std::move(must(Level::open(options_.showcase)).scene()), step};
    }

    std::unique_ptr<Contender> ours(Setting setting) const { return foldspace(std::move(setting), options_.settings); }

    template <class... Each>
    std::vector<Timing> run(const std::string& name, Each... each) {
        Contenders contenders;
        (contenders.push_back(std::move(each)), ...);
        std::vector<Timing> times = race(contenders, options_.frames, turns_);
        for (std::size_t index = 0; index < times.size(); ++index)
            keep(fmt::format("{}-{}", name, index + 1), times[index]);
        return times;
    }

    void keep(const std::string& name, const Timing& time) const {
        if (!options_.output.empty()) must(save_png(options_.output / (name + ".png"), time.picture));
        for (const std::string& warning : time.last.warnings) fmt::print(stderr, "{}: {}\n", name, warning);
        if (!options_.passes || time.last.passes.empty()) return;
        fmt::print(stderr, "{}: CPU {:.2f}", name, time.cpu_ms);
        for (const PassTime& pass : time.last.passes) fmt::print(stderr, ", {} {:.2f}", pass.name, pass.gpu_ms);
        fmt::print(stderr, "\n");
    }

    std::string agreement(const Timing& one, const Timing& other) {
        const double share = difference(one.picture, other.picture);
        agreed_ = agreed_ && share <= max_difference;
        return fmt::format("{:.2f}%{}", 100 * share, share <= max_difference ? "" : " (too many)");
    }

    Options options_;
    std::string title_;
    int turns_ = 0;
    bool agreed_ = true;
};

const std::vector<std::pair<std::string, void (Suite::*)()>> sections{
    {"walls", &Suite::walls},         {"twins", &Suite::twins}, {"walk", &Suite::walk},
    {"stress", &Suite::stress_scene}, {"rows", &Suite::rows},   {"layers", &Suite::layers},
    {"showcase", &Suite::showcase},   {"play", &Suite::play},   {"godot", &Suite::godot}};

} // namespace

std::vector<std::string> section_names() {
    std::vector<std::string> names;
    for (const auto& section : sections) names.push_back(section.first);
    return names;
}

bool run_suite(Options options, const std::vector<std::string>& wanted) {
    if (!options.output.empty()) std::filesystem::create_directories(options.output);
    Suite suite(std::move(options));
    for (const auto& [name, section] : sections) {
        const bool by_default = wanted.empty() && name != "godot";
        if (by_default || std::find(wanted.begin(), wanted.end(), name) != wanted.end()) (suite.*section)();
        std::fflush(stdout);
    }
    return suite.agreed();
}

} // namespace fold::bench
