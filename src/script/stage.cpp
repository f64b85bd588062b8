// Bringing a level into a game: its player, its settings and its built-in tools.
#include "script/stage.hpp"

#include "scene/loading.hpp"

#include <foldspace/render/cameras.hpp>
#include <foldspace/scene/edits.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold {
namespace script {
namespace {

constexpr double usual_aspect = 16.0 / 9;
constexpr const char* gun_id = "built-in/gun";
constexpr const char* hands_id = "built-in/hands";

bool has_a_player(const Scene& scene) {
    return std::ranges::any_of(scene.with<Player>(), [&](ObjectId object) { return scene.in_world(object); });
}

/// Scripts need an object for a player who starts at a camera.
void add_player(Scene& scene) {
    const Unrecorded unrecorded(scene);
    if (const Result<ObjectId> player = scene.create({.id = fresh_id(scene, "player")}))
        (void)scene.set(*player, Player{});
}

void show_tool(Scene& scene, const char* id, const Script& script, bool is_on) {
    const Unrecorded unrecorded(scene);
    if (!scene.find(id))
        if (const Result<ObjectId> tool = scene.create({.id = id})) (void)scene.set(*tool, script);
    (void)scene.set_visible(scene.find(id), is_on);
}

} // namespace

Result<Level> open_sound_level(const std::filesystem::path& path, const LevelOptions& options) {
    Result<Level> level = Level::open(path, options);
    if (!level) return level;
    for (const Problem& problem : level->problems())
        if (problem.severity == Severity::error) return fail(problem.code, to_string(problem));
    return level;
}

const GameSettings* settings_in(const Scene& scene) {
    for (const ObjectId object : scene.with<GameSettings>())
        if (!scene.instance_of(object)) return scene.get<GameSettings>(object);
    return nullptr;
}

} // namespace script

using script::Stage;

Result<std::unique_ptr<Stage>> Playthrough::State::prepare(Level level, std::filesystem::path path) const {
    auto made = std::make_unique<Stage>(std::move(level), std::move(path));
    Scene& scene = made->level.scene();
    const bool is_first = made->path.empty();
    made->world_def = {.player = def.player,
                       .start = is_first ? def.start : std::nullopt,
                       .hot_reload = def.hot_reload,
                       .reload_own_file = def.hot_reload && !made->level.path().empty()};
    const std::string camera_id = is_first ? def.camera : "";
    const bool lacks_player = def.player && !script::has_a_player(scene);
    if (!camera_id.empty() || (lacks_player && !made->world_def.start)) {
        const Result<Eye> eye = choose_eye(scene, camera_id, script::usual_aspect);
        if (!eye) return fail(eye.error());
        made->world_def.start = *eye;
    }
    if (lacks_player) script::add_player(scene);
    follow_settings(*made);
    made->originals = keep_originals(scene);
    return made;
}

void Playthrough::State::follow_settings(Stage& of) const {
    Scene& scene = of.level.scene();
    const bool lacks_tools = def.player && !scene.find(script::gun_id);
    if (std::exchange(of.settings_version, scene.version<GameSettings>()) == scene.version<GameSettings>() &&
        !lacks_tools)
        return;
    const GameSettings* own = script::settings_in(scene);
    of.settings = own != nullptr ? *own : first_settings;
    of.action_names.clear();
    for (ActionDef& action : actions_of(of.settings)) of.action_names.push_back(std::move(action.name));
    if (!def.player) return;
    Script gun{.stock = StockScript::portal_gun};
    gun.properties.set("hands", script::hands_id);
    script::show_tool(scene, script::gun_id, gun, of.settings.gun);
    script::show_tool(scene, script::hands_id, {.stock = StockScript::carrying}, of.settings.carrying);
}

void Playthrough::State::give_world(Stage& made) {
    follow_settings(made);
    World& world = made.world.emplace(made.level, made.world_def);
    if (def.player) made.level.stream(world.eye_pose().space, true);
    made.origin = world.scene().time();
    script::Rules& rules = made.rules.emplace(made.level, world, folder);
    rules.lens = world.take_eye().camera;
    rules.sandbox.random_state = static_cast<std::uint64_t>(made.settings.seed);
    for (const auto& [name, function] : host_functions) rules.provide(name, function);
    if (!def.player) return;
    const auto place = [&world](const std::optional<Character>& character) {
        character ? world.place_character(*character, std::nullopt) : world.respawn();
    };
    rules.actors.push_back({world.player_object(), world.character(), &actions, place});
}

void Playthrough::State::enter(std::unique_ptr<Stage> next) {
    if (stage) collect_messages();
    stage = std::move(next);
    events.clear();
    cuts = true;
    ++worlds_begun;
}

Result<> Playthrough::State::begin_level(Level level, std::filesystem::path path, std::string game) {
    Result<std::unique_ptr<Stage>> next = prepare(std::move(level), std::move(path));
    if (!next) return fail(next.error());
    give_world(**next);
    try {
        (*next)->rules->resume_game(JsonField::parse(game, "bad-save", infinity));
    } catch (const Failure& failure) {
        return fail(failure.error());
    }
    entry_game = std::move(game);
    checkpoint.clear();
    flying = false;
    enter(std::move(*next));
    return {};
}

Result<Level> Playthrough::State::open_level(const std::filesystem::path& path) const {
    return path.empty() ? reopen() : script::open_sound_level(path, def.levels);
}

void Playthrough::State::keep_player() {
    World& world = *stage->world;
    if (!def.player) return;
    // Reloading the level's file takes away an object that was not in it.
    if (!world.scene().contains(world.player_object())) {
        const Character character = *world.character();
        if (!script::has_a_player(world.scene())) script::add_player(world.scene());
        world.respawn();
        if (world.scene().has_space(character.centre.space)) world.place_character(character, dmat4(1));
    }
    stage->rules->actors.front().object = world.player_object();
    stage->rules->actors.front().character = world.character();
}

void Playthrough::State::start_loading(const std::filesystem::path& path) {
    if (loading && loading_path == path) return;
    loading_path = path;
    loading.emplace([path, options = def.levels] { return script::open_sound_level(path, options); });
}

Result<> Playthrough::State::go_on() {
    goes_on = false;
    Result<Level> level = loading->take();
    loading.reset();
    if (!level) return fail(level.error());
    return begin_level(std::move(*level), loading_path, stage->rules->save_game().dump());
}

void Playthrough::State::collect_messages() {
    constexpr std::size_t most_kept = 10'000;
    for (std::vector<Error> some : {stage->world->take_messages(), std::exchange(stage->rules->messages, {})})
        for (Error& message : some)
            if (messages.size() < most_kept) messages.push_back(std::move(message));
}

} // namespace fold
