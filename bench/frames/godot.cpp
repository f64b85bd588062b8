#include "godot.hpp"

#include "builder.hpp"
#include "core/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstring>

namespace fold::bench {
namespace {

constexpr double warm_up_seconds = 3;
constexpr double timed_seconds = 6;

/// Godot lists the basis row by row, and then the origin.
std::string transform_text(const dmat4& root_from_node) {
    std::string text = "Transform(";
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column) text += fmt::format("{}, ", root_from_node[column][row]);
    return text + fmt::format("{}, {}, {})", root_from_node[3].x, root_from_node[3].y, root_from_node[3].z);
}

/// Godot takes colours as sRGB.
std::string color_text(const vec3& linear) {
    const vec3 color = glm::pow(linear, vec3(1 / 2.2F));
    return fmt::format("Color({}, {}, {}, 1)", color.r, color.g, color.b);
}

/// A text scene. The eye must face the wall squarely, so that each viewport's near plane is its opening.
class GodotScene {
public:
    GodotScene(const Scene& scene, const Eye& eye, const RenderSettings& settings) : scene_(scene) {
        meshes_ = {
            {Shape::box, resource("CubeMesh", "size = Vector3(1, 1, 1)")},
            {Shape::sphere, resource("SphereMesh", "radius = 0.5\nheight = 1.0\nradial_segments = 32\nrings = 16")},
            {Shape::cylinder, resource("CylinderMesh", "top_radius = 0.5\nbottom_radius = 0.5\nheight = 1.0\n"
                                                       "radial_segments = 32\nrings = 1")}};
        for (const std::string& name : scene.material_names()) {
            const Material& material = *scene.material(name);
            materials_[name] =
                resource("SpatialMaterial", fmt::format("albedo_color = {}\nroughness = {}",
                                                        color_text(material.base_color), material.roughness));
        }
        const Environment around = scene.environment({});
        const std::string camera = fmt::format(
            "transform = {}\ncurrent = true\nenvironment = {}\n", transform_text(eye.pose.space_from_local),
            resource("Environment", fmt::format("background_mode = 1\nbackground_color = {}\nambient_light_color = {}\n"
                                                "ambient_light_sky_contribution = 0.0",
                                                color_text(around.background), color_text(around.ambient))));
        node("Camera", ".", fmt::format("{}fov = {}", camera, eye.camera.fov_degrees));
        add_space({}, dmat4(1), ".");

        const Topology& topology = *scene.topology();
        const double focal = settings.height / 2.0 / std::tan(glm::radians(eye.camera.fov_degrees) / 2);
        for (const OpeningIndex index : topology.openings_in({})) {
            const Opening& entry = topology[index];
            const dvec3 offset = entry.centre() - eye.pose.place().position;
            const dvec2 pixels = glm::round(2.0 * entry.half_size * focal / -offset.z);
            const std::string viewport = node(
                "Viewport", ".",
                fmt::format(
                    "size = Vector2({}, {})\nown_world = true\nkeep_3d_linear = true\nrender_target_v_flip = true\n"
                    "render_target_update_mode = 3\nshadow_atlas_size = 1024",
                    pixels.x, pixels.y));
            node("Camera", viewport,
                 fmt::format("{}projection = 2\nsize = {}\nfrustum_offset = Vector2({}, {})\nnear = {}", camera,
                             2 * entry.half_size.y, offset.x, offset.y, -offset.z));
            add_space(topology.exit_of(index).space, topology.exit_of(index).exit_from_entry, viewport);
            const std::string texture =
                resource("ViewportTexture", fmt::format("viewport_path = NodePath(\"{}\")", viewport));
            const std::string mesh = resource(
                "QuadMesh", fmt::format("size = Vector2({}, {})", 2 * entry.half_size.x, 2 * entry.half_size.y));
            const std::string screen =
                resource("SpatialMaterial",
                         "resource_local_to_scene = true\nflags_unshaded = true\nalbedo_texture = " + texture);
            node("MeshInstance", ".",
                 fmt::format("transform = {}\ncast_shadow = 0\nmesh = {}\nmaterial/0 = {}",
                             transform_text(entry.space_from_opening), mesh, screen));
        }
    }

    std::string text() const {
        return "[gd_scene format=2]\n\n" + resources_ + "[node name=\"Wall\" type=\"Spatial\"]\n\n" + nodes_;
    }

private:
    std::string resource(const char* type, const std::string& body) {
        resources_ += fmt::format("[sub_resource type=\"{}\" id={}]\n{}\n\n", type, ++count_, body);
        return fmt::format("SubResource({})", count_);
    }

    std::string node(const char* type, const std::string& parent, const std::string& body) {
        std::string name = fmt::format("n{}", ++count_);
        nodes_ += fmt::format("[node name=\"{}\" type=\"{}\" parent=\"{}\"]\n{}\n\n", name, type, parent, body);
        return name;
    }

