// What scripts can read, set and call.
#include "support/doorway.hpp"
#include "support/process.hpp"
#include "support/scripted.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/script/scripts.hpp>

namespace fold::test {
namespace {

using testing::HasSubstr;

TEST(Keys, EveryFieldOfEveryComponentCanBeReadAndSetToWhatWasRead) {
    std::string lua = "function start(self)\n";
    for (const ComponentInfo& kind : component_kinds()) {
        if (kind.free_form || kind.key == "level" || kind.key == "script") continue;
        lua += "local " + kind.key + "_ = world.spawn{" + kind.key + " = {}}." + kind.key + "\n";
        for (const FieldInfo& field : kind.fields)
            lua += kind.key + "_." + field.key + " = " + kind.key + "_." + field.key + "\n";
    }
    EXPECT_THAT(Scripted().run_lua(lua + "game.done = true end", 0), IsJson(R"({"done": true})"));
}

TEST(Keys, AreSetWholeOrByTheirParts) {
    Result<Playthrough> game = Scripted().try_lua(R"(function start(self)
        self.position = {1, 2, 3}
        self.position.y = self.position.y + 5
        self.rotation = rotation.around({0, 1, 0}, 30)
        self.scale = 2
        self.light = {type = "spot", color = {x = 1, y = 0.5, z = 0}}
        self.light.color.z = 0.25
        self.data = {list = {}}
        table.insert(self.data.list, "one")
        table.insert(self.data.list, {two = 2})
        self.data.list[2].two = 22
        world.environment.fog = {density = 0.5}
        world.environment.fog.density = 0.25
        world.material("paint", {roughness = 0.5}).base_color = {1, 0, 0}
        game.read = {self.position, math.floor(self.rotation.y + 0.5), self.light.type, self.light.color, self.data,
                     self.portal == nil, world.environment.fog.density, world.material("paint").base_color.w}
        self.state.kept = self.position
      end
      function update(self) self.state.kept.x = 9 end)");
    ASSERT_TRUE(game) << game.error().message;
    EXPECT_THAT(game->game()["read"], IsJson(R"([[1.0, 7.0, 3.0], 30, "spot", [1.0, 0.5, 0.25],
                                                {"list": ["one", {"two": 22}]}, true, 0.25, 1.0])"));
    EXPECT_EQ(place_of(*game, "it").position, dvec3(1, 7, 3)) << "a vector that is kept is a copy";
}

TEST(Keys, AMistakeNamesItsFileItsLineAndWhatWasMeant) {
    const std::pair<const char*, const char*> mistakes[] = {
        {"self.position = 'here'", "list of 3 numbers"},
        {"self.postion = {1, 2, 3}", "Did you mean \"position\"?"},
        {"self.counter_of_mine = 1", "self.state"},
        {"self.light = {}; self.light.intensty = 2", "Did you mean \"intensity\"?"},
        {"self.light = {}; self.light.intensity = -1", "from 0"},
        {"self.position = {0, 0 / 0, 0}", "not finite"},
        {"world.spawn{mesh = {shape = 'cone'}}", "sphere"},
        {"world.spawn{model = 'absent.glb'}", "absent.glb"},
        {"self:after(1, 'nothing')", "no global function"},
        {"self.place()", "needed"},
        {"world.load('absent.level.json')", "no level"},
        {"require('../outside')", "game's folder"},
        {"local t = {}; t.t = t; self.data = t", "inside itself"},
        {"error({})", "table"},
    };
    for (const auto& [line, expected] : mistakes) {
        const Result<Playthrough> game = Scripted().try_lua(std::string("function start(self)\n\n") + line + "\nend");
        ASSERT_FALSE(game) << line;
        EXPECT_EQ(game.error().code, "script-error") << line;
        EXPECT_THAT(game.error().message, testing::AllOf(HasSubstr("it.lua:3: "), HasSubstr(expected)));
    }
}

TEST(Scripts, AreReadAsEditorsSaveThem) {
    for (const std::string start : {"", "\xEF\xBB\xBF", "#!/usr/bin/lua\r\n"})
        EXPECT_THAT(Scripted().run_lua(start + "function start()\r\n game.word = 'é'\r\nend\r\n"),
                    IsJson(R"({"word": "é"})"));
    EXPECT_THAT(Scripted().try_lua(std::string("\xFF\xFEx\0", 4)).error().message, HasSubstr("UTF-16"));
}

TEST(Scripts, EachObjectHasItsOwnGlobalsAndPropertiesAndModulesAreShared) {
    Scripted scripted;
    scripted.folder.write("lib/tally.lua", "return {count = 0}");
    scripted.folder.write("one.lua", R"(properties = {speed = 1, way = vector(0, 1, 0)}
        local tally, mine = require("lib.tally"), 0
        function start(self)
          tally.count, mine = tally.count + 1, mine + 1
          game[self.id] = {tally.count, mine, self.properties.speed, self.properties.way.x}
        end)");
    Playthrough game = scripted.start(R"({"id": "p", "script": "one.lua"},
        {"id": "q", "script": {"path": "one.lua", "properties": {"speed": 3, "way": [5, 0, 0]}}})");
    must(game.advance(0));
    EXPECT_THAT(game.game(), IsJson(R"({"p": [1, 1, 1, 0.0], "q": [2, 1, 3, 5.0]})"));
}

TEST(Scripts, WaitingAndTimersKeepTimeAndDoNotHoldUpTheirCallers) {
    const Data game = Scripted().run_lua(R"(
        local function note(what) game[#game + 1] = what .. " " .. math.floor(world.time * 120 + 0.5) end
        function slow(self, seconds) wait(seconds); note("slow") end
        function later(self, what) note(what) end
        function start(self)
          self:send("slow", 0.5)
          note("sent")
          self:after(0.25, "later", "timer")
          self:after(0.1, "slow", 0)
          self:cancel("slow")
          wait()
          note("next")
        end)",
                                         1);
    EXPECT_THAT(game, IsJson(R"(["sent 0", "next 1", "timer 30", "slow 60"])"));
}

TEST(Scripts, KeysSortsAndRandomNumbersAreTheSameOnEveryRun) {
    const std::string lua = R"(function start()
        game.keys, game.rolls = {}, {}
        for key in pairs({z = 1, a = 1, [2] = 1, m = 1, [true] = 1, [-1.5] = 1}) do table.insert(game.keys, tostring(key)) end
        local list = {}
        for n = 1, 500 do list[n] = {n, math.random(5)} end
        table.sort(list, function(a, b) return a[2] < b[2] end)
        for n = 2, #list do assert(list[n - 1][2] < list[n][2] or list[n - 1][1] < list[n][1]) end
        game.rolls = {list[1][1], math.random(), next({b = 1, a = 2})}
      end)";
    const Data first = Scripted().run_lua(lua);
    EXPECT_THAT(first["keys"], IsJson(R"(["true", "-1.5", "2", "a", "m", "z"])"));
    EXPECT_EQ(Scripted().run_lua(lua), first);
    EXPECT_NE(Scripted().run_lua(lua, 0.1, R"({"id": "settings", "game": {"seed": 7}},)")["rolls"], first["rolls"]);
}

TEST(Scripts, TheGuardedLibraryGivesLuasOwnResults) {
    EXPECT_THAT(
        Scripted().run_lua(R"lua(function start()
        local list = {1, 2, 3}
        table.insert(list, 2, 9); table.insert(list, 5, 7); table.insert(list, 8)
        game.removed = {table.remove(list, 1), table.remove(list), table.remove({}) == nil}
        game.list = table.concat(list, ",")
        local long = ("key = (a (b) c); "):rep(200)
        game.found = {select(2, long:gsub("(%w+) = (%b())", "%2")), long:match("%((%a) "), long:find("c);", 1, true)}
        game.caught = select(2, xpcall(error, function(what) return what .. "!" end, "ow"))
      end)lua"),
        IsJson(R"({"removed": [1, 8, true], "list": "9,2,3,7", "found": [200, "a", 14, 16], "caught": "ow!"})"));
}

TEST(Queries, ReturnTheRouteThatTheyTookThroughADoor) {
    const Data game = Scripted().run_lua(
        R"(function start(self)
        local eye = {space = "", position = {0, 1, 0}}
        local hit = world.ray(eye, {0, 0, -1})
        game.ray = {hit.object.id, hit.space, hit.route.portals[1].id}
        game.distance, game.direction = hit.distance, hit.route.rotation * vector(0, 0, -1)
        game.swept = world.sweep({shape = "sphere", size = 0.5}, eye, {0, 0, -10}).distance
        local over = world.overlap({shape = "box", size = {0.5, 0.5, 5}}, {position = {0, 1, -3.9}})
        game.over = {#over, over[1].object.id, over[1].route.portals[1].id}
        game.short = world.ray(eye, {0, 0, -1}, {reach = 5}) == nil
        game.path = world.path({position = {0, 0, 0}}, {space = "far", position = {11, 0, 5}}).portals[1].id
      end)",
        0, hall_with_a_door + R"({"id": "box", "parent": "far", "position": [12.5, 1, 5], "mesh": {}},)");
    EXPECT_THAT(game["ray"], IsJson(R"(["box", "far", "a"])"));
    EXPECT_NEAR(game["distance"].number().value(), 6, 1e-9);
    EXPECT_THAT(game["direction"].vector3().value(), IsNear(dvec3(1, 0, 0), 1e-9));
    EXPECT_NEAR(game["swept"].number().value(), 5.75, 0.01);
    EXPECT_THAT(game["over"], IsJson(R"([1, "box", "a"])"));
    EXPECT_EQ(game["short"], Data(true));
    EXPECT_EQ(game["path"], Data("a"));
}

TEST(Bodies, AreSpawnedThrownPushedAndMovedToOtherSpaces) {
    Result<Playthrough> game = Scripted().try_lua(R"(function start(self)
        world.environment.gravity = {0, 0, 0}
        local function ball(id, x) return world.spawn{id = id, position = {x, 2, 5}, mesh = "sphere", body = {mass = 2}} end
        ball("thrown", 0).body.velocity = {0, 1, 0}
        ball("struck", 3):add_impulse({0, 4, 0})
        ball("pushed", 6)
        ball("moved", 9):teleport{space = "far", position = {0, 0.5, 0}}
      end
      function update() world.find("pushed"):add_force({0, 4, 0}) end)",
                                                  1, hall_with_a_door);
    ASSERT_TRUE(game) << game.error().message;
    EXPECT_NEAR(place_of(*game, "thrown").position.y, 3, 0.02);
    EXPECT_NEAR(place_of(*game, "struck").position.y, 4, 0.02);
    EXPECT_NEAR(place_of(*game, "pushed").position.y, 3, 0.03);
    EXPECT_EQ(place_of(*game, "moved").space, game->level().scene().find_space("far"));
}

