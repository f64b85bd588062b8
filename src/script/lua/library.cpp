// The parts of Lua's library that scripts get. What is easier said in Lua is in prelude.lua.
#include "script/lua/sandbox.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <compare>
#include <vector>

namespace fold::script {
namespace {

/// Where a key comes among a table's. Lua's own order changes from run to run.
struct KeyRank {
    int kind = 0;
    long double number = 0; ///< It holds every integer and every float.
    std::string_view text;
    const void* address = nullptr;

    auto operator<=>(const KeyRank&) const = default;
};

KeyRank rank_of(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN: return {0, static_cast<long double>(lua_toboolean(lua, index))};
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index) != 0) return {1, static_cast<long double>(lua_tointeger(lua, index))};
        return {1, lua_tonumber(lua, index)};
    case LUA_TSTRING: return {2, 0, text_at(lua, index)};
    default: break;
    }
    KeyRank rank{.kind = 4, .address = lua_topointer(lua, index)};
    if (!lua_istable(lua, index)) return rank;
    if (lua_rawgetp(lua, index, &id_key) == LUA_TSTRING) rank = {3, 0, text_at(lua, -1), rank.address};
    lua_pop(lua, 1);
    return rank;
}

int sorted_keys(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    push_sorted_keys(lua, 1);
    return 1;
}

int charge_instructions(lua_State* lua) {
    Sandbox::of(lua).charge(lua, std::max(luaL_checknumber(lua, 1), 0.0));
    return 0;
}

/// Takes the text, the pattern, and whether every match is wanted.
int charge_match(lua_State* lua) {
    const double steps =
        matching_steps(text_at(lua, 1), text_at(lua, 2), lua_toboolean(lua, 3) != 0, max_step_instructions);
    Sandbox::of(lua).charge(lua, steps);
    return 0;
}

/// SplitMix64, whose whole state is one number.
std::uint64_t next_random(Sandbox& sandbox) {
    std::uint64_t bits = sandbox.random_state += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

int random_number(lua_State* lua) {
    const std::uint64_t bits = next_random(Sandbox::of(lua));
    const int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, static_cast<double>(bits >> 11) * 0x1p-53);
        return 1;
    }
    const lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    const lua_Integer high = luaL_checkinteger(lua, std::min(count, 2));
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    const std::uint64_t choices = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    const std::uint64_t chosen = static_cast<std::uint64_t>(low) + (choices == 0 ? bits : bits % choices);
    lua_pushinteger(lua, static_cast<lua_Integer>(chosen));
    return 1;
}

int seed_random(lua_State* lua) {
    if (lua_gettop(lua) > 0) Sandbox::of(lua).random_state = std::bit_cast<std::uint64_t>(luaL_checknumber(lua, 1));
    return 0;
}

} // namespace

void push_sorted_keys(lua_State* lua, int table) {
    table = lua_absindex(lua, table);
    luaL_checkstack(lua, 5, nullptr);
    lua_newtable(lua);
    std::vector<std::pair<KeyRank, lua_Integer>> ranks;
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
        lua_pop(lua, 1);
        if (lua_type(lua, -1) == LUA_TLIGHTUSERDATA) continue;
        ranks.emplace_back(rank_of(lua, -1), ranks.size() + 1);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, ranks.back().second);
    }
    constexpr double instructions_a_key = 20;
    Sandbox::of(lua).charge(lua, instructions_a_key * static_cast<double>(ranks.size()));
    std::sort(ranks.begin(), ranks.end());

    lua_createtable(lua, static_cast<int>(ranks.size()), 0);
    lua_Integer place = 0;
    for (const auto& [rank, found_at] : ranks) {
        lua_rawgeti(lua, -2, found_at);
        lua_rawseti(lua, -2, ++place);
    }
    lua_remove(lua, -2);
}

void open_library(lua_State* lua) {
    const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
                                  {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
                                  {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (const luaL_Reg& library : libraries) {
        luaL_requiref(lua, library.name, library.func, 1);
        lua_pop(lua, 1);
    }
    for (const char* name : {"dofile", "loadfile", "load", "collectgarbage", "warn", "print"}) {
        lua_pushnil(lua);
        lua_setglobal(lua, name);
    }

    const std::string_view prelude = embedded_lua("lua/prelude.lua");
    [[maybe_unused]] const int status = luaL_loadbufferx(lua, prelude.data(), prelude.size(), "=prelude", "t");
    assert(status == LUA_OK);
    for (const lua_CFunction given : {sorted_keys, charge_instructions, charge_match, random_number, seed_random})
        lua_pushcfunction(lua, given);
    lua_call(lua, 5, 0);
}

} // namespace fold::script
