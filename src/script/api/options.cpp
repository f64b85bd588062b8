#include "script/api/options.hpp"

#include "core/failure.hpp"
#include "level/running/members.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fold::script {

CallOptions::CallOptions(lua_State* lua, int index, const std::vector<std::string_view>& known)
    : lua_(lua), index_(index), is_given_(!lua_isnoneornil(lua, index)) {
    if (!is_given_) return;
    luaL_checktype(lua, index, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        const std::string_view key = lua_type(lua, -2) == LUA_TSTRING ? text_at(lua, -2) : "";
        if (std::ranges::find(known, key) == known.end())
            throw Failure("script-error", fmt::format("there is no option {}. The options are {}", in_quotes(key),
                                                      fmt::join(known, ", ")));
    }
}

bool CallOptions::push(const char* key) const {
    if (!is_given_) return false;
    lua_pushstring(lua_, key);
    if (lua_rawget(lua_, index_) != LUA_TNIL) return true;
    lua_pop(lua_, 1);
    return false;
}

bool CallOptions::push(const char* key, int type) const {
    if (!push(key)) return false;
    if (lua_type(lua_, -1) == type) return true;
    throw Failure("script-error", fmt::format("the option {} must be a {}, and is a {}", in_quotes(key),
                                              lua_typename(lua_, type), luaL_typename(lua_, -1)));
}

double CallOptions::number(const char* key, double otherwise) const {
    if (!push(key, LUA_TNUMBER)) return otherwise;
    const double value = lua_tonumber(lua_, -1);
    lua_pop(lua_, 1);
    return value;
}

bool CallOptions::flag(const char* key, bool otherwise) const {
    if (!push(key, LUA_TBOOLEAN)) return otherwise;
    const bool value = lua_toboolean(lua_, -1) != 0;
    lua_pop(lua_, 1);
    return value;
}

std::string CallOptions::text(const char* key, std::string_view otherwise) const {
    if (!push(key, LUA_TSTRING)) return std::string(otherwise);
    std::string value(text_at(lua_, -1));
    lua_pop(lua_, 1);
    return value;
}

std::size_t CallOptions::choice(const char* key, const std::vector<std::string_view>& words,
                                std::size_t otherwise) const {
    const auto found = std::ranges::find(words, text(key, words.at(otherwise)));
    if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
    throw Failure("script-error",
                  fmt::format("the option {} must be one of {}", in_quotes(key), fmt::join(words, ", ")));
}

} // namespace fold::script