TEST(Events, AreToldOnceToEachSideAndARemovedThingStillHasItsId) {
    Scripted scripted;
    scripted.folder.write("log.lua", R"(
        local function note(what) return function(self, other) game[#game + 1] = self.id .. " " .. what .. " " .. other.id end end
        touched, crossed, left = note("touched"), note("crossed"), note("left")
        function entered(self, other) note("entered")(self, other); other:remove() end)");
    Playthrough game = scripted.start(hall_with_a_door + R"(
        {"id": "one", "position": [0, 2, -3], "mesh": {"shape": "sphere", "size": [0.2, 0.2, 0.2]},
         "body": {"velocity": [0, 0, -20]}, "script": "log.lua"},
        {"id": "two", "parent": "far", "position": [11, 1.95, 5], "mesh": {"size": [0.2, 0.4, 0.4]}, "body": {}, "script": "log.lua"},
        {"id": "bin", "parent": "far", "position": [13, 2, 5], "collider": {"trigger": true, "size": [0.1, 3, 3]}, "script": "log.lua"})");
    must(game.advance(0.4));
    const std::string log = game.game().to_json();
    EXPECT_THAT(log,
                testing::StartsWith(
                    R"(["one crossed a", "one touched two", "two touched one", "bin entered two", "bin left two")"));
}

TEST(Connections, SetAndSendAfterTheirDelayAndOnlyOnceIfAsked) {
    Scripted scripted;
    scripted.folder.write("bell.lua",
                          "function ring(self, dt, from) game.rings = (game.rings or 0) + 1; game.from = from.id end");
    Playthrough game = scripted.start(R"({"id": "lamp", "light": {}, "script": "bell.lua"},
        {"id": "clock", "on": [{"event": "update", "target": "lamp", "send": "ring", "once": true},
          {"event": "start", "target": "lamp", "set": {"light.intensity": 5, "position.y": 2}, "delay": 0.5}]})");
    const Scene& scene = game.level().scene();
    must(game.advance(0.49));
    EXPECT_EQ(scene.get<Light>(scene.find("lamp"))->intensity, 1);
    must(game.advance(0.01));
    EXPECT_EQ(scene.get<Light>(scene.find("lamp"))->intensity, 5);
    EXPECT_EQ(place_of(game, "lamp").position, dvec3(0, 2, 0));
    EXPECT_THAT(game.game(), IsJson(R"({"rings": 1, "from": "clock"})"));
}

TEST(Connections, CheckFindsAWrongEventTargetKeyValueFunctionOrProperty) {
    const std::pair<const char*, const char*> mistakes[] = {
        {R"("on": [{"event": "enterd", "set": {"visible": false}}])", "Did you mean \"entered\"?"},
        {R"("on": [{"event": "used", "target": "lump", "set": {"visible": false}}])", "\"lump\" is not an object"},
        {R"("on": {"event": "used", "target": "lamp", "set": {"light.colour": [1, 0, 0]}})", "Did you mean \"color\"?"},
        {R"("on": [{"event": "used", "target": "lamp", "set": {"light.intensity": "high"}}])", "a number"},
        {R"("on": [{"event": "used", "target": "lamp", "set": {"portal.enabled": true}}])", "a new \"portal\""},
        {R"("on": [{"event": "used", "target": "lamp", "send": "opn"}])", "Did you mean \"open\"?"},
        {R"("script": {"stock": "lift", "properties": {"sped": 2}})", "Did you mean \"speed\"?"},
        {R"("on": [{"event": "used", "target": "lamp", "send": "open", "set": {"light.color.x": 0}}])", ""},
    };
    for (const auto& [keys, expected] : mistakes) {
        const Scripted scripted;
        const auto path = scripted.write_level(
            std::string(R"({"id": "lamp", "light": {}, "script": {"stock": "sliding_door"}}, {"id": "it", )") + keys +
            "}");
        const std::vector<Problem> problems = check_file(path, {.checks = game_checks()});
        ASSERT_EQ(problems.size(), *expected != '\0' ? 1U : 0U) << keys;
        for (const Problem& problem : problems) EXPECT_THAT(to_string(problem), HasSubstr(expected));
    }
}

TEST(Instances, KeepTheirNamesAndWhatTheySpawnToThemselves) {
    Scripted scripted;
    scripted.folder.write("rooms/room.lua", R"(function start(self)
        world.find("door").portal.link = "inner"
        local made = world.spawn{id = "end", position = {1, 0, 0}, portal = "inner"}
        game[self.id] = {made.id, made:place().position.x, made:partner().id, world.find("outer").id}
      end)");
    scripted.write_level(R"({"id": "door", "portal": {}}, {"id": "it", "script": "room.lua"})",
                         "rooms/room.level.json");
    Playthrough game = scripted.start(R"({"id": "outer"}, {"id": "p", "level": "rooms/room.level.json"},
        {"id": "q", "position": [10, 0, 0], "level": "rooms/room.level.json"})");
    must(game.advance(0));
    EXPECT_THAT(game.game(),
                IsJson(R"({"p/it": ["p/end", 1.0, "p/door", "outer"], "q/it": ["q/end", 11.0, "q/door", "outer"]})"));
}

TEST(Scripts, ReloadWhenSavedKeepTheirStateAndOutliveABrokenEdit) {
    Scripted scripted;
    scripted.def = {.player = false, .hot_reload = true};
    const auto version = [](const std::string& name) {
        return "function start(self) self.state.born = '" + name + "' end\n" +
               "function update(self) game.now = self.state.born .. ' " + name + "' end";
    };
    Playthrough game = scripted.try_lua(version("first")).value();
    std::string said;
    const auto runs_until = [&](const std::function<bool()>& done) {
        return eventually([&] {
            must(game.advance(0.01));
            for (const Error& message : game.take_messages()) said += message.code + " ";
            return done();
        });
    };
    scripted.folder.write("it.lua", "function update(");
    ASSERT_TRUE(runs_until([&] { return said == "script-error "; }));
    game.set_game(Data::object());
    ASSERT_TRUE(runs_until([&] { return game.game()["now"] == Data("first first"); }));
    scripted.folder.write("it.lua", version("second"));
    EXPECT_TRUE(runs_until([&] { return game.game()["now"] == Data("first second"); }));
}

TEST(Programs, ProvideFunctionsAndSendMessages) {
    Scripted scripted;
    scripted.folder.write("it.lua", "function twice(self, n) game.sum = host.add(n, n) end");
    Playthrough game = scripted.start(R"({"id": "it", "script": "it.lua"})");
    game.provide("add", [](std::span<const Data> numbers) -> Result<Data> {
        return Data(numbers[0].integer().value() + numbers[1].integer().value());
    });
    must(game.advance(0));
    game.send(game.level().scene().find("it"), "twice", std::array{Data(21)});
    EXPECT_EQ(game.game()["sum"].number(), 42);
}

TEST(Annotations, ThePublishedFileIsCurrentAndTheManualNamesEveryFunction) {
    const std::string annotations = lua_annotations();
    EXPECT_TRUE(contents("docs/foldspace.d.lua") == annotations) << "Run: ./run annotations > docs/foldspace.d.lua";
    const std::string manual = contents("docs/scripts.md") + contents("docs/animation.md") + contents("docs/sound.md");
    std::istringstream lines(annotations);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("function ")) continue;
        const std::string name = line.substr(0, line.find('('));
        EXPECT_THAT(manual.find(name.substr(name.find_last_of(" .:") + 1) + "("), testing::Ne(std::string::npos))
            << name;
    }
    for (const std::string& event : event_names())
        EXPECT_NE(manual.find("`" + event + "("), std::string::npos) << event;
}

} // namespace
} // namespace fold::test
