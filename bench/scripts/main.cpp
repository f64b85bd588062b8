// What a step of scripts costs, against a plain Lua loop over the same function. See docs/scripts.md.
#include "support/must.hpp"

#include <fmt/core.h>
#include <foldspace/script/playthrough.hpp>
#include <lua.hpp>

#include <algorithm>
#include <chrono>

namespace {

using namespace fold;

constexpr int objects = 1000;
constexpr int steps_a_round = 240;
constexpr int rounds = 31;

struct Workload {
    const char* name;
    const char* lua;
};

constexpr Workload workloads[] = {
    {"a counter", "function update(self, dt) self.state.time = (self.state.time or 0) + dt end"},
    {"a cooldown and a wave", R"(function update(self, dt)
         local state = self.state
         state.time = (state.time or 0) + dt
         state.cooldown = math.max((state.cooldown or 1) - dt, 0)
         if state.cooldown == 0 then state.cooldown, state.height = 1, math.sin(state.time) end
       end)"},
};

Playthrough game_of(int count, const std::string& lua) {
    const auto make = [=]() -> Result<Level> {
        Level level;
        for (int index = 0; index < count; ++index)
            test::must(level.scene().set(level.scene().create({}).value(), Script{.source = {"bench.lua", lua}}));
        return level;
    };
    Playthrough game = Playthrough::take(make().value(), make, {.player = false, .stops_at_fault = true}).value();
    test::must(game.advance(0));
    return game;
}

/// A state with no limits and no hook, whose `run` takes a round of steps.
class PlainLua {
public:
    explicit PlainLua(const std::string& update) {
        luaL_openlibs(lua_.get());
        const std::string program = update + fmt::format(R"(
            local all, update = {{}}, update
            for index = 1, {} do all[index] = {{state = {{}}}} end
            function run()
              for _ = 1, {} do
                for index = 1, #all do update(all[index], 1 / 120) end
              end
            end)",
                                                         objects, steps_a_round);
        if (luaL_dostring(lua_.get(), program.c_str())) throw std::runtime_error(lua_tostring(lua_.get(), -1));
    }

    void run() {
        lua_getglobal(lua_.get(), "run");
        lua_call(lua_.get(), 0, 0);
    }

private:
    std::unique_ptr<lua_State, void (*)(lua_State*)> lua_{luaL_newstate(), lua_close};
};

/// The median microseconds a step of each, with their rounds taken in turn.
std::array<double, 2> time_both(const std::function<void()>& first, const std::function<void()>& second) {
    std::array<std::vector<double>, 2> times;
    for (int round = 0; round < 2 * rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        (round % 2 == 0 ? first : second)();
        const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        times.at(round % 2).push_back(taken.count() / steps_a_round);
    }
    for (std::vector<double>& each : times) std::ranges::sort(each);
    return {times[0][rounds / 2], times[1][rounds / 2]};
}

std::function<void()> round_of(Playthrough& game) {
    return [&game] { test::must(game.advance(steps_a_round * Playthrough::step_seconds)); };
}

} // namespace

int main() {
    for (const Workload& workload : workloads) {
        Playthrough game = game_of(objects, workload.lua);
        PlainLua plain(workload.lua);
        const auto [ours, theirs] = time_both(round_of(game), [&] { plain.run(); });
        fmt::print("{} objects, {}: {:.1f} µs a step, plain Lua {:.1f} µs, ratio {:.2f}\n", objects, workload.name,
                   ours, theirs, ours / theirs);
    }
    const std::string idle = "function used() end";
    Playthrough many = game_of(100 * objects, idle);
    Playthrough one = game_of(1, idle);
    const auto [with_many, with_one] = time_both(round_of(many), round_of(one));
    fmt::print("{} objects with no update: {:.2f} µs a step, one such object {:.2f} µs, ratio {:.2f}\n", 100 * objects,
               with_many, with_one, with_many / with_one);
}
