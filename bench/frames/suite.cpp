#include "suite.hpp"

#include "builder.hpp"
#include "cli/timing.hpp"
#include "contender.hpp"
#include "core/files.hpp"
#include "godot.hpp"
#include "light_errors.hpp"
#include "plot.hpp"
#include "repeats.hpp"

#include <foldspace/level/level.hpp>
#include <foldspace/render/cameras.hpp>
#include <foldspace/scene/effect_components.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace fold::bench {
namespace {

/// Twins differ where a shadow's edge is a texel in one and an opening's rim in the other.
constexpr double max_difference = 0.02;
constexpr int godot_rounds = 3;
constexpr int tour_frames = 1000;
/// With `--passes`, a frame of the tour is listed if it takes this many medians.
constexpr double slow_frame = 1.8;

double mebibytes(const Timing& time) {
    return static_cast<double>(time.last.video_memory_bytes) / (1 << 20);
}

void print_passes(const std::string& name, const FrameStats& frame, double cpu_ms) {
    fmt::print(stderr, "{}: CPU {:.2f}, GPU {:.2f}", name, cpu_ms, frame.gpu_ms);
    for (const PassTime& pass : frame.passes) fmt::print(stderr, ", {} {:.2f}", pass.name, pass.gpu_ms);
    fmt::print(stderr, "; {} views, {} of {} shadow pages drawn, {} probe faces, {} MiB\n", frame.views,
               frame.shadow_pages_drawn, frame.shadow_pages, frame.probe_faces_drawn, frame.video_memory_bytes >> 20);
}

Setting from_first_camera(const std::filesystem::path& level) {
    const auto step = [](Scene& scene, int frame) {
        scene.set_time(frame / 60.0);
        return must(eye_of(scene, first_camera(scene)));
    };
    return {std::move(must(Level::open(level)).scene()), step};
}

template <class Component>
void remove_all(Scene& scene) {
    const auto holders = scene.with<Component>();
    for (const ObjectId object : std::vector(holders.begin(), holders.end())) must(scene.remove<Component>(object));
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
            const auto times = run(fmt::format("wall-{}", side * side), ours(wall(side, true, options_.lively)),
                                   ours(wall(side, false, options_.lively)),
                                   camera_per_portal(wall(side, true, options_.lively), options_.settings));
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
        row("corridor", corridor(true, options_.lively), corridor(false, options_.lively));
        row("maze", maze(true, options_.lively), maze(false, options_.lively));
        row("unseen", wall_with_unseen(1000, options_.lively), wall_with_unseen(0, options_.lively));
    }

