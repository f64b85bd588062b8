// Plays a game by a Lua script that looks at the world, and prints the input that it gave.
// The script has `host.give(entry)`, which takes an entry of an input file, and `host.stop()`.
#include <fmt/core.h>
#include <foldspace/script/playthrough.hpp>

namespace {

using fold::Data;
using fold::Playthrough;
using fold::Result;

constexpr double longest_game_seconds = 3600;

Result<> walk(const char* level, const std::string& script) {
    Result<Playthrough> game = Playthrough::open(level, {.stops_at_fault = true, .records = true});
    if (!game) return fold::fail(game.error());
    bool has_stopped = false;
    game->provide("stop", [&](std::span<const Data>) { return Data(std::exchange(has_stopped, true)); });
    game->provide("give", [&](std::span<const Data> arguments) {
        const std::string text = Data::list({arguments.begin(), arguments.end()}).to_json();
        return fold::parse_input(text).map([&](const std::vector<fold::InputEntry>& entries) {
            for (const fold::InputEntry& entry : entries) game->give(entry);
            return Data();
        });
    });
    fold::Scene& scene = game->level().scene();
    Result<> ran = scene.create({.id = "walker"}).and_then([&](fold::ObjectId walker) {
        return scene.set(walker, fold::Script{.path = script});
    });
    while (ran && !has_stopped && !game->has_ended() && game->seconds() < longest_game_seconds) {
        ran = game->advance(Playthrough::step_seconds);
        for (const fold::Error& message : game->take_messages())
            fmt::print(stderr, "{:7.2f} {}\n", game->seconds(), message.message);
    }
    fmt::print("{}", fold::input_text(game->recorded()));
    return ran;
}

} // namespace

int main(int count, char** arguments) try {
    const Result<> walked = count == 3 ? walk(arguments[1], std::filesystem::absolute(arguments[2]))
                                       : fold::fail("wrong-call", "usage: walker LEVEL SCRIPT > INPUT");
    if (!walked) fmt::print(stderr, "{}\n", walked.error().message);
    return walked ? 0 : 1;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
