// A faulty, endless or greedy script stops alone.
#include "support/scripted.hpp"

namespace fold::test {
namespace {

TEST(Limits, WhatWouldRunForEverOrTakeAllMemoryIsStoppedWithItsLine) {
    const char* const endless[] = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(function() while true do end end, function() while true do end end) end",
        "local function f() while true do coroutine.resume(coroutine.create(f)) end end f()",
        "local closing <close> = setmetatable({}, {__close = function() while true do end end}); error('x')",
        R"(local function spin() while true do end end coroutine.wrap(function() local c <close> =
           setmetatable({}, {__close = spin}); spin() end)())",
        "string.find(('a'):rep(100000), '.-.-.-.-b')",
        "string.gsub(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40) .. 'b', '')",
        "for _ in string.gmatch(('('):rep(100000), '%b()') do end",
        "string.find(('a'):rep(1 << 23), ('a'):rep(1 << 22) .. 'b', 1, true)",
        "string.rep('', 1 << 60)",
        "table.move({}, 1, 1 << 60, 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
        "local s = 'xx' while true do s = s .. s end",
        "local all = {} while true do all[#all + 1] = {} end",
        "while true do self:after(1, 'start') end",
        "local big = ('x'):rep(1 << 20) while true do world.spawn{name = big} end",
    };
    for (const std::string line : endless) {
        const Result<Playthrough> game = Scripted().try_lua("function start(self)\n" + line + "\nend");
        ASSERT_FALSE(game) << line;
        EXPECT_EQ(game.error().code, line.starts_with("local closing") ? "script-error" : "script-limit") << line;
        EXPECT_THAT(game.error().message, testing::HasSubstr("it.lua:2: ")) << line;
    }
}

TEST(Limits, EndlessMessagesAndFinalisersAreErrors) {
    for (const std::string line : {"self:send('start'); self:send('start')", "start(self); start(self)",
                                   "setmetatable({}, {__gc = function() while true do end end})"})
        EXPECT_FALSE(Scripted().try_lua("function start(self) " + line + " end")) << line;
}

TEST(Limits, AScriptReachesNothingOutsideTheWorld) {
    EXPECT_THAT(Scripted().run_lua(R"(function start()
        for _, name in ipairs{"io", "os", "package", "debug", "load", "loadfile", "dofile"} do game[name] = _G[name] end
        game.dump, game.inner = string.dump, getmetatable(world)
      end)"),
                IsJson(R"({"inner": false})"));
}

TEST(Limits, InAWindowTheOthersGoOnAndGetTheMemoryBack) {
    Scripted scripted;
    scripted.def.stops_at_fault = false;
    scripted.folder.write("greedy.lua", "function update(self) self.state[#self.state + 1] = ('x'):rep(30 << 20) end");
    scripted.folder.write("faulty.lua",
                          "function update(self) game[self.id] = world.time; assert(self.id == 'sound') end");
    scripted.folder.write("late.lua", "function start() wait(0.4); game.late = #('y'):rep(40 << 20) end");
    Playthrough game =
        scripted.start(R"({"id": "greedy", "script": "greedy.lua"}, {"id": "faulty", "script": "faulty.lua"},
        {"id": "sound", "script": "faulty.lua"}, {"id": "late", "script": "late.lua"})");
    must(game.advance(0.5));
    std::string codes;
    for (const Error& message : game.take_messages()) codes += message.code + " ";
    EXPECT_EQ(codes, "script-error script-limit ");
    EXPECT_NEAR(game.game()["faulty"].number().value(), Playthrough::step_seconds, 1e-9);
    EXPECT_NEAR(game.game()["sound"].number().value(), 0.5, 1e-9);
    EXPECT_EQ(game.game()["late"].integer(), 40 << 20);
}

TEST(Limits, LevelsThatOnlyLeadToEachOtherLetTimePass) {
    Result<Playthrough> game = Scripted().try_lua("function start() world.load('game.level.json') end", 0.1);
    ASSERT_TRUE(game);
    EXPECT_NEAR(game->seconds(), 0.1, 1e-9);
}

} // namespace
} // namespace fold::test
