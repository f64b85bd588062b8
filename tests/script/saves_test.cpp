// Saves, checkpoints, levels and recordings.
#include "support/random.hpp"
#include "support/scripted.hpp"

#include <foldspace/scene/simulation_components.hpp>

namespace fold::test {
namespace {

/// It spawns, removes, renames and sets things at random, in the level and in an instance.
constexpr const char* director = R"(
    function start(self)
      self.state.balls, self.state.loop = {}, {}
      self.state.loop.again, game.shared = self.state.loop, self.state.balls
      self.state.odd = {1 << 62, math.huge, "\255\0", [2.5] = rotation.degrees(10, 20, 30), [self] = vector(1, 2)}
      self:after(0.2, "act", 1)
    end
    function act(self, round)
      local balls, choice = self.state.balls, math.random(7)
      if choice <= 3 then
        balls[#balls + 1] = world.spawn{position = {math.random() - 0.5, 2, -2}, script = "ball.lua",
          mesh = {shape = choice == 1 and "box" or "sphere", size = {0.3, 0.3, 0.3}}, body = {velocity = {0, 0, -3}}}
      elseif choice == 4 and #balls > 0 then
        game.removed = table.remove(balls, math.random(#balls))
        game.removed:remove()
      elseif choice == 5 then
        world.find("a").portal.enabled = not world.find("a").portal.enabled
      elseif choice == 6 then
        world.material("paint", {roughness = math.random()})
        world.find("shed/lamp").light.intensity = round
      else
        local post = world.find("shed/post")
        if post then post:remove() else world.find("gate"):send("open") end
      end
      assert(game.shared == balls and self.state.loop.again == self.state.loop and self.state.odd[self].y == 2)
      game.odd = {self.state.odd[1] + 1, tostring(self.state.odd[2]), #self.state.odd[3], self.state.odd[2.5]}
      game.lamp, game.post = world.find("shed/lamp").light.intensity, world.find("shed/post") ~= nil
      game.walker, game.gate = world.find("walker"):place(), world.find("gate").position
      game.portal = world.find("blue-portal") and world.find("blue-portal"):place()
      self:after(0.05 + math.random() / 4, "act", round + 1)
    end
    function entered(self, other) game.entered = (game.entered or 0) + 1 end
    function left(self, other) game.left = (game.left or 0) + 1 end
    function seen(self) game.glances = (game.glances or 0) + 1 end)";

const std::string busy_level = hall_with_a_door + R"(
    {"id": "me", "position": [2, 0, 1], "player": {}},
    {"id": "director", "position": [0, 1, -3], "collider": {"trigger": true, "size": [6, 2, 1]}, "script": "director.lua",
     "on": [{"event": "entered", "target": "shed/lamp", "set": {"position.x": 3}, "delay": 0.7, "once": true}]},
    {"id": "gate", "position": [-4, 1, 0], "mesh": {}, "script": {"stock": "sliding_door"}},
    {"id": "goal", "position": [-6, 0, 6]},
    {"id": "walker", "position": [6, 0, 6], "agent": {"target": "goal"}},
    {"id": "shed", "position": [8, 0, 0], "level": "shed.level.json"})";

constexpr const char* busy_input = R"([{"at": 0.3, "turn": [-20, 0], "press": "blue_portal"},
    {"at": 0.5, "turn": [45, 0], "move": [0, 1], "hold": "run"}, {"at": 1.1, "press": "jump"},
    {"at": 2, "release": "run", "turn": [170, 0]}, {"at": 3.3, "move": [0.5, 0], "press": "use"}])";

Playthrough start_busy_game(Scripted& scripted) {
    scripted.folder.write("director.lua", director);
    scripted.folder.write(
        "ball.lua", "function touched(self) self.state.n = (self.state.n or 0) + 1; game[self.id] = self.state.n end");
    scripted.write_level(R"({"id": "lamp", "light": {}}, {"id": "post", "mesh": {}})", "shed.level.json");
    return scripted.start(busy_level, busy_input);
}

TEST(Saves, ResumingAtRandomMomentsGivesTheSameEndAsAnUnbrokenRun) {
    constexpr double length = 5;
    Scripted scripted;
    Playthrough unbroken = start_busy_game(scripted);
    must(unbroken.advance(length));
    const Data end = Data::parse(final_report(unbroken)).value();
    ASSERT_GT(end["bodies"].size(), 3U);
    ASSERT_FALSE(end["game"]["portal"].is_null());
    ASSERT_GT(end["game"]["left"].integer().value_or(0), 2);

    Random random(5);
    for (int round = 0; round < 4; ++round) {
        Playthrough game = start_busy_game(scripted);
        for (double played = 0; played < length;) {
            const double more = std::min(random.between(0, 1.2), length - played);
            must(game.advance(more));
            played += more;
            const std::string saved = game.save().value();
            game = scripted.open();
            must(game.resume(saved));
            game.replay(parse_input(busy_input).value());
            for (const Error& message : game.take_messages()) ADD_FAILURE() << message.message;
        }
        EXPECT_EQ(Data::parse(final_report(game)).value().to_json(), end.to_json());
    }
}

TEST(Saves, ARecordingReplaysToTheBitHoweverTimeIsDivided) {
    Scripted scripted;
    scripted.def.records = true;
    Playthrough live = start_busy_game(scripted);
    Random random(9);
    for (int frame = 0; frame < 150; ++frame) {
        live.give({.move = dvec2(random.between(-1, 1), 1), .turn = {random.between(-3, 3), random.between(-1, 1)}});
        must(live.advance(random.between(0, 0.04)));
    }
    Playthrough replayed = scripted.open();
    replayed.replay(parse_input(input_text(live.recorded())).value());
    must(replayed.advance(live.seconds()));
    EXPECT_EQ(*replayed.world().character(), *live.world().character());
    EXPECT_EQ(replayed.game(), live.game());
}

TEST(Saves, KeepAProgramsOwnEditsWhateverTheirOrder) {
    Scripted scripted;
    const std::string objects =
        R"({"id": "box", "mesh": {}}, {"id": "lid", "parent": "box", "light": {}}, {"id": "key"})";
    Playthrough game = scripted.start(objects);
    Scene& scene = game.level().scene();
    const ObjectId shelf = scene.create({.id = "shelf"}).value();
    must(scene.set_parent(scene.find("lid"), shelf));
    must(scene.destroy(scene.find("box")));
    must(scene.set_id(scene.find("key"), "box"));
    must(scene.remove<Light>(scene.find("lid")));
    must(scene.set(scene.create({.id = "key", .parent = scene.find("lid")}).value(), UserData{"[1]"}));

    Playthrough resumed = scripted.open();
    must(resumed.resume(game.save().value()));
    const auto tree_of = [](Level& level) { return level.copy(level.scene().children()); };
    EXPECT_EQ(tree_of(resumed.level()), tree_of(game.level()));
}

TEST(Saves, AreRefusedWhileAScriptWaitsAndWarnOfWhatTheyCannotHold) {
    Scripted scripted;
    Playthrough game = scripted.try_lua("function start(self)\n self.state.f = print\n wait(1) end").value();
    EXPECT_THAT(game.save().error().message, testing::HasSubstr("it.lua:3 is waiting"));
    must(game.advance(1));
    EXPECT_TRUE(game.save());
    EXPECT_EQ(game.take_messages().at(0).code, "unsaved-value");
}

TEST(Saves, ADamagedOneIsRefusedOrRunsAndOneOfAWorldAloneOpens) {
    Scripted scripted;
    Playthrough game = start_busy_game(scripted);
    scripted.def.stops_at_fault = false;
    must(game.advance(1));
    const std::string saved = game.save().value();
    Playthrough other = scripted.open();
    Random random(3);
    for (int round = 0; round < 150; ++round) {
        std::string damaged = saved;
        const std::size_t own = damaged.find("\"playthrough\"");
        damaged[own + random.below(damaged.size() - own)] = "0\"-{[x9"[random.below(7)];
        const std::uint64_t worlds = other.worlds_begun();
        const Result<> resumed = other.resume(damaged);
        EXPECT_EQ(other.worlds_begun(), worlds + (resumed ? 1 : 0));
        if (resumed) must(other.advance(0.01));
    }
    must(other.resume(game.world().save()));
    EXPECT_EQ(other.world().character()->centre, game.world().character()->centre);
}

TEST(Levels, PassTheGameOnAndASaveKnowsWhichOneItIsIn) {
    Scripted scripted;
    scripted.folder.write(
        "two/two.lua", "function start() game.coins = game.coins + 1 end function update() game.time = world.time end");
    scripted.write_level(R"({"id": "two", "script": "two.lua"})", "two/two.level.json");
    Playthrough game =
        scripted.try_lua("function start() game.coins = 1; wait(0.5); world.load('two/two.level.json') end", 0.75)
            .value();
    EXPECT_THAT(game.game(), IsJson(R"({"coins": 2, "time": 0.25})"));

    Playthrough resumed = scripted.open();
    must(resumed.resume(game.save().value()));
    must(resumed.advance(0.25));
    EXPECT_THAT(resumed.game(), IsJson(R"({"coins": 2, "time": 0.5})"));
    EXPECT_DOUBLE_EQ(resumed.seconds(), 1);
}

TEST(Levels, AStreamedInstanceWithRulesStaysLoadedAndIsSaved) {
    Scripted scripted;
    scripted.def.levels.streaming = true;
    scripted.folder.write("room.lua",
                          "function update(self) self.state.n = (self.state.n or 0) + 1; game.n = self.state.n end");
    scripted.write_level(R"({"id": "in", "portal": "in"}, {"id": "it", "script": "room.lua"})", "room.level.json");
    Playthrough game = scripted.start(R"({"id": "me", "player": {}}, {"id": "away", "space": {}},
        {"id": "door", "position": [9, 0, 0], "portal": "door"},
        {"id": "room", "space": {}, "level": {"path": "room.level.json", "stream_within": 1, "links": {"in": "door"}}})",
                                      "[]");
    must(game.advance(0.5));
    Character away = *game.world().character();
    away.centre.space = game.level().scene().find_space("away").value();
    game.world().place_character(away, std::nullopt);
    must(game.advance(0.25));
    must(game.resume(game.save().value()));
    must(game.advance(0.25));
    EXPECT_EQ(game.game()["n"].integer(), 120);
}

TEST(Input, AFileWithAMistakeSaysWhere) {
    for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"({"at": 0})", "not a list"},
             {R"([{"at": 0, "pres": "use"}])", "Did you mean \"press\"?"},
             {R"([{"at": 0}, {"move": [0, 1]}])", "[1].at"},
             {R"([{"at": 0, "move": [0, 2]}])", "from -1 to 1"},
             {R"([{"at": 0, "turn": [1]}])", "turn"}})
        EXPECT_THAT(parse_input(text).error().message, testing::HasSubstr(expected));
    EXPECT_EQ(parse_input("\xEF\xBB\xBF[{\"at\": 2}, // late\r\n {\"at\": 1},]").value().front().at, 1);
}

} // namespace
} // namespace fold::test
