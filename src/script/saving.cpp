// The rules' part of a save. Tables are listed once and named by number, so shared and cyclic ones come back as such.
#include "script/api/objects.hpp"
#include "script/api/values.hpp"
#include "script/rules.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <charconv>

// Error "unsaved-value": A script keeps a function, a coroutine or a metatable in what is saved. The save lacks it.

namespace fold::script {
namespace {

constexpr std::size_t most_saved_count = std::size_t{1} << 53;

std::string as_hex(std::uint64_t bits) {
    return fmt::format("{:x}", bits);
}

std::uint64_t from_hex(const JsonField& field, std::string_view digits) {
    std::uint64_t bits = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16);
    if (error != std::errc() || end != digits.data() + digits.size()) field.refuse("is not hexadecimal");
    return bits;
}

/// A JSON number where that reads back the same, and otherwise its bits.
Json exact(double number) {
    constexpr double largest_plain = 1e15;
    return std::abs(number) <= largest_plain ? Json(number) : Json(as_hex(std::bit_cast<std::uint64_t>(number)));
}

double read_exact(const JsonField& field) {
    return field.is_text() ? std::bit_cast<double>(from_hex(field, field.text())) : field.number();
}

Json saved_text(std::string_view text) {
    Json plain = text;
    const auto dumped = [&](Json::error_handler_t handler) { return plain.dump(-1, ' ', false, handler); };
    if (dumped(Json::error_handler_t::replace) == dumped(Json::error_handler_t::ignore)) return plain;
    std::string digits;
    for (const char byte : text) digits += fmt::format("{:02x}", byte & 0xFF);
    return {{"bytes", digits}};
}

/// Empties the table on the stack.
void clear_table(lua_State* lua) {
    for (lua_pushnil(lua); lua_next(lua, -2) != 0;) {
        lua_pop(lua, 1);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, -4);
    }
}

class ValueWriter {
public:
    explicit ValueWriter(Rules& rules) : rules_(rules), lua_(rules.sandbox.main()) {
        lua_newtable(lua_);
        queue_ = lua_gettop(lua_);
    }
    ValueWriter(const ValueWriter&) = delete;
    ValueWriter& operator=(const ValueWriter&) = delete;
    ~ValueWriter() { lua_settop(lua_, queue_ - 1); }

    /// Takes a value off the stack, and lists every table that it reaches. `owner` names it in warnings.
    Json take(const std::string& owner) {
        Json value = write(-1);
        lua_pop(lua_, 1);
        while (tables.size() < numbers_.size()) write_next_table();
        if (!lost_.empty())
            rules_.tell(
                {"unsaved-value", fmt::format("{} holds a {}, which a save cannot. Keep only plain values there.",
                                              owner, std::exchange(lost_, {}))});
        return value;
    }

    Json tables = Json::array();

private:
    Json write(int index) {
        switch (lua_type(lua_, index)) {
        case LUA_TNIL: return nullptr;
        case LUA_TBOOLEAN: return lua_toboolean(lua_, index) != 0;
        case LUA_TSTRING: return saved_text(text_at(lua_, index));
        case LUA_TNUMBER:
            if (lua_isinteger(lua_, index) == 0) return {{"float", exact(lua_tonumber(lua_, index))}};
            return integer(lua_tointeger(lua_, index));
        case LUA_TTABLE: return table(index);
        case LUA_TUSERDATA: return userdata(index);
        default: lost_ = luaL_typename(lua_, index); return nullptr;
        }
    }

    static Json integer(lua_Integer number) {
        const bool fits_a_double = std::abs(static_cast<double>(number)) < static_cast<double>(most_saved_count);
        return fits_a_double ? Json(number) : Json{{"integer", as_hex(static_cast<std::uint64_t>(number))}};
    }

    Json table(int index) {
        if (const std::optional<ObjectId> object = as_object(lua_, index))
            return {{rules_.scene().contains(*object) ? "object" : "removed", id_at(lua_, index)}};
        const auto [known, is_new] = numbers_.try_emplace(lua_topointer(lua_, index), numbers_.size());
        if (is_new) {
            lua_pushvalue(lua_, index);
            lua_rawseti(lua_, queue_, static_cast<lua_Integer>(known->second));
        }
        return {{"table", known->second}};
    }

    Json userdata(int index) {
        if (const dquat* turn = as_rotation(lua_, index))
            return {{"rotation", {exact(turn->x), exact(turn->y), exact(turn->z), exact(turn->w)}}};
        if (const LuaVector* vector = as_vector(lua_, index)) {
            Json numbers = Json::array();
            for (int axis = 0; axis < vector->size; ++axis) numbers.push_back(exact(vector->numbers[axis]));
            return {{"vector", numbers}};
        }
        // A component's keys are saved as a copy.
        push_json(lua_, value_of_keys(lua_, index));
        Json copy = write(-1);
        lua_pop(lua_, 1);
        return copy;
    }