    void add_space(SpaceId space, const dmat4& root_from_space, const std::string& parent) {
        for (const ObjectId object : scene_.with<Primitive>()) {
            if (scene_.space(object) != space) continue;
            const Primitive& primitive = *scene_.get<Primitive>(object);
            const dmat4 root_from_mesh =
                root_from_space * scene_.pose(object).space_from_local * to_matrix({.scale = primitive.size});
            node("MeshInstance", parent,
                 fmt::format("transform = {}\nmesh = {}\nmaterial/0 = {}", transform_text(root_from_mesh),
                             meshes_.at(primitive.shape), materials_.at(primitive.material)));
        }
        for (const ObjectId object : scene_.with<Light>()) {
            if (scene_.space(object) != space) continue;
            const Light& light = *scene_.get<Light>(object);
            // Its falloff is a power of the distance left to the range, so the two can only roughly agree.
            const double energy =
                light.intensity / glm::pi<double>() / std::pow(light.range * 0.3, 2) / std::pow(0.7, 3);
            node("OmniLight", parent,
                 fmt::format("transform = {}\nlight_color = {}\nlight_energy = {}\nshadow_enabled = true\n"
                             "shadow_bias = {}\nomni_range = {}\nomni_attenuation = 3.0",
                             transform_text(rigid_pose(root_from_space * scene_.pose(object).space_from_local)),
                             color_text(light.color), energy, 0.01 * light.range, light.range));
        }
    }

    const Scene& scene_;
    std::map<Shape, std::string> meshes_;
    std::map<std::string, std::string> materials_;
    std::string resources_;
    std::string nodes_;
    int count_ = 0;
};

/// Xvfb keeps its screen as an XWD file, which ends with its BGRX pixels.
Image read_screen(const std::filesystem::path& file, const RenderSettings& settings) {
    const std::string bytes = must(read_file(file, 1 << 28));
    Image image{settings.width, settings.height};
    for (std::size_t at = bytes.size() - std::size_t{image.width} * image.height * 4; at < bytes.size(); at += 4)
        for (const int channel : {2, 1, 0, -1}) image.rgba.push_back(channel < 0 ? 255 : bytes[at + channel]);
    return image;
}

} // namespace

Timing time_godot(Setting setting, const RenderSettings& settings) {
    const auto folder = std::filesystem::temp_directory_path() / fmt::format("foldspace-godot-{}", ::getpid());
    std::filesystem::create_directories(folder);
    must(write_file(folder / "wall.tscn", GodotScene(setting.scene, setting.step(setting.scene, 0), settings).text()));
    must(write_file(
        folder / "project.godot",
        fmt::format(
            "config_version=4\n[application]\nrun/main_scene=\"res://wall.tscn\"\n[display]\nwindow/size/width={}\n"
            "window/size/height={}\nwindow/vsync/use_vsync=false\n[rendering]\nquality/shadows/filter_mode=0\n",
            settings.width, settings.height)));
    ::setenv("GODOT_PROJECT", folder.c_str(), 1);
    // Godot ends at the first line that it prints after the pipe is closed.
    const std::string command =
        fmt::format("cd \"$GODOT_PROJECT\" && xvfb-run -a -s '-screen 0 {}x{}x24 -fbdir .' timeout 120 stdbuf -oL "
                    "godot3 --audio-driver Dummy --position 0,0 --print-fps",
                    settings.width, settings.height);
    std::unique_ptr<FILE, int (*)(FILE*)> output(::popen(command.c_str(), "r"), ::pclose);

    // About once a second it prints how many frames it has drawn since the last time.
    Timing timing;
    std::optional<std::chrono::steady_clock::time_point> first;
    double counted_from = 0;
    int frames = 0;
    for (char line[512]; output && timing.median_ms == 0 && std::fgets(line, sizeof line, output.get()) != nullptr;) {
        const char* const label = std::strstr(line, "FPS: ");
        if (label == nullptr) continue;
        first = first.value_or(std::chrono::steady_clock::now());
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - *first).count();
        if (counted_from > 0)
            frames += std::atoi(label + 5);
        else if (seconds > warm_up_seconds)
            counted_from = seconds;
        if (frames == 0 || seconds - counted_from < timed_seconds) continue;
        timing.median_ms = 1000 * (seconds - counted_from) / frames;
        timing.picture = read_screen(folder / "Xvfb_screen0", settings);
    }
    output.reset();
    std::filesystem::remove_all(folder);
    if (timing.median_ms == 0)
        throw std::runtime_error("Godot printed no frame rate. Install godot3, xvfb and libgl1-mesa-dri.");
    return timing;
}

} // namespace fold::bench
