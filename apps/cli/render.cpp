#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "view_table.hpp"

#include <foldspace/render/cameras.hpp>
#include <foldspace/runtime/world.hpp>
#include <foldspace/scene/effect_components.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace fold::cli {
namespace {

constexpr double velocity_seconds = 1.0 / 60;
constexpr int usual_samples = 16;
constexpr int usual_paths = 256;

struct RenderCall {
    std::string level;
    std::string output;
    std::string camera;
    std::string size = "1280x720";
    std::string view = "lit";
    std::string bounce = "medium";
    double time = 0;
    double fps = 60;
    double eye_separation = 0.064;
    bool stereo = false;
    int frames = 0;
    int samples = 0; ///< Zero for the usual number.
    bool json = false;
    RenderSettings settings;
};

/// The level and its camera as time passes.
class Film {
public:
    Film(Level& level, const RenderCall& call, double aspect)
        : world_(level), call_(call), aspect_(aspect), stereo_(call.eye_separation) {}

    /// `size` is one eye's.
    Result<std::vector<ViewportDef>> viewports_at(double time, uvec2 size) {
        return eye_at(time).map([&](const Eye& eye) -> std::vector<ViewportDef> {
            if (!call_.stereo) return {{.eye = eye, .size = size}};
            const auto [left, right] = stereo_.follow(world_.scene(), eye);
            return {{.eye = left, .size = size}, {.eye = right, .corner = {size.x, 0}, .size = size}};
        });
    }

private:
    Result<Eye> eye_at(double time) {
        if (Result<> sought = world_.seek(time); !sought) return fail(sought.error());
        for (const Error& message : world_.take_messages())
            if (said_.insert(message.message).second) warn(message.message);
        const Scene& scene = world_.scene();
        const ObjectId camera = call_.camera.empty() ? first_camera(scene) : scene.find(call_.camera);
        if (scene.get<Camera>(camera) != nullptr) return follower_.follow(scene, camera);
        return choose_eye(scene, call_.camera, aspect_);
    }

