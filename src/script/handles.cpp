// Objects as Lua values, and the limits on what scripts put in the world.
#include "script/api/objects.hpp"
#include "script/api/values.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <foldspace/scene/animation.hpp>
#include <foldspace/scene/sounds.hpp>
#include <nlohmann/json.hpp>

#include <bit>

namespace fold::script {
namespace {

constexpr double removed_tables_last = 1;
/// Less than this in one key is not worth counting.
constexpr std::size_t least_counted_bytes = 256;

std::size_t bytes_in(const Json& value) {
    std::size_t bytes = sizeof(Json) + (value.is_string() ? value.get_ref<const std::string&>().size() : 0);
    if (!value.is_structured()) return bytes;
    for (auto item = value.begin(); item != value.end(); ++item)
        bytes += bytes_in(*item) + (value.is_object() ? item.key().size() : 0);
    return bytes;
}

} // namespace

void Rules::push_object(lua_State* thread, ObjectId object) {
    if (!object) return lua_pushnil(thread);
    if (const auto known = tables_.find(object); known != tables_.end()) {
        lua_rawgeti(thread, LUA_REGISTRYINDEX, known->second);
        return;
    }
    const bool exists = scene().contains(object);
    push_object_table(thread, object, exists ? scene().id(object) : "");
    if (!exists) return;
    forget_removed(object.row);
    lua_pushvalue(thread, -1);
    const int table = luaL_ref(thread, LUA_REGISTRYINDEX);
    tables_[object] = table;
    tabled_rows_[object.row] = object;
}

void Rules::forget_removed(std::uint32_t row) {
    const Sandbox::Break unlimited(sandbox);
    const double now = scene().time();
    if (const auto held = tabled_rows_.find(row); held != tabled_rows_.end() && !scene().contains(held->second))
        removed_.emplace_back(now, tabled_rows_.extract(held).mapped());
    for (; !removed_.empty() && removed_.front().first < now - removed_tables_last; removed_.pop_front())
        if (const auto table = tables_.extract(removed_.front().second))
            luaL_unref(sandbox.main(), LUA_REGISTRYINDEX, table.mapped());
}

Result<> Rules::write(ObjectId asker, const Subject& subject, const KeyPath& path, const Json& value) {
    if (Result<> counted = count_text(subject.object, path, value); !counted) return counted;
    const bool is_of_body = subject.object && path.size() > 1 && path.front() == "body";
    const bool is_motion = is_of_body && (path[1] == "velocity" || path[1] == "spin_degrees");
    const std::optional<BodyState> body = is_motion ? world.physics().body(subject.object) : std::nullopt;
    const std::optional<LuaVector> vector = body && path.size() == 2 ? vector_in(value) : std::nullopt;
    if (body && vector && vector->size == 3) {
        const dvec3 given(vector->numbers);
        const bool is_spin = path[1] == "spin_degrees";
        return world.physics().set_velocity(subject.object, is_spin ? body->velocity : given,
                                            is_spin ? given : body->spin_degrees);
    }
    editing();
    const bool loads_files = subject.object && (path.front() == "model" || path.front() == "level");
    const auto edit = [&] { return write_key(level, asker, subject, path, value); };
    const std::string_view component = subject.object ? std::string_view(path.front()) : "";
    Result<> written;
    if (component == "model" || component == "animator")
        written = keep_playing(editing(), subject.object, edit);
    else
        written = component == "sound" ? keep_sounding(editing(), subject.object, edit) : edit();
    if (loads_files) sandbox.forgive_time();
    return written;
}

std::string Rules::next_id() {
    std::string id;
    do id = fmt::format("spawned-{}", ++ids_made_);
    while (scene().find(id));
    return id;
}

Result<> Rules::count_spawned(ObjectId object) {
    spawned_.push_back(object);
    if (spawned_.size() <= max_spawned && !std::has_single_bit(spawned_.size())) return {};
    std::erase_if(spawned_, [&](ObjectId each) { return !scene().contains(each); });
    if (spawned_.size() <= max_spawned) return {};
    return fail("script-limit", fmt::format("More than {} spawned objects would exist. Remove some.", max_spawned));
}

Result<> Rules::count_text(ObjectId object, const KeyPath& key, const Json& value) {
    std::size_t bytes = bytes_in(value);
    for (const std::string& part : key) bytes += part.size();
    if (bytes < least_counted_bytes) return {};
    const auto [held, is_new] = texts_.try_emplace({object, key});
    text_bytes_ += bytes - std::exchange(held->second, bytes);
    // Removed objects are forgotten each time that the count doubles, so that they do not pile up below the limit.
    const bool has_doubled = is_new && std::has_single_bit(texts_.size());
    if (text_bytes_ <= max_script_memory && !has_doubled) return {};
    std::erase_if(texts_, [&](const auto& text) {
        const bool is_gone = text.first.first && !scene().contains(text.first.first);
        if (is_gone) text_bytes_ -= text.second;
        return is_gone;
    });
    if (text_bytes_ <= max_script_memory) return {};
    return fail("script-limit", fmt::format("Scripts would have put more than {} MiB in the level. Keep less.",
                                            max_script_memory >> 20));
}

} // namespace fold::script
