// Clips, bones and tweens.
#include "level/running/members.hpp"
#include "script/api/bindings.hpp"
#include "script/api/objects.hpp"
#include "script/api/options.hpp"
#include "script/api/values.hpp"
#include "script/rules.hpp"
#include "script/tweens.hpp"

#include <foldspace/scene/animation.hpp>
#include <nlohmann/json.hpp>

namespace fold::script {
namespace {

constexpr double usual_fade = 0.2;
constexpr std::size_t most_tweens_of_an_object = 1000;

/// The object that a method is about to change.
ObjectId animated_object(lua_State* lua) {
    const ObjectId object = to_object(lua, 1);
    keep_loaded(rules_of(lua).level, object);
    return object;
}

std::string optional_text(lua_State* lua, int index) {
    return lua_isnoneornil(lua, index) ? "" : std::string(text_at(lua, index));
}

int clip_play(lua_State* lua) {
    const std::string clip(text_at(lua, 2));
    const CallOptions options(lua, 3, {"fade", "speed", "loop", "part", "weight"});
    const ClipOptions how{.fade = options.number("fade", 0),
                          .speed = options.number("speed", 1),
                          .loop = options.flag("loop", true),
                          .part = options.text("part"),
                          .weight = options.number("weight", 1)};
    if (how.part.empty() && how.weight != 1) return luaL_error(lua, "only a clip on a part has a weight");
    value_or_throw(play_clip(rules_of(lua).editing(), animated_object(lua), clip, how));
    return 0;
}

int clip_stop(lua_State* lua) {
    const CallOptions options(lua, 2, {"fade", "part"});
    const ClipOptions how{.fade = options.number("fade", usual_fade), .part = options.text("part")};
    value_or_throw(play_clip(rules_of(lua).editing(), animated_object(lua), "", how));
    return 0;
}

template <bool paused>
int clip_pause(lua_State* lua) {
    value_or_throw(pause_clip(rules_of(lua).editing(), animated_object(lua), paused, optional_text(lua, 2)));
    return 0;
}

int clip_seek(lua_State* lua) {
    const double offset = luaL_checknumber(lua, 2);
    const CallOptions options(lua, 3, {"fade", "part"});
    value_or_throw(seek_clip(rules_of(lua).editing(), animated_object(lua), offset, options.number("fade", usual_fade),
                             options.text("part")));
    return 0;
}

int clip_set_speed(lua_State* lua) {
    const double speed = luaL_checknumber(lua, 2);
    value_or_throw(set_clip_speed(rules_of(lua).editing(), animated_object(lua), speed, optional_text(lua, 3)));
    return 0;
}

int clip_blend(lua_State* lua) {
    const std::string blend(text_at(lua, 2));
    value_or_throw(set_blend(rules_of(lua).editing(), animated_object(lua), blend, luaL_checknumber(lua, 3)));
    return 0;
}

int clip_playing(lua_State* lua) {
    const std::optional<ClipState> state = clip_state(rules_of(lua).scene(), to_object(lua, 1), optional_text(lua, 2));
    if (!state) return 0;
    push_json(lua, {{"clip", state->clip},
                    {"offset", state->offset},
                    {"length", state->length},
                    {"speed", state->speed},
                    {"paused", state->paused},
                    {"finished", state->finished}});
    return 1;
}

int clip_names(lua_State* lua) {
    const auto* instance = rules_of(lua).scene().get<ModelInstance>(to_object(lua, 1));
    Json names = Json::array();
    if (instance != nullptr && instance->model)
        for (const Model::Animation& animation : instance->model->animations) names.push_back(animation.name);
    push_json(lua, names);
    return 1;
}

int pose_of_bone(lua_State* lua) {
    push_pose(lua, value_or_throw(bone_pose(rules_of(lua).scene(), to_object(lua, 1), std::string(text_at(lua, 2)))));
    return 1;
}

/// A table of values by dotted key.
Data tween_values(lua_State* lua, int index) {
    luaL_checktype(lua, index, LUA_TTABLE);
    return data_of(to_json(lua, index, Spelling::level));
}

int tween_start(lua_State* lua) {
    Rules& rules = rules_of(lua);
    const CallOptions options(lua, 4, {"easing", "repeats", "delay", "name", "from", "material", "environment"});
    const std::size_t easing = options.choice("easing", {"linear", "in", "out", "in_out", "back", "bounce", "elastic"},
                                              static_cast<std::size_t>(Easing::in_out));
    Tween tween{.to = tween_values(lua, 2),
                .seconds = luaL_checknumber(lua, 3),
                .easing = static_cast<Easing>(easing),
                .repeats = static_cast<Tween::Repeat>(options.choice("repeats", {"never", "loop", "to_and_fro"}, 0)),
                .delay = options.number("delay", 0),
                .name = options.text("name"),
                .material = name_from(rules.level, rules.asker(), FieldType::material, options.text("material")),
                .environment = options.flag("environment", false)};
    if (options.push("from")) tween.from = tween_values(lua, lua_gettop(lua));

    const ObjectId object = animated_object(lua);
    if (const auto* held = rules.scene().get<Tweens>(object); held && held->tweens.size() >= most_tweens_of_an_object)
        throw Failure("script-limit", "An object would have more than 1000 tweens.");
    value_or_throw(check_tween(rules.scene(), object, tween));
    value_or_throw(start_tween(rules.editing(), object, std::move(tween)));
    return 0;
}

int tween_stop(lua_State* lua) {
    value_or_throw(stop_tweens(rules_of(lua).editing(), animated_object(lua), optional_text(lua, 2)));
    return 0;
}

} // namespace

std::span<const Binding> animation_bindings() {
    static constexpr Binding bindings[] = {
        {"Object:play", "clip: string; options?: ClipOptions", "",
         "Starts one of its model's animations, or a blend, from its beginning.", clip_play},
        {"Object:stop", "options?: {fade: number?, part: string?}", "",
         "Fades to the rest pose, or on a part to what lies under it. The usual fade is 0.2 s.", clip_stop},
        {"Object:pause", "part?: string", "", "Holds its clip where it is.", clip_pause<true>},
        {"Object:resume", "part?: string", "", "Lets its clip go on.", clip_pause<false>},
        {"Object:seek", "offset: number; options?: {fade: number?, part: string?}", "",
         "Fades to so many seconds into its clip, or cycles into its blend. The usual fade is 0.2 s.", clip_seek},
        {"Object:set_speed", "speed: number; part?: string", "", "Changes how fast its clip goes on.", clip_set_speed},
        {"Object:blend", "name: string; value: number", "", "Eases one of its animator's blends to a value.",
         clip_blend},
        {"Object:playing", "part?: string", "ClipState?", "What it is playing, and where that has got to.",
         clip_playing},
        {"Object:clips", "", "string[]", "The names of its model's animations.", clip_names},
        {"Object:bone_pose", "node: string", "Pose", "Where a node of its model is now.", pose_of_bone},
        {"Object:tween", "to: table<string, number|Numbers|Turn>; seconds: number; options?: TweenOptions", "",
         "Takes keys, such as position or [\"light.intensity\"], to new values over some time.", tween_start},
        {"Object:stop_tweens", "key?: string", "", "Leaves a key that is being tweened where it is, or every key.",
         tween_stop},
    };
    return bindings;
}

} // namespace fold::script
