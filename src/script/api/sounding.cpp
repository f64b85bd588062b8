// One-shot sounds, music and buses.
#include "level/running/members.hpp"
#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/api/options.hpp"
#include "script/rules.hpp"

#include <foldspace/scene/animation.hpp>
#include <foldspace/scene/sounds.hpp>

#include <algorithm>

namespace fold::script {
namespace {

constexpr const char* music_bus = "music";
constexpr double usual_music_fade = 1;

/// The file that a script names, spelt as an object under `parent` must spell it.
std::string sound_path_at(lua_State* lua, int index, ObjectId parent) {
    const Rules& rules = rules_of(lua);
    const std::string written(text_at(lua, index));
    const std::filesystem::path file = rules.level.file_named(written, rules.asker());
    if (std::error_code absent; !std::filesystem::is_regular_file(file, absent))
        luaL_error(lua, "there is no sound %s", in_quotes(written).c_str());
    return file.lexically_normal().lexically_proximate(rules.level.file_named(".", parent).lexically_normal()).string();
}

CallOptions sound_options(lua_State* lua, int index, bool may_have_place) {
    std::vector<std::string_view> known{"gain", "pitch", "range", "loop", "fade_in", "fade_out", "offset", "bus"};
    if (may_have_place) known.emplace_back("at");
    return {lua, index, known};
}

Sound one_shot_from(std::string path, const CallOptions& options, const char* bus) {
    return {.path = std::move(path),
            .gain = options.number("gain", 1),
            .loop = options.flag("loop", false),
            .range = options.number("range", Sound{}.range),
            .pitch = options.number("pitch", 1),
            .fade_in = options.number("fade_in", 0),
            .fade_out = options.number("fade_out", 0),
            .bus = options.text("bus", bus),
            .cue = {.offset = options.number("offset", 0)}};
}

/// Counts the object that a sound was given, finds its file, and returns it to the script.
int give_sound(lua_State* lua, const Result<ObjectId>& made) {
    Rules& rules = rules_of(lua);
    const ObjectId object = value_or_throw(made);
    const Result<> ready = rules.count_spawned(object).and_then([&] { return load_files_of(rules.level, object); });
    if (!ready) (void)rules.editing().destroy(object);
    value_or_throw(ready);
    rules.push_object(lua, object);
    return 1;
}

int sound_in_world(lua_State* lua) {
    Scene& scene = rules_of(lua).editing();
    const CallOptions options = sound_options(lua, 2, true);
    if (!options.push("at"))
        return give_sound(lua, play_sound(scene, one_shot_from(sound_path_at(lua, 1, {}), options, "interface")));
    const Place place = to_pose(lua, -1).place();
    const std::string path = sound_path_at(lua, 1, scene.frame_owner(place.space.slot));
    return give_sound(lua, play_sound(scene, one_shot_from(path, options, "effects"), place));
}

int sound_on_object(lua_State* lua) {
    const ObjectId object = to_object(lua, 1);
    const Sound sound = one_shot_from(sound_path_at(lua, 2, object), sound_options(lua, 3, false), "effects");
    return give_sound(lua, play_sound(rules_of(lua).editing(), sound, object));
}

int sound_replay(lua_State* lua) {
    value_or_throw(replay_sound(rules_of(lua).editing(), to_object(lua, 1), luaL_optnumber(lua, 2, 0)));
    return 0;
}

int sound_stop(lua_State* lua) {
    Scene& scene = rules_of(lua).editing();
    // A one-shot may have ended, and been removed, while the script held it.
    if (const std::optional<ObjectId> held = as_object(lua, 1); held && !scene.contains(*held)) return 0;
    value_or_throw(stop_sound(scene, to_object(lua, 1), luaL_optnumber(lua, 2, 0)));
    return 0;
}

/// Fades out all the music but one piece that is playing, which it returns.
ObjectId fade_other_music(Scene& scene, const std::string& kept_path, double fade) {
    ObjectId kept;
    const std::span<const ObjectId> sounds = scene.with<Sound>();
    for (const ObjectId object : std::vector(sounds.begin(), sounds.end())) {
        const Sound& sound = *scene.get<Sound>(object);
        if (sound.bus != music_bus || sound.placed) continue;
        if (!kept && sound.path == kept_path && sound.loop && !sound.cue.stops && scene.in_world(object))
            kept = object;
        else
            value_or_throw(stop_sound(scene, object, fade));
    }
    return kept;
}

int music_play(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const CallOptions options(lua, 2, {"fade", "gain", "loop", "offset"});
    const double fade = options.number("fade", usual_music_fade);
    Sound sound = one_shot_from(sound_path_at(lua, 1, {}), options, music_bus);
    sound.loop = options.flag("loop", true);
    sound.fade_in = fade;
    const ObjectId playing = fade_other_music(rules.editing(), sound.path, fade);
    if (!playing) return give_sound(lua, play_sound(rules.editing(), sound));
    rules.push_object(lua, playing);
    return 1;
}

int music_stop(lua_State* lua) {
    fade_other_music(rules_of(lua).editing(), "", luaL_optnumber(lua, 1, usual_music_fade));
    return 0;
}

int volume_of_bus(lua_State* lua) {
    lua_pushnumber(lua, bus_gain(rules_of(lua).scene(), text_at(lua, 1)));
    return 1;
}

/// The object that holds a bus's gain, which is made if there is none.
ObjectId object_of_bus(Rules& rules, const std::string& bus) {
    Scene& scene = rules.editing();
    ObjectId first;
    for (const ObjectId object : scene.with<SoundBus>())
        if (scene.get<SoundBus>(object)->name == bus && scene.in_world(object))
            if (!first || scene.id(object) < scene.id(first)) first = object;
    if (first) return first;
    const ObjectId made = value_or_throw(scene.create({.id = rules.next_id()}));
    value_or_throw(rules.count_spawned(made).and_then([&] { return scene.set(made, SoundBus{bus}); }));
    return made;
}

int volume_set(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const std::string bus(text_at(lua, 1));
    const double gain = luaL_checknumber(lua, 2);
    luaL_argcheck(lua, gain >= 0 && gain <= detail::largest_number, 2, "a volume is a number from 0 up");
    Tween tween{.seconds = luaL_optnumber(lua, 3, 0), .easing = Easing::linear};
    tween.to.set("bus.gain", gain);
    const ObjectId object = object_of_bus(rules, bus);
    value_or_throw(stop_tweens(rules.editing(), object, "bus.gain"));
    value_or_throw(tween.seconds == 0 ? rules.editing().set(object, SoundBus{bus, gain})
                                      : start_tween(rules.editing(), object, tween));
    return 0;
}

} // namespace

std::span<const Binding> sound_bindings() {
    static constexpr Binding bindings[] = {
        {"world.play_sound", "path: string; options?: SoundOptions|{at: Where}", "Object",
         "Plays a file once: at a place, or without one in stereo on the bus \"interface\". The object that it returns "
         "has the sound, and is removed at its end.",
         sound_in_world},
        {"world.play_music", "path: string; options?: {fade: number?, gain: number?, loop: boolean?, offset: number?}",
         "Object",
         "Streams a file in a loop on the bus \"music\", and fades out any other. The usual fade is 1 s. A file that "
         "is "
         "playing already goes on.",
         music_play},
        {"world.stop_music", "fade?: number", "", "Fades out the music. The usual fade is 1 s.", music_stop},
        {"world.volume", "bus: string", "number", "What the game multiplies a bus by.", volume_of_bus},
        {"world.set_volume", "bus: string; gain: number; seconds?: number", "",
         "Sets that, at once or over some time. A person's own settings apply as well.", volume_set},
        {"Object:play_sound", "path: string; options?: SoundOptions", "Object",
         "Plays a file once, from a new child that is removed at its end.", sound_on_object},
        {"Object:replay_sound", "offset?: number", "", "Starts its own sound again, from so many seconds in.",
         sound_replay},
        {"Object:stop_sound", "fade?: number", "", "Fades its own sound out over so many seconds.", sound_stop},
    };
    return bindings;
}

} // namespace fold::script
