#include "script/api/values.hpp"

#include "script/api/objects.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold::script {
namespace {

constexpr std::size_t deepest_value = 48;
/// Tables that share their parts can be small in Lua and vast as JSON.
constexpr std::size_t most_value_bytes = std::size_t{64} << 20;

bool is_free_form(std::string_view key) {
    return key == "data" || key == "properties" || key == "set";
}

class JsonMaker {
public:
    JsonMaker(lua_State* lua, bool is_lenient) : lua_(lua), is_lenient_(is_lenient) {}

    Json make(int index, bool as_level) {
        index = lua_absindex(lua_, index);
        bytes_ += sizeof(Json) + (lua_type(lua_, index) == LUA_TSTRING ? lua_rawlen(lua_, index) : 0);
        if (bytes_ > most_value_bytes) return refuse(fmt::format("more than {} MiB", most_value_bytes >> 20));
        switch (lua_type(lua_, index)) {
        case LUA_TNONE:
        case LUA_TNIL: return nullptr;
        case LUA_TBOOLEAN: return lua_toboolean(lua_, index) != 0;
        case LUA_TNUMBER: return number(index);
        case LUA_TSTRING: return text_at(lua_, index);
        case LUA_TUSERDATA: return userdata(index);
        case LUA_TTABLE: return as_object(lua_, index) ? Json(id_at(lua_, index)) : table(index, as_level);
        default: return refuse(fmt::format("a {}", luaL_typename(lua_, index)));
        }
    }

    std::size_t bytes() const { return bytes_; }

private:
    Json refuse(const std::string& what) const {
        if (!is_lenient_) throw Failure("script-error", fmt::format("a level cannot hold {}", what));
        return nullptr;
    }

    Json finite(double number) const {
        return std::isfinite(number) ? Json(number) : refuse("a number that is not finite");
    }

    Json number(int index) const {
        return lua_isinteger(lua_, index) != 0 ? Json(lua_tointeger(lua_, index)) : finite(lua_tonumber(lua_, index));
    }

    Json userdata(int index) const {
        if (const dquat* turn = as_rotation(lua_, index)) return {turn->x, turn->y, turn->z, turn->w};
        const LuaVector* vector = as_vector(lua_, index);
        if (vector == nullptr) return value_of_keys(lua_, index);
        Json list = Json::array();
        for (int axis = 0; axis < vector->size; ++axis) list.push_back(finite(vector->numbers[axis]));
        return list;
    }

    std::string key_text(int index) const {
        if (lua_type(lua_, index) == LUA_TSTRING) return std::string(text_at(lua_, index));
        if (as_object(lua_, index)) return id_at(lua_, index);
        if (lua_type(lua_, index) == LUA_TNUMBER) return number(index).dump();
        return refuse(fmt::format("a {} as a key", luaL_typename(lua_, index))).dump();
    }

    Json table(int index, bool as_level) {
        const void* address = lua_topointer(lua_, index);
        if (std::ranges::find(open_, address) != open_.end()) return refuse("a table that is inside itself");
        if (open_.size() == deepest_value || lua_checkstack(lua_, 8) == 0) return refuse("tables nested so deep");
        open_.push_back(address);
        Json members = Json::object();
        std::size_t numbered = 0;
        for (lua_pushnil(lua_); bytes_ <= most_value_bytes && lua_next(lua_, index) != 0; lua_pop(lua_, 1)) {
            const std::string key = key_text(-2);
            bytes_ += key.size();
            numbered += lua_isinteger(lua_, -2) != 0 && lua_tointeger(lua_, -2) >= 1 ? 1 : 0;
            members[key] = make(-1, as_level && !is_free_form(key));
        }
        open_.pop_back();
        return shaped(std::move(members), numbered, as_level);
    }

    /// A list, if its keys say so.
    static Json shaped(Json members, std::size_t numbered, bool as_level) {
        std::vector<std::string> order;
        if (numbered == members.size())
            for (std::size_t place = 1; place <= numbered; ++place) order.push_back(std::to_string(place));
        else if (as_level && members.size() == 3 && members.front().is_number())
            order = {"x", "y", "z"};
        const auto is_there = [&](const std::string& key) { return members.contains(key); };
        if (order.empty() || !std::ranges::all_of(order, is_there)) return members;
        Json list = Json::array();
        for (const std::string& key : order) list.push_back(std::move(members[key]));
        return list;
    }

    lua_State* lua_;
    bool is_lenient_;
    std::size_t bytes_ = 0;
    std::vector<const void*> open_;
};

} // namespace

Json to_json(lua_State* lua, int index, Spelling spelling) {
    const int top = lua_gettop(lua);
    JsonMaker maker(lua, spelling == Spelling::lenient);
    Json made = maker.make(index, spelling == Spelling::level);
    lua_settop(lua, top);
    Sandbox::of(lua).charge(lua, static_cast<double>(maker.bytes()) / 4);
    return made;
}

void push_json(lua_State* lua, const Json& value) {
    luaL_checkstack(lua, 4, nullptr);
    if (value.is_boolean()) return lua_pushboolean(lua, value.get<bool>() ? 1 : 0);
    if (value.is_number_float()) return lua_pushnumber(lua, value.get<double>());
    if (value.is_number()) return lua_pushinteger(lua, value.get<lua_Integer>());
    if (value.is_string()) return push_text(lua, value.get_ref<const std::string&>());
    if (!value.is_structured()) return lua_pushnil(lua);
    lua_newtable(lua);
    lua_Integer place = 0;
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (value.is_object())
            push_text(lua, item.key());
        else
            lua_pushinteger(lua, ++place);
        push_json(lua, *item);
        lua_rawset(lua, -3);
    }
}

std::optional<LuaVector> vector_in(const Json& value) {
    if (!value.is_array() || value.size() < 2 || value.size() > 4) return std::nullopt;
    LuaVector vector{.size = 0};
    for (const Json& number : value) {
        if (!number.is_number()) return std::nullopt;
        vector.numbers[vector.size++] = number.get<double>();
    }
    return vector;
}

Json json_of(const Data& data) {
    Json json;
    return parse_json(data.to_json(), json) ? json : Json();
}

Data data_of(const Json& json) {
    return Data::parse(json.dump(-1, ' ', false, Json::error_handler_t::replace)).value_or(Data());
}

} // namespace fold::script
