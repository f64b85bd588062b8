#pragma once

#include <foldspace/core/result.hpp>

#include <lua.hpp>

#include <cstdint>
#include <string_view>
#include <utility>

/// A Lua state that reaches nothing outside itself, behaves the same on every run, and can always be stopped.
namespace fold::script {

inline constexpr std::size_t max_script_memory = std::size_t{256} << 20;
/// What one file's scripts may spend in one step, together. Library calls count as the instructions that they are
/// worth.
inline constexpr double max_step_instructions = 50e6;
inline constexpr double max_step_seconds = 3;

/// What one file's scripts have spent in the current step.
struct Account {
    std::uint64_t step = 0;
    double instructions = 0;
    double seconds = 0;

    bool is_overdrawn() const { return instructions > max_step_instructions || seconds > max_step_seconds; }
};

class Sandbox {
public:
    /// While it lives, a script is running, and the limits hold. Outside one no Lua call can fail for want of memory.
    class Turn {
    public:
        Turn(Sandbox& sandbox, Account& account) : sandbox_(sandbox), outer_(sandbox.account_) {
            if (account.step != sandbox.step_) account = {.step = sandbox.step_};
            sandbox.account_ = &account;
        }
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn() { sandbox_.account_ = outer_; }

    private:
        Sandbox& sandbox_;
        Account* outer_;
    };

    /// While it lives the limits are off, so that the engine may use threads on which no error would be caught.
    class Break {
    public:
        explicit Break(Sandbox& sandbox) : sandbox_(sandbox), outer_(std::exchange(sandbox.account_, nullptr)) {}
        Break(const Break&) = delete;
        Break& operator=(const Break&) = delete;
        ~Break() { sandbox_.account_ = outer_; }

    private:
        Sandbox& sandbox_;
        Account* outer_;
    };

    /// `owner` is what `owner_of` gives to the functions that scripts call.
    explicit Sandbox(void* owner = nullptr);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    static Sandbox& of(lua_State* thread) { return **static_cast<Sandbox**>(lua_getextraspace(thread)); }
    static void* owner_of(lua_State* thread) { return of(thread).owner_; }

    lua_State* main() const { return main_; }

    /// Gives every account a fresh allowance.
    void begin_step();
    /// The time since the clock was last read is nobody's, as after loading a file for a script.
    void forgive_time();
    /// Raises a Lua error if the running script cannot afford it.
    void charge(lua_State* thread, double instructions);
    /// Says that the error with this message, which is about to be raised, is a limit's.
    void refuse(std::string message) { refusal_ = std::move(message); }

    /// Pushes a function that runs a file's text, with its one argument as the globals. Fails with "script-error".
    Result<> compile(lua_State* thread, const std::string& file, std::string_view text);
    /// Pushes an empty table of globals, through which the shared ones show.
    void push_globals(lua_State* thread) const;
    /// The "script-error" or "script-limit" of a thread that has just stopped with `status`, with its file and line.
    Error fault_of(lua_State* thread, int status, const Account& account, const std::string& file) const;

    /// All that decides the next random numbers.
    std::uint64_t random_state = 0;

private:
    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
    static void count(lua_State* thread, lua_Debug* where);

    void* owner_;
    std::size_t memory_ = 0;
    Account* account_ = nullptr;
    std::uint64_t step_ = 1;
    std::string refusal_;
    double clock_ = 0;
    lua_State* main_;
    int globals_metatable_ = LUA_NOREF;
};

/// Opens the parts of Lua's library that are safe, and puts guards round those that could run for long.
void open_library(lua_State* lua);

/// The most steps that Lua's matcher takes to try a pattern along a text, or any number above `limit`.
double matching_steps(std::string_view text, std::string_view pattern, bool every_match, double limit);

/// Pushes a list of a table's keys: false, true, numbers, strings, objects, and then the rest.
void push_sorted_keys(lua_State* lua, int table);

inline std::string_view text_at(lua_State* lua, int index) {
    std::size_t length = 0;
    const char* text = luaL_checklstring(lua, index, &length);
    return {text, length};
}

inline void push_text(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
}

/// The text of one of the engine's own Lua files, by its path in this layer. Empty if there is none.
std::string_view embedded_lua(std::string_view name);

/// An object's table holds its handle and its id under these keys.
inline constexpr char handle_key = 0;
inline constexpr char id_key = 0;

} // namespace fold::script
