#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/script/playthrough.hpp>

namespace fold::cli {
namespace {

struct SimulateCall {
    std::string level;
    double seconds = 0;
    std::optional<std::string> input;
    std::optional<std::string> resume;
    std::optional<std::string> save;
    bool events = false;
    bool json = false;
};

std::string place_in(const Data& thing) {
    const std::string space = thing["space"].text().value_or("");
    return readable(thing["position"].vector3().value_or(dvec3(0))) + (space.empty() ? "" : " in " + space);
}

std::string crossings_of(const Data& thing) {
    return counted(static_cast<std::size_t>(thing["crossings"].integer().value_or(0)), "crossing");
}

void print_report(const Scene& scene, const Data& report) {
    for (std::size_t index = 0; index < report["events"].size(); ++index) {
        const Data event = report["events"][index];
        print_line(fmt::format("{:.3f} s: {} {} {}", event["time"].number().value_or(0),
                               event["object"].text().value_or("?"), event["kind"].text().value_or(""),
                               event["other"].text().value_or("?")));
    }
    for (const ObjectId object : scene.with<Body>()) {
        const Data body = report["bodies"][scene.id(object)];
        if (body.is_null()) continue;
        const std::string velocity = readable(body["velocity"].vector3().value_or(dvec3(0)));
        print_line(fmt::format("{} at {}, {}, {}", scene.id(object), place_in(body),
                               body["asleep"] == Data(true) ? "at rest" : "moving at " + velocity, crossings_of(body)));
    }
    if (const Data player = report["player"]; !player.is_null())
        print_line(fmt::format("The player at {}, {}", place_in(player), crossings_of(player)));
    if (report["game"].size() > 0) print_line("game = " + report["game"].to_json());
    const std::size_t count = report["bodies"].size();
    print_line(fmt::format("{} {} at {:g} s", count, count == 1 ? "body" : "bodies", scene.time()));
}

Result<> run_game(Playthrough& game, const SimulateCall& call) {
    if (call.resume)
        if (Result<> resumed = game.resume_file(*call.resume); !resumed) return resumed;
    if (call.input) {
        Result<std::vector<InputEntry>> entries = load_input(*call.input);
        if (!entries) return fail(entries.error());
        game.replay(std::move(*entries));
    }
    if (Result<> ran = game.advance(call.seconds); !ran || !call.save) return ran;
    return game.save_file(*call.save);
}

Result<> simulate(const SimulateCall& call) {
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    if (call.save)
        if (Result<> free = check_output(*level, *call.save); !free) return free;
    const auto reopen = [&call, assets = level->assets()] { return Level::open(call.level, {.assets = assets}); };
    Result<Playthrough> game =
        Playthrough::take(std::move(*level), reopen, {.player = call.input.has_value(), .stops_at_fault = true});
    if (!game) return fail(game.error());

    const Result<> ran = run_game(*game, call);
    for (const Error& message : game->take_messages()) {
        if (!ran && message.message == ran.error().message) continue;
        if (message.code == "printed" || message.code == "said")
            fmt::print(stderr, "{}\n", printable(message.message));
        else
            fmt::print(stderr, "{}: warning: {} [{}]\n", printable(call.level), printable(message.message),
                       message.code);
    }
    if (!ran) return ran;
    const std::string report = final_report(*game, call.events);
    if (call.json)
        print_json({report});
    else
        print_report(game->level().scene(), Data::parse(report).value_or(Data()));
    return {};
}

} // namespace

void add_simulate(const Command& program) {
    const auto call = std::make_shared<SimulateCall>();
    const Command command = program.command("simulate", "Run a level's bodies and rules, and print how they end");
    command.option("LEVEL", call->level, level_help);
    command.option("--seconds", call->seconds, "How long to run, up to 3600").required().range(0, Physics::max_seconds);
    command.option("--input", call->input, "Run the player too, with the input in this file").called("FILE");
    command.option("--resume", call->resume, "Go on from a saved game").called("FILE");
    command.option("--save", call->save, "Save the game at the end").called("FILE");
    command.flag("--events", call->events, "List contacts, triggers and crossings too");
    command.json_flag(call->json);
    command.run([call] { return simulate(*call); });
}

} // namespace fold::cli
