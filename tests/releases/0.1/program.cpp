// A program written against release 0.1, which uses every layer. `program.txt` is what it printed when it was
// built with that release. Never change either to suit the library. It runs in a copy of this folder.
#include <foldspace/assets/graph_nodes.hpp>
#include <foldspace/assets/library.hpp>
#include <foldspace/audio/audio.hpp>
#include <foldspace/audio/sound_routes.hpp>
#include <foldspace/level/fields.hpp>
#include <foldspace/navigation/agents.hpp>
#include <foldspace/render/cameras.hpp>
#include <foldspace/runtime/client.hpp>
#include <foldspace/runtime/editing/building.hpp>
#include <foldspace/runtime/editing/gizmo.hpp>
#include <foldspace/runtime/editing/graph_draft.hpp>
#include <foldspace/runtime/editing/recovery.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/version.hpp>

#include <algorithm>
#include <iostream>
#include <thread>

namespace {

using namespace fold;

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Coarse enough that a better solver or mixer gives the same.
double tenths(double number) {
    return std::round(number * 10) / 10 + 0.0;
}

std::string spelt(const Scene& scene, const Place& place) {
    std::string text = "\"" + scene.space_name(place.space) + "\"";
    for (int axis = 0; axis < 3; ++axis) text += " " + std::to_string(tenths(place.position[axis]));
    return text;
}

template <class... Values>
void say(const char* what, const Values&... values) {
    std::cout << what << ":" << std::boolalpha;
    ((std::cout << ' ' << values), ...);
    std::cout << '\n';
}

Level cellar() {
    return must(Level::open("cellar.level.json"));
}

Pose pose_of(const Scene& scene, std::string_view id) {
    return scene.pose(scene.find(id));
}

void load_assets() {
    AssetLibrary library;
    say("model", must(library.model("square.gltf"))->parts.at(0).mesh->triangle_count);
    say("image", must(library.image("grey.png"))->width);
    say("graph", must(library.graph("tint.graph.json"))->parameters.size());
    say("missing", library.model("absent.glb").error().code);
    const auto mesh =
        must(make_mesh({{.position = {0, 0, 0}}, {.position = {2, 0, 0}}, {.position = {0, 3, 0}}}, {0, 1, 2}));
    say("made", make_model(mesh)->bounds.size().y, primitive_mesh(Shape::box)->triangle_count);
    say("nodes", std::ranges::count(graph_node_kinds(), "parameter", &GraphNodeKind::name));
}

void edit_a_scene() {
    struct Coin {
        int worth = 0;
    };
    Scene scene;
    const ObjectId box = must(scene.create({.id = "box", .transform = {.position = {1, 2, 3}}}));
    must(scene.set(box, Coin{5}));
    must(scene.set(box, Motion{.velocity = {1, 0, 0}}));
    scene.set_time(2);
    say("moved", spelt(scene, scene.pose(box).place()));
    ChangeFeed feed = scene.subscribe();
    feed.take();
    const ObjectId copy = must(duplicate(scene, std::array{box})).made.at(0);
    say("copy", scene.id(copy), scene.get<Coin>(copy)->worth, feed.take().empty());
    const bool undone = History(scene).undo();
    say("undone", undone, scene.size(), scene.set_name(copy, "gone").error().code);

    // Values that no level file may hold, but a scene may.
    say("taken", scene.set(box, Body{.mass = 0, .friction = -1}).has_value(),
        scene.set(box, Light{.intensity = -1, .outer_degrees = 120}).has_value(),
        scene.set(box, Sound{.range = infinity}).has_value(), scene.set(box, Decal{.size = {-1, 1, 1}}).has_value(),
        scene.set(box, Camera{.fov_degrees = 179.5, .exposure = 0}).has_value());
    say("refused", scene.set(box, Portal{.width = 0}).error().code, scene.set(box, Light{.range = 0}).error().code,
        scene.set(box, Camera{.fov_degrees = 180}).error().code, scene.set(box, Agent{.speed = infinity}).error().code);
}

void change_a_level() {
    Level level = cellar();
    Scene& scene = level.scene();
    for (const Problem& problem : level.check())
        if (problem.code == "unknown-key") say("problem", problem.object, problem.line);
    say("data", scene.get<UserData>(scene.find("crate"))->json);
    must(set_component_json(scene, scene.find("crate"), "body", R"({"mass": 7})"));
    const std::vector<ObjectId> pasted = must(level.paste(level.copy(std::array{scene.find("crate")})));
    must(level.save({.path = "changed.level.json"}));
    const Level saved = must(Level::open("changed.level.json"));
    say("saved", scene.id(pasted.at(0)), saved.scene().get<Body>(saved.scene().find("crate-2"))->mass);
    say("kinds", component_kinds().front().key, component_kinds().back().key, material_fields().front().key);
}

void ask_through_the_door() {
    Level level = cellar();
    Scene& scene = level.scene();
    CollisionWorld world;
    world.update(scene);
    const Pose eye = pose_of(scene, "eye");
    const Place radio = pose_of(scene, "radio").place();
    say("followed", scene.topology()->follow({eye.place()}, 10, Traveller::sight).size());
    const Hit hit = world.cast_ray({eye.place()}).value();
    say("ray", scene.id(hit.object), spelt(scene, hit.place));
    say("sweep", scene.id(world.sweep({.size = dvec3(0.2)}, eye, {0, 0, -20}).value().object));
    say("sound", tenths(sound_routes(world, radio, eye).at(0).distance));
    const Path path = must(Navigation().find_path(scene, world, {.from = eye.place(), .to = radio}));
    say("path", path.found, tenths(path.length), scene.id(path.portals.at(0)));

    must(scene.set(scene.find("start"), Agent{.target = "radio"}));
    Agents agents;
    for (int step = 0; step < 300; ++step) {
        world.update(scene);
        agents.step(scene, world, 1.0 / 60);
    }
    say("agent", scene.space_name(scene.space(scene.find("start"))));
}

void listen() {
    Level level = cellar();
    CollisionWorld world;
    world.update(level.scene());
    Audio audio(Audio::Output::samples);
    std::vector<float> samples(Audio::sample_rate);
    audio.update(level.scene(), world, pose_of(level.scene(), "eye"), 0);
    audio.render(samples);
    say("heard", std::ranges::max(samples) > 0, audio.problems().size(), save_wav("heard.wav", samples).has_value());
}

void walk_and_resume() {
    Level level = cellar();
    const Scene& scene = level.scene();
    World world(level, {.player = true});
    for (int step = 0; step < 120; ++step) must(world.advance(1.0 / 60, {.move = {0, 1}}));
    say("walked", scene.space_name(world.eye_pose().space), world.character()->crossings);
    say("crate", spelt(scene, world.physics().body(scene.find("crate"))->centre));
    must(world.save_file("walked-again.save.json"));

    world.stop();
    must(world.resume_file("walked.save.json"));
    say("resumed", tenths(scene.time()), spelt(scene, feet_pose(*world.character(), world.player()).place()));
}

void draw() {
    const Level level = cellar();
    const Scene& scene = level.scene();
    Renderer renderer = must(Renderer::create());
    CameraFollower follower;
    must(renderer.draw(scene, follower.follow(scene, first_camera(scene)), {.width = 33, .height = 19, .plain = true}));
    const Layers layers = must(renderer.layers());
    const std::size_t middle = layers.depth.size() / 2;
    say("drawn", scene.id(layers.object.at(middle)), layers.hops.at(middle), tenths(layers.depth.at(middle)),
        tenths(100 * layers.radiance.at(middle).g), must(renderer.stats()).views);
    say("pictures", save_png("drawn.png", must(renderer.picture())).has_value(),
        save_exr("drawn.exr", layers, scene).has_value());
}

void join_a_server() {
    Level served = cellar();
    Level shown = cellar();
    Server server = must(Server::open(served.scene(), {.port = 0, .token = "word"}));
    Client client = must(Client::connect(shown.scene(), {.port = server.port(), .token = "word"}));
    while (client.number() == 0) {
        must(server.advance(Server::tick_seconds));
        must(client.advance(Server::tick_seconds));
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    say("joined", client.number(), server.players().size(), server.on_loopback());
}

void build_as_an_editor_does() {
    using namespace editing;
    Level level = cellar();
    Scene& scene = level.scene();
    CollisionWorld world;
    world.update(scene);
    const FreeCamera camera = camera_for(scene, {});
    const Lens lens(camera.pose, 60, {640, 360});
    const std::vector<View> views = find_views(world.topology(), lens);
    say("picked", views.size(), scene.id(pick(scene, world, views, {}, {320, 180}).value().object));
    const ObjectId lamp =
        must(add_object(level, {.id = "lamp", .component = "light"}, spot_at(scene, world, lens, {320, 180})));
    say("added", spelt(scene, gizmo_for(scene, std::array{lamp}, false).value().pose.place()));

    GraphDraft draft = must(GraphDraft::read(level, "stone"));
    must(draft.connect({.from = must(draft.add("parameter", {0, 0})), .to = "", .input = "base_color"}));
    must(draft.write(level, "stone"));
    say("wires", draft.wires().size());
    must(Recovery("recovery").keep(level, level.path()));
    say("recovered", must(Recovery("recovery").abandoned().at(0).open()).scene().size() == scene.size());
}

} // namespace

int main() try {
    say("version", !version().empty());
    for (const auto step : {load_assets, edit_a_scene, change_a_level, ask_through_the_door, listen, walk_and_resume,
                            draw, join_a_server, build_as_an_editor_does})
        step();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