    World world_;
    CameraFollower follower_;
    std::set<std::string> said_;
    const RenderCall& call_;
    double aspect_;
    StereoPair stereo_;
};

std::string lower_extension(const std::filesystem::path& path) {
    std::string extension = path.extension();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

/// "walk.png" gives "walk-0007.png".
std::filesystem::path numbered(std::filesystem::path path, int frame) {
    return path.replace_filename(fmt::format("{}-{:04}{}", path.stem().string(), frame, path.extension().string()));
}

std::filesystem::path output_for(const RenderCall& call, int frame) {
    return call.frames > 0 ? numbered(call.output, frame) : std::filesystem::path(call.output);
}

/// Before any is written, so that a sequence is not left half done.
Result<> check_pictures(const Level& level, const RenderCall& call) {
    std::vector<std::filesystem::path> existing;
    for (int frame = 0; frame < std::max(call.frames, 1); ++frame) {
        std::error_code absent;
        std::filesystem::path file = output_for(call, frame);
        if (exists(weakly_canonical(file, absent), absent)) existing.push_back(std::move(file));
    }
    return level.check_outputs(existing);
}

Result<> save(Renderer& renderer, const std::filesystem::path& path, const Scene& scene) {
    if (lower_extension(path) == ".exr")
        return renderer.layers().and_then([&](const Layers& layers) { return save_exr(path, layers, scene); });
    return renderer.picture().and_then([&](const Image& image) { return save_png(path, image); });
}

void show_progress(int done, int total) {
    constexpr int width = 30;
    fmt::print(stderr, "\r[{:<{}}] {} of {}{}", std::string(std::int64_t{done} * width / total, '#'), width, done,
               total, done == total ? "\n" : "");
}

Result<RenderSettings> settings_for(const RenderCall& call) {
    const std::string extension = lower_extension(call.output);
    if (extension != ".png" && extension != ".exr")
        return wrong_call(fmt::format("The output, {}, must end in .png or .exr.", call.output));
    if (extension == ".exr" && call.view != "lit")
        return wrong_call("A debugging view is a PNG. An EXR holds depth, normals, hops and velocity already.");
    if (call.settings.trace && (call.settings.plain || call.view != "lit"))
        return wrong_call("--trace draws the lit scene with all its light. Leave out --plain and --view.");
    const Result<uvec2> size = parse_size(call.size);
    if (!size) return fail(size.error());
    RenderSettings settings = call.settings;
    settings.width = size->x;
    settings.height = size->y;
    settings.frame_seconds = 1 / call.fps;
    settings.debug_view = static_cast<DebugView>(
        std::find(debug_view_names.begin(), debug_view_names.end(), call.view) - debug_view_names.begin());
    settings.bounce =
        static_cast<BounceQuality>(std::ranges::find(bounce_quality_names, call.bounce) - bounce_quality_names.begin());
    settings.anti_aliasing = settings.debug_view == DebugView::none;
    return settings;
}

/// Takes the rest of a frame's samples.
Result<> converge(Renderer& renderer, const RenderCall& call, const RenderSettings& settings, int frame) {
    const int samples = call.samples > 0 ? call.samples : settings.trace ? usual_paths : usual_samples;
    if (!settings.trace)
        return renderer.refine(frame == 0 && !settings.plain && settings.anti_aliasing ? samples - 1 : 0);
    for (int done = 1; done <= samples; ++done) {
        if (Result<> refined = renderer.refine(done > 1 ? 1 : 0); !refined) return refined;
        if (call.frames == 0) show_progress(done, samples);
    }
    return {};
}

/// Shows the renderer each frame of some seconds, so that particles and trails have their history.
Result<> run_up(Renderer& renderer, Film& film, const Scene& scene, double end, double seconds, uvec2 size) {
    constexpr double most_steps = 600;
    const auto steps = static_cast<int>(std::min(std::ceil(seconds / velocity_seconds), most_steps));
    for (int left = steps - 1; left >= 0; --left) {
        const auto viewports = film.viewports_at(end - seconds * left / steps, size);
        if (!viewports) return fail(viewports.error());
        if (Result<> primed = renderer.prime_viewports(scene, *viewports); !primed) return primed;
    }
    return {};
}

Result<> render(const RenderCall& call) {
    const Result<RenderSettings> asked = settings_for(call);
    if (!asked) return fail(asked.error());
    const uvec2 size(asked->width, asked->height);
    RenderSettings settings = *asked;
    if (call.stereo) settings.width *= 2;
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    if (Result<> free = check_pictures(*level, call); !free) return free;
    const Scene& scene = level->scene();
    const double frame_before = call.time - (call.frames > 0 ? settings.frame_seconds : velocity_seconds);
    const double remembered = std::clamp(frame_before, 0.0, effects_memory(scene));
    Film film(*level, call, static_cast<double>(size.x) / size.y);
    const auto before = film.viewports_at(frame_before - remembered, size);
    if (!before) return fail(before.error());
    Result<Renderer> renderer = Renderer::create();
    if (!renderer) return fail(renderer.error());
    if (Result<> primed = renderer->prime_viewports(scene, *before); !primed) return primed;
    if (Result<> ran = run_up(*renderer, film, scene, frame_before, remembered, size); !ran) return ran;

    std::vector<JsonValue> files;
    std::set<std::string> warnings;
    Result<FrameStats> stats;
    for (int frame = 0; frame < std::max(call.frames, 1); ++frame) {
        const std::filesystem::path path = output_for(call, frame);
        stats = film.viewports_at(call.time + frame / call.fps, size)
                    .and_then([&](const auto& now) { return renderer->draw_viewports(scene, now, settings); })
                    .and_then([&] { return converge(*renderer, call, settings, frame); })
                    .and_then([&] { return save(*renderer, path, scene); })
                    .and_then([&] { return renderer->stats(); });
        if (!stats) return fail(stats.error());
        files.push_back(json(path.string()));
        for (const std::string& warning : stats->warnings)
            if (warnings.insert(warning).second) warn(warning);
        if (call.frames > 0) show_progress(frame + 1, call.frames);
    }

    const double pixels = static_cast<double>(settings.width) * settings.height;
    if (call.json) {
        JsonMembers members{{"files", json_list(files)}, {"device", json(renderer->device_name())}};
        if (settings.view_table) members.emplace_back("views", view_table_as_json(scene, stats->view_table, pixels));
        print_json(json_object(members));
    } else if (settings.view_table) {
        print_view_table(scene, stats->view_table, pixels);
    }
    return {};
}

} // namespace

void add_render(const Command& program) {
    const auto call = std::make_shared<RenderCall>();
    const Command command =
        program.command("render", "Draw a level to a PNG, or to an EXR with depth and other layers");
    command.option("LEVEL", call->level, level_help);
    command.option("-o,--output", call->output, "The .png or .exr file to write").called("FILE").required();
    command.option("--camera", call->camera, camera_help).called("ID");
    command.option("--size", call->size, "The picture's size in pixels").called("WxH");
    command.option("--time", call->time, "The instant, in seconds; bodies are simulated up to it").range(-1e6, 1e6);
    command.option("--depth", call->settings.depth, "How many openings sight crosses").range(0, 64);
    command.option("--light-depth", call->settings.light_depth, "How many openings light crosses").range(0, 4);
    command.option("--view-budget", call->settings.view_budget, "The most views in one picture").range(1, 65535);
    command.flag("--plain", call->settings.plain,
                 "One sample a pixel, and no LODs, ambient occlusion, post effects or soft shadows");
    command
        .option("--samples", call->samples,
                "Samples a pixel in a still, or in a sequence's first frame: 16, or with --trace 256 paths")
        .range(1, 65536);
    command.flag("--trace", call->settings.trace, "Path-trace the picture, with bounced light whatever the level says");
    command.option("--bounce", call->bounce, "The quality of bounced light and lit fog, in a level that has them")
        .one_of({bounce_quality_names.begin() + 1, bounce_quality_names.end()});
    command.option("--view", call->view, "A debugging view in place of the lit scene")
        .one_of({debug_view_names.begin(), debug_view_names.end()});
    command.flag("--view-table", call->settings.view_table, "Print what each view covers and costs");
    command.flag("--stereo", call->stereo, "Draw the left eye and the right side by side, each of that size");
    command.option("--eye-separation", call->eye_separation, "Metres between those eyes").range(0, 1e6);
    command.option("--frames", call->frames, "Write this many frames, as FILE-0000 and on").range(0, 1e6);
    command.option("--fps", call->fps, "Frames a second in a sequence").range(0.01, 1000);
    command.json_flag(call->json);
    command.examples("  foldspace render house.level.json -o house.png --size 1920x1080\n"
                     "  foldspace render house.level.json -o house.png --trace --samples 1024\n"
                     "  foldspace render house.level.json -o routes.png --view routes --view-table\n"
                     "  foldspace render house.level.json -o walk.png --camera glider --frames 120");
    command.run([call] { return render(*call); });
}

} // namespace fold::cli
