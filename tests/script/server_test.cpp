// Rules on a server, over loopback.
#include "support/process.hpp"
#include "support/scripted.hpp"

#include <foldspace/runtime/client.hpp>
#include <foldspace/scene/animation.hpp>
#include <foldspace/scene/simulation_components.hpp>
#include <foldspace/script/server_rules.hpp>

namespace fold::test {
namespace {

struct Visitor {
    Level level;
    Client client;

    Visitor(const std::filesystem::path& path, std::uint16_t port)
        : level(Level::open(path).value()), client(Client::connect(level, {.port = port}).value()) {}

    bool shows_the_outcome() const {
        const Scene& scene = level.scene();
        const ObjectId ball = scene.find("ball");
        return !scene.find("crate") && scene.get<Light>(scene.find("lamp"))->intensity == 7 && ball &&
               scene.visible(ball) && scene.space(ball) == scene.find_space("far");
    }
};

TEST(ServerRules, RunOnceAndClientsSeeWhatTheySpawnRemoveAndSetEvenIfTheyJoinLate) {
    const Scripted scripted;
    scripted.folder.write("button.lua", R"(function used(self, player)
        world.find("lamp").light.intensity = world.find("lamp").light.intensity + 6
        world.find("crate"):remove()
        world.spawn{id = "ball", position = {0, 1, -3}, mesh = {shape = "sphere", size = {0.3, 0.3, 0.3}},
          body = {velocity = {0, 0, -5}}, name = ("long"):rep(1000)}
        world.say(player.id .. " pressed it")
      end)");
    scripted.folder.write("mat.lua", "function entered(self, other) print(other.id .. ' came') end");
    scripted.folder.write("endless.lua", "function start() while true do end end");
    const auto path =
        scripted.write_level(hall_with_a_door + R"({"id": "me", "player": {}}, {"id": "lamp", "light": {}},
        {"id": "crate", "position": [5, 0.5, 0], "mesh": {}}, {"id": "bad", "script": "endless.lua"},
        {"id": "mat", "position": [0, 1, 0], "collider": {"trigger": true}, "script": "mat.lua"},
        {"id": "button", "position": [0, 1.6, -1], "mesh": {"size": [0.3, 0.3, 0.1]}, "script": "button.lua"})");
    Level level = Level::open(path).value();
    Server server = Server::open(level.scene(), {.port = 0}).value();
    run_rules(server, level);

    std::vector<std::unique_ptr<Visitor>> visitors;
    const auto play_until = [&](const std::function<bool()>& done) {
        return eventually([&] {
            for (int tick = 0; tick < 10; ++tick) {
                must(server.advance(Server::tick_seconds));
                for (const auto& visitor : visitors) must(visitor->client.advance(Server::tick_seconds));
            }
            return done();
        });
    };
    Visitor& first = *visitors.emplace_back(std::make_unique<Visitor>(path, server.port()));
    ASSERT_TRUE(play_until([&] { return first.client.number() != 0; }));
    first.client.tell_rules(R"([{"at": 0, "press": "use"}])");
    first.client.tell_rules("not input");
    ASSERT_TRUE(play_until([&] { return first.shows_the_outcome(); }));
    EXPECT_EQ(first.client.take_messages().at(0).message, "player-1 pressed it");
    const Visitor& late = *visitors.emplace_back(std::make_unique<Visitor>(path, server.port()));
    ASSERT_TRUE(play_until([&] { return late.shows_the_outcome(); }));

    std::vector<std::string> log;
    for (const Error& message : server.take_messages())
        if (message.code != "joined" && message.code != "small-buffer")
            log.push_back(message.code == "printed" ? message.message : message.code);
    EXPECT_THAT(log, testing::ElementsAre("script-limit", "player-1 came", "player-2 came"));
}

TEST(ServerRules, ClientsShowTheirClipsAndTweensAndGetTheirSounds) {
    const Scripted scripted;
    std::filesystem::copy_file("examples/showcase/models/fox.glb", scripted.folder.path() / "fox.glb");
    std::filesystem::copy_file("tests/level/data/click.wav", scripted.folder.path() / "click.wav");
    scripted.folder.write("fox.lua", R"(
        function start(self) self:tween({["position.x"] = 3}, 0.2) end
        function tweened(self)
          self:play("run", {fade = 0.2})
          self:play_sound("click.wav", {loop = true, pitch = 2})
        end)");
    const auto path = scripted.write_level(hall_with_a_door + R"({"id": "me", "player": {}},
        {"id": "fox", "position": [0, 0, 5], "model": "fox.glb", "script": "fox.lua"})");
    Level level = Level::open(path).value();
    Server server = Server::open(level.scene(), {.port = 0}).value();
    run_rules(server, level);
    Visitor visitor(path, server.port());
    Scene& shown = visitor.level.scene();
    ASSERT_TRUE(eventually([&] {
        for (int tick = 0; tick < 10; ++tick) {
            must(server.advance(Server::tick_seconds));
            must(visitor.client.advance(Server::tick_seconds));
        }
        return !shown.with<Sound>().empty();
    }));
    EXPECT_TRUE(std::filesystem::equivalent(shown.get<Sound>(shown.with<Sound>()[0])->file,
                                            scripted.folder.path() / "click.wav"));
    const auto paw_in = [](Scene& scene) {
        scene.set_time(7);
        return bone_pose(scene, scene.find("fox"), "Fore4.L").value().place().position;
    };
    EXPECT_EQ(paw_in(shown), paw_in(level.scene()));
    EXPECT_NEAR(paw_in(shown).x, 3, 0.1);
}

} // namespace
} // namespace fold::test