    void write_next_table() {
        lua_rawgeti(lua_, queue_, static_cast<lua_Integer>(tables.size()));
        if (lua_getmetatable(lua_, -1) != 0) {
            lost_ = "metatable";
            lua_pop(lua_, 1);
        }
        push_sorted_keys(lua_, -1);
        Json pairs = Json::array();
        for (lua_Integer place = 1; lua_rawgeti(lua_, -1, place) != LUA_TNIL; ++place) {
            Json key = write(-1);
            lua_rawget(lua_, -3);
            Json value = write(-1);
            lua_pop(lua_, 1);
            if (!key.is_null() && !value.is_null()) pairs.push_back(Json::array({std::move(key), std::move(value)}));
        }
        lua_pop(lua_, 3);
        tables.push_back(std::move(pairs));
    }

    Rules& rules_;
    lua_State* lua_;
    int queue_ = 0;
    std::unordered_map<const void*, std::size_t> numbers_;
    std::string lost_;
};

class ValueReader {
public:
    /// The first table is `game`, which is filled in place, since scripts may hold it already.
    ValueReader(Rules& rules, const JsonField& tables, int game)
        : rules_(rules), lua_(rules.sandbox.main()), count_(tables.size()) {
        lua_newtable(lua_);
        made_ = lua_gettop(lua_);
        for (std::size_t number = 0; number < count_; ++number) {
            if (number == 0)
                lua_rawgeti(lua_, LUA_REGISTRYINDEX, game);
            else
                lua_newtable(lua_);
            lua_rawseti(lua_, made_, static_cast<lua_Integer>(number));
        }
        for (std::size_t number = 0; number < count_; ++number) fill(number, tables.at(number));
    }
    ValueReader(const ValueReader&) = delete;
    ValueReader& operator=(const ValueReader&) = delete;
    ~ValueReader() { lua_settop(lua_, made_ - 1); }

    void push(const JsonField& value) {
        if (!value) return lua_pushnil(lua_);
        if (value.is_text()) return push_text(lua_, value.text());
        if (value.is_number()) return push_whole(value);
        if (value.is_boolean()) return lua_pushboolean(lua_, value.flag(false) ? 1 : 0);
        if (value["float"]) return lua_pushnumber(lua_, read_exact(value["float"]));
        if (const JsonField bits = value["integer"])
            return lua_pushinteger(lua_, static_cast<lua_Integer>(from_hex(bits, bits.text())));
        if (value["bytes"]) return push_bytes(value["bytes"]);
        if (value["vector"]) return push_vector(lua_, numbers(value["vector"]));
        if (value["rotation"]) {
            const dvec4 turn = numbers(value["rotation"]).numbers;
            return push_rotation(lua_, dquat(turn.w, dvec3(turn)));
        }
        if (value["table"]) {
            lua_rawgeti(lua_, made_, static_cast<lua_Integer>(value["table"].below(count_)));
            return;
        }
        const JsonField id_field = value[value["removed"] ? "removed" : "object"];
        const std::string& id = id_field.text();
        if (const ObjectId object = value["object"] ? rules_.scene().find(id) : ObjectId{})
            return rules_.push_object(lua_, object);
        push_object_table(lua_, {}, id);
    }

private:
    void push_whole(const JsonField& value) {
        if (std::abs(value.number()) >= static_cast<double>(most_saved_count)) value.refuse("is too large");
        lua_pushinteger(lua_, static_cast<lua_Integer>(value.number()));
    }

    void push_bytes(const JsonField& field) {
        std::string bytes;
        for (std::string_view digits = field.text(); digits.size() >= 2; digits.remove_prefix(2))
            bytes += static_cast<char>(from_hex(field, digits.substr(0, 2)));
        push_text(lua_, bytes);
    }

    static LuaVector numbers(const JsonField& list) {
        if (list.size() < 2 || list.size() > 4) list.refuse("is not two to four numbers");
        LuaVector vector{.size = 0};
        for (const JsonField& number : list.items()) vector.numbers[vector.size++] = read_exact(number);
        return vector;
    }

    void fill(std::size_t number, const JsonField& pairs) {
        lua_rawgeti(lua_, made_, static_cast<lua_Integer>(number));
        clear_table(lua_);
        for (const JsonField& pair : pairs.items()) {
            push(pair.at(0));
            const bool is_nan = lua_type(lua_, -1) == LUA_TNUMBER && std::isnan(lua_tonumber(lua_, -1));
            if (lua_isnil(lua_, -1) || is_nan) pair.refuse("has no key");
            push(pair.at(1));
            lua_rawset(lua_, -3);
        }
        lua_pop(lua_, 1);
    }

    Rules& rules_;
    lua_State* lua_;
    std::size_t count_;
    int made_ = 0;
};

Json saved_connection(const Connection& connection) {
    return {{"target", connection.target}, {"set", connection.set.to_json()}, {"send", connection.send}};
}

Connection read_connection(const JsonField& saved) {
    const Result<Data> set = Data::parse(saved["set"].text());
    if (!set) saved["set"].refuse("is not JSON");
    return {.target = saved["target"].text(), .set = *set, .send = saved["send"].text()};
}

} // namespace

