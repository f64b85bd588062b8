#include "script/lua/sandbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <utility>

// Error "script-error": A script has a mistake in its syntax, or failed as it ran.
// Error "script-limit": A script took too long, or too much memory.

namespace fold::script {
namespace {

constexpr int instructions_between_checks = 1000;
constexpr double bytes_an_instruction = 16;
constexpr int most_frames_searched = 32;
constexpr std::size_t longest_cause = 1000;

/// The time that this thread has run, so that a busy or sleeping machine stops no script.
double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

std::string as_sentence(std::string_view cause) {
    std::string sentence(cause.substr(0, longest_cause));
    if (!sentence.ends_with('.') && !sentence.ends_with('?') && !sentence.ends_with('!')) sentence += '.';
    return sentence;
}

/// "file:line" of the frame that a message starts by naming, which is then cut from it. Otherwise that of the
/// innermost frame of a script.
std::string locate(lua_State* thread, std::string& message, const std::string& file) {
    std::string innermost;
    lua_Debug frame;
    for (int level = 0; level < most_frames_searched && lua_getstack(thread, level, &frame) != 0; ++level) {
        lua_getinfo(thread, "Sl", &frame);
        const std::string prefix = fmt::format("{}:{}: ", frame.short_src, frame.currentline);
        const bool is_named = message.starts_with(prefix);
        if (is_named) message.erase(0, prefix.size());
        if (frame.source[0] != '@') continue;
        std::string place = fmt::format("{}:{}", frame.source + 1, frame.currentline);
        if (is_named) return place;
        if (innermost.empty()) innermost = std::move(place);
    }
    return innermost.empty() ? file : innermost;
}

} // namespace

Sandbox::Sandbox(void* owner) : owner_(owner), clock_(thread_seconds()), main_(lua_newstate(allocate, this)) {
    if (main_ == nullptr) throw std::bad_alloc();
    *static_cast<Sandbox**>(lua_getextraspace(main_)) = this;
    open_library(main_);
    // Every thread takes its hook from the one that makes it.
    lua_sethook(main_, count, LUA_MASKCOUNT, instructions_between_checks);

    lua_createtable(main_, 0, 2);
    lua_pushglobaltable(main_);
    lua_setfield(main_, -2, "__index");
    lua_pushboolean(main_, 0);
    lua_setfield(main_, -2, "__metatable");
    globals_metatable_ = luaL_ref(main_, LUA_REGISTRYINDEX);
}

Sandbox::~Sandbox() {
    lua_close(main_);
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
    Sandbox& sandbox = *static_cast<Sandbox*>(self);
    const std::size_t held = block != nullptr ? old_size : 0;
    if (size == 0) {
        std::free(block);
        sandbox.memory_ -= held;
        return nullptr;
    }
    if (Account* account = sandbox.account_; account != nullptr && size > held) {
        const bool fits = size - held <= max_script_memory - std::min(sandbox.memory_, max_script_memory);
        if (!fits || account->is_overdrawn()) return nullptr;
        account->instructions += static_cast<double>(size - held) / bytes_an_instruction;
    }
    void* moved = std::realloc(block, size);
    if (moved != nullptr) sandbox.memory_ += size - held;
    return moved;
}

void Sandbox::count(lua_State* thread, lua_Debug* /*where*/) {
    Sandbox& sandbox = of(thread);
    if (sandbox.account_ == nullptr) return;
    const double now = thread_seconds();
    sandbox.account_->seconds += now - std::exchange(sandbox.clock_, now);
    sandbox.charge(thread, instructions_between_checks);
}

void Sandbox::charge(lua_State* thread, double instructions) {
    if (account_ == nullptr) return;
    account_->instructions += instructions;
    if (!account_->is_overdrawn()) return;
    // From now on every instruction fails, so no pcall can keep the script alive.
    lua_sethook(thread, count, LUA_MASKCOUNT, 1);
    luaL_error(thread, "out of time");
}

void Sandbox::begin_step() {
    ++step_;
    forgive_time();
}

void Sandbox::forgive_time() {
    clock_ = thread_seconds();
}

Result<> Sandbox::compile(lua_State* thread, const std::string& file, std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        return fail("script-error", fmt::format("{}:1: It is saved as UTF-16. Save it as UTF-8.", file));
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    // On the first line, so that no line's number changes.
    const std::string chunk = fmt::format("local _ENV = ...; {}{}", text.starts_with('#') ? "--" : "", text);
    const std::string name = "@" + file;
    const int status = luaL_loadbufferx(thread, chunk.data(), chunk.size(), name.c_str(), "t");
    if (status == LUA_OK) return {};

    std::string message = lua_tostring(thread, -1);
    lua_pop(thread, 1);
    // Lua cuts a long name short, and keeps its end.
    const std::string ending = file.substr(file.size() - std::min<std::size_t>(file.size(), LUA_IDSIZE / 2)) + ":";
    const std::size_t at = message.find(ending);
    message = at != std::string::npos ? message.substr(at + ending.size()) : "1: " + message;
    return fail("script-error", fmt::format("{}:{} Correct the script.", file, as_sentence(message)));
}

void Sandbox::push_globals(lua_State* thread) const {
    lua_newtable(thread);
    lua_pushvalue(thread, -1);
    lua_setfield(thread, -2, "_G");
    lua_rawgeti(thread, LUA_REGISTRYINDEX, globals_metatable_);
    lua_setmetatable(thread, -2);
}

Error Sandbox::fault_of(lua_State* thread, int status, const Account& account, const std::string& file) const {
    std::string message = lua_type(thread, -1) == LUA_TSTRING
                              ? std::string(text_at(thread, -1))
                              : fmt::format("It raised a {} as an error", luaL_typename(thread, -1));
    const std::string place = locate(thread, message, file);
    if (account.is_overdrawn())
        return {"script-limit",
                fmt::format("{}: It ran for more than {:.0f} million instructions, or {:g} s, in one step. End the "
                            "loop, or spread the work over several steps.",
                            place, max_step_instructions / 1e6, max_step_seconds)};
    if (status == LUA_ERRMEM)
        return {"script-limit",
                fmt::format("{}: The scripts would hold more than {} MiB. Keep less.", place, max_script_memory >> 20)};
    const bool is_refusal = !refusal_.empty() && message == refusal_;
    return {is_refusal ? "script-limit" : "script-error", fmt::format("{}: {}", place, as_sentence(message))};
}

} // namespace fold::script