    void bounce() {
        fmt::print("\n| Bounced light | Off ms | Low ms | Medium ms | High ms | Medium adds ms | Medium adds MiB |\n"
                   "| --- | --- | --- | --- | --- | --- | --- |\n");
        const auto row = [&](const char* name, const std::function<Setting()>& make) {
            const auto with = [&](BounceQuality quality) { return foldspace(bouncing(make()), at_quality(quality)); };
            const auto times = run(fmt::format("bounce-{}", name), with(BounceQuality::off), with(BounceQuality::low),
                                   with(BounceQuality::medium), with(BounceQuality::high));
            fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.0f} |\n", name, times[0].median_ms,
                       times[1].median_ms, times[2].median_ms, times[3].median_ms,
                       times[2].median_ms - times[0].median_ms, mebibytes(times[2]) - mebibytes(times[0]));
        };
        row("showcase", [&] { return from_first_camera(options_.showcase); });
        if (!options_.model.empty()) row("model", [&] { return behind_a_door(options_.model); });

        constexpr int side = 8;
        const RenderSettings medium = at_quality(BounceQuality::medium);
        const auto times = run("bounce-wall", foldspace(bouncing(wall(side, true, options_.lively)), medium),
                               foldspace(bouncing(wall(side, false, options_.lively)), medium));
        fmt::print("\n{} openings with bounced light: folded {:.2f} ms, unfolded {:.2f} ms, ratio {:.2f}; {} of pixels "
                   "differ\n",
                   side * side, times[0].median_ms, times[1].median_ms, times[0].median_ms / times[1].median_ms,
                   agreement(times[0], times[1]));
    }

    void traced() {
        fmt::print("\n| Live light against the path tracer | Whole | Median block | 95th percentile |\n"
                   "| --- | --- | --- | --- |\n");
        const auto row = [&](const std::string& name, const Scene& scene, const Eye& eye) {
            const LightErrors errors = errors_of_live_light(scene, eye, at_quality(BounceQuality::medium));
            agreed_ = agreed_ && errors.are_tolerable();
            fmt::print("| {} | {:.1f}% | {:.1f}% | {:.1f}%{} |\n", name, 100 * errors.whole, 100 * errors.median,
                       100 * errors.nearly_worst, errors.are_tolerable() ? "" : " (too much)");
        };
        Setting showcase = from_first_camera(options_.showcase);
        // The path tracer draws neither.
        remove_all<ParticleEmitter>(showcase.scene);
        remove_all<Laser>(showcase.scene);
        for (const ObjectId camera : showcase.scene.with<Camera>())
            row(showcase.scene.id(camera), showcase.scene, must(eye_of(showcase.scene, camera)));
        if (options_.model.empty()) return;
        Setting model = bouncing(behind_a_door(options_.model));
        row("model", model.scene, model.step(model.scene, 0));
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

    void crowd() {
        const std::filesystem::path fox =
            std::filesystem::path(options_.showcase).parent_path() / "showcase/models/fox.glb";
        const auto times = run("crowd", ours(characters(fox, 1000)), ours(characters(fox, 0)));
        fmt::print("\n| Animated characters | Frame ms | GPU ms | CPU ms | Triangles | Shadow pages drawn | MiB |\n"
                   "| --- | --- | --- | --- | --- | --- | --- |\n");
        for (const Timing& time : times) {
            std::vector<double> gpu_ms;
            for (const FrameStats& frame : time.frames) gpu_ms.push_back(frame.gpu_ms);
            fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {} | {} | {:.0f} |\n",
                       &time == times.data() ? "1,000" : "None", time.median_ms, timing::percentile(gpu_ms, 0.5),
                       time.cpu_ms, time.last.triangles, time.last.shadow_pages_drawn, mebibytes(time));
        }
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

    void particles() {
        fmt::print("\n| Particles | With ms | Without ms | Added ms | Added CPU ms | Added MiB |\n"
                   "| --- | --- | --- | --- | --- | --- |\n");
        const auto room = [&] { return wall(2, true, options_.lively); };
        const auto row = [&](const char* name, Setting with) {
            const auto times = run(name, ours(std::move(with)), ours(room()));
            fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.0f} |\n", name, times[0].median_ms,
                       times[1].median_ms, times[0].median_ms - times[1].median_ms, times[0].cpu_ms - times[1].cpu_ms,
                       mebibytes(times[0]) - mebibytes(times[1]));
        };
        row("million-glowing", with_dust(room(), 1'000'000, 1));
        row("million-lit", with_dust(room(), 1'000'000, 0));
        row("200-puffs", with_smoke(room(), 200));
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
        const Timing time = run("showcase", ours(open_showcase()))[0];
        fmt::print("\nShowcase: {:.2f} ms a frame, CPU {:.2f} ms, {} views, {:.0f} MB of video memory\n",
                   time.median_ms, time.cpu_ms, time.last.views,
                   static_cast<double>(time.last.video_memory_bytes) / 1e6);
    }

    void play() {
        RenderSettings upscaled = options_.settings;
        upscaled.resolution = 0.5;
        upscaled.upscaling = Upscaling::temporal;
        const auto times = run("play", ours(open_showcase()), as_played(open_showcase(), options_.settings),
                               ours(unsettled(open_showcase())), stereo(open_showcase(), options_.settings),
                               foldspace(open_showcase(), upscaled));
        fmt::print("\n| The showcase | Frame ms | Ratio | Shadow pages drawn | Lights updated | MiB |\n| --- | --- | "
                   "--- | --- | --- | --- |\n");
        constexpr std::array names{"The bare frame", "As the player draws it",
                                   "With spawning, a flickering lamp and a moving door", "In stereo",
                                   "Upscaled from half its width and height"};
        for (std::size_t index = 0; index < names.size(); ++index) {
            const Timing& time = times[index];
            fmt::print("| {} | {:.2f} | {:.2f} | {} of {} | {} | {:.0f} |\n", names[index], time.median_ms,
                       time.median_ms / times[0].median_ms, time.last.shadow_pages_drawn, time.last.shadow_pages,
                       time.last.lights_updated, mebibytes(time));
        }
    }

    void showcase_tour() {
        Contenders one;
        one.push_back(as_played(tour(open_showcase().scene, {"hall", "rotunda", "", "cellar", ""}), options_.settings));
        const Timing time = race(one, tour_frames, 1)[0];
        keep("tour", time);
        std::uint64_t compiled = 0;
        std::uint64_t most_bytes = 0;
        std::size_t warned = 0;
        for (const FrameStats& frame : time.frames) {
            compiled += frame.pipelines_compiled;
            most_bytes = std::max(most_bytes, frame.video_memory_bytes);
            warned += frame.warnings.empty() ? 0 : 1;
            if (options_.passes && frame.gpu_ms + frame.cpu_ms > slow_frame * time.median_ms)
                print_passes(fmt::format("frame {}", &frame - time.frames.data()), frame, frame.cpu_ms);
        }
        for (std::size_t frame = 0; options_.passes && frame < time.each_ms.size(); ++frame)
            if (time.each_ms[frame] > slow_frame * time.median_ms)
                fmt::print(stderr, "frame {} took {:.2f} ms\n", frame, time.each_ms[frame]);
        fmt::print(
            "\nA walk through the showcase: median {:.2f} ms, worst {:.2f} ms, ratio {:.2f}; {} pipelines compiled, "
            "{} frames with a warning, at most {:.0f} MB\n",
            time.median_ms, time.worst_ms, time.worst_ms / time.median_ms, compiled, warned,
            static_cast<double>(most_bytes) / 1e6);
    }

    void repeats() { print_repeats(options_); }

    /// Each start is a new process, since a driver keeps what it has compiled.
    void start() {
        const auto caches = std::filesystem::temp_directory_path() / fmt::format("foldspace-cold-{}", ::getpid());
        std::filesystem::create_directories(caches);
        ::setenv("BENCH_CACHES", caches.c_str(), 1);
        ::setenv("BENCH_PROGRAM", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);
        ::setenv("BENCH_LEVEL", options_.showcase.c_str(), 1);
        const std::string command = fmt::format(
            R"(XDG_CACHE_HOME="$BENCH_CACHES" __GL_SHADER_DISK_CACHE_PATH="$BENCH_CACHES" "$BENCH_PROGRAM" )"
            R"(--start --showcase "$BENCH_LEVEL" --width {} --height {})",
            options_.settings.width, options_.settings.height);
        fmt::print("\n");
        for (const char* state : {"cold", "warm"}) {
            fmt::print("Seconds to the showcase's first picture, with {} caches: ", state);
            std::fflush(stdout);
            agreed_ = std::system(command.c_str()) == 0 && agreed_;
        }
        std::filesystem::remove_all(caches);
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
                const auto own =
                    run(name, foldspace(wall(side, true, false), stopped), foldspace(wall(side, true, false), plain));
                const Timing peer = time_godot(wall(side, true, false), plain);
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
    Setting open_showcase() const { return from_first_camera(options_.showcase); }

    std::unique_ptr<Contender> ours(Setting setting) const { return foldspace(std::move(setting), options_.settings); }

    RenderSettings at_quality(BounceQuality quality) const {
        RenderSettings settings = options_.settings;
        settings.bounce = quality;
        return settings;
    }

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
        if (options_.passes && !time.last.passes.empty()) print_passes(name, time.last, time.cpu_ms);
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
    {"walls", &Suite::walls},         {"twins", &Suite::twins},         {"walk", &Suite::walk},
    {"stress", &Suite::stress_scene}, {"crowd", &Suite::crowd},         {"rows", &Suite::rows},
    {"layers", &Suite::layers},       {"showcase", &Suite::showcase},   {"play", &Suite::play},
    {"tour", &Suite::showcase_tour},  {"start", &Suite::start},         {"bounce", &Suite::bounce},
    {"traced", &Suite::traced},       {"particles", &Suite::particles}, {"repeats", &Suite::repeats},
    {"godot", &Suite::godot}};

} // namespace

std::vector<std::string> section_names() {
    std::vector<std::string> names;
    for (const auto& section : sections) names.push_back(section.first);
    return names;
}

void time_start(const Options& options) {
    const auto start = timing::Clock::now();
    const auto game = as_played(from_first_camera(options.showcase), options.settings);
    game->start_frame(0);
    game->finish();
    fmt::print("{:.2f}\n", timing::milliseconds_since(start) / 1000);
}

bool run_suite(Options options, const std::vector<std::string>& wanted) {
    if (!options.output.empty()) std::filesystem::create_directories(options.output);
    Suite suite(std::move(options));
    for (const auto& [name, section] : sections) {
        const bool by_default = wanted.empty() && name != "godot" && name != "traced";
        if (by_default || std::find(wanted.begin(), wanted.end(), name) != wanted.end()) (suite.*section)();
        std::fflush(stdout);
    }
    return suite.agreed();
}

} // namespace fold::bench