std::optional<std::string> Rules::waiting_call() const {
    for (const auto& [when, timer] : timers_) {
        lua_Debug frame;
        if (!is_waiting(timer) || lua_getstack(timer.waiting.thread, 1, &frame) == 0) continue;
        lua_getinfo(timer.waiting.thread, "Sl", &frame);
        return fmt::format("{}:{}", frame.source + 1, frame.currentline);
    }
    return std::nullopt;
}

Json Rules::save() {
    lua_State* lua = sandbox.main();
    ValueWriter writer(*this);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, game_);
    writer.take("`game`");

    Json saved{{"random", as_hex(sandbox.random_state)}, {"ids_made", ids_made_}};
    if (scene().contains(camera)) saved["camera"] = scene().id(camera);
    for (const std::shared_ptr<Ruled>& one : ruled_) {
        if (one->is_gone || !scene().contains(one->object)) continue;
        const std::string& id = scene().id(one->object);
        push_object(lua, one->object);
        lua_pushliteral(lua, "state");
        lua_rawget(lua, -2);
        lua_remove(lua, -2);
        saved["objects"].push_back({{"id", id},
                                    {"state", writer.take(fmt::format("The state of {}", in_quotes(id)))},
                                    {"started", one->started},
                                    {"seen", one->is_seen},
                                    {"spent", one->spent}});
    }
    for (const auto& [when, timer] : timers_) {
        const bool has_owner = timer.owner && scene().contains(timer.owner->object);
        if (timer.waiting.thread != nullptr || (!has_owner && !timer.connection)) continue;
        lua_rawgeti(lua, LUA_REGISTRYINDEX, timer.arguments);
        Json& entry = saved["timers"].emplace_back(Json{{"due", when.first},
                                                        {"object", has_owner ? scene().id(timer.owner->object) : ""},
                                                        {"function", timer.function},
                                                        {"arguments", writer.take("A timer")}});
        if (timer.connection) entry["connection"] = saved_connection(*timer.connection);
    }
    saved["tables"] = std::move(writer.tables);
    return saved;
}

void Rules::resume(const JsonField& saved) {
    last_step_time_ = scene().time();
    // In the order in which they ran.
    sandbox.begin_step();
    for (const JsonField& entry : saved["objects"].items())
        if (const ObjectId object = scene().find(entry["id"].text())) attach(object);
    take_edits();
    for (const auto& [when, timer] : std::exchange(timers_, {})) release(timer);

    lua_State* lua = sandbox.main();
    ValueReader reader(*this, saved["tables"], game_);
    for (const JsonField& entry : saved["objects"].items()) {
        const std::shared_ptr<Ruled> one = ruled(scene().find(entry["id"].text()));
        if (!one) continue;
        one->started = entry["started"].flag(true);
        one->is_seen = entry["seen"].flag(false);
        for (const JsonField& index : entry["spent"].items()) one->spent.insert(index.below(most_saved_count));
        if (!entry["state"]) continue;
        push_object(lua, one->object);
        lua_pushliteral(lua, "state");
        reader.push(entry["state"]);
        lua_rawset(lua, -3);
        lua_pop(lua, 1);
    }
    for (const JsonField& entry : saved["timers"].items()) {
        // A connection still acts on others when its own object has gone.
        Timer timer{.owner = ruled(scene().find(entry["object"].text())), .function = entry["function"].text()};
        if (!timer.owner) timer.owner = std::make_shared<Ruled>();
        if (entry["connection"]) timer.connection = read_connection(entry["connection"]);
        reader.push(entry["arguments"]);
        if (!lua_istable(lua, -1)) entry["arguments"].refuse("is not a table");
        timer.arguments = luaL_ref(lua, LUA_REGISTRYINDEX);
        timers_.emplace(When(entry["due"].number(), ++timers_added_), std::move(timer));
    }
    sandbox.random_state = from_hex(saved["random"], saved["random"].text());
    ids_made_ = saved["ids_made"].below(most_saved_count);
    camera = scene().find(saved["camera"].text(""));
}

Json Rules::save_game() {
    ValueWriter writer(*this);
    lua_rawgeti(sandbox.main(), LUA_REGISTRYINDEX, game_);
    writer.take("`game`");
    return std::move(writer.tables);
}

void Rules::resume_game(const JsonField& saved) {
    const ValueReader reader(*this, saved, game_);
}

Data Rules::game() {
    lua_State* lua = sandbox.main();
    const Sandbox::Break unlimited(sandbox);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, game_);
    const Json plain = to_json(lua, -1, Spelling::lenient);
    lua_pop(lua, 1);
    return data_of(plain);
}

void Rules::set_game(const Data& game) {
    lua_State* lua = sandbox.main();
    const Sandbox::Break unlimited(sandbox);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, game_);
    clear_table(lua);
    for (const std::string& key : game.keys()) {
        push_text(lua, key);
        push_json(lua, json_of(game[key]));
        lua_rawset(lua, -3);
    }
    lua_pop(lua, 1);
}

} // namespace fold::script
