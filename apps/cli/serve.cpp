#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/script/server_rules.hpp>

#include <chrono>
#include <csignal>
#include <utility>

namespace fold::cli {
namespace {

using Clock = std::chrono::steady_clock;

struct ServeCall {
    std::string level;
    ServerDef def;
    int port = default_port;
    int max_players = static_cast<int>(ServerDef{}.max_players);
    std::optional<double> seconds;
    bool json = false;
};

/// Holds back the signals that end a program, so that the server can wait for one and then take leave of its clients.
class Interruption {
public:
    Interruption() {
        sigemptyset(&signals_);
        sigaddset(&signals_, SIGINT);
        sigaddset(&signals_, SIGTERM);
        pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    }

    bool comes_within(std::chrono::nanoseconds time) const {
        const timespec timeout{.tv_nsec = std::max<long>(time.count(), 0)};
        return sigtimedwait(&signals_, nullptr, &timeout) > 0;
    }

private:
    sigset_t signals_{};
};

JsonValue as_json(const Scene& scene, const Place& place, std::uint32_t crossings) {
    return json_object({{"space", json(scene.space_name(place.space))},
                        {"position", json(place.position)},
                        {"crossings", json(crossings)}});
}

void print_as_json(Server& server) {
    const Scene& scene = server.world().scene();
    JsonMembers players;
    for (const Participant& player : server.players())
        players.emplace_back(
            std::to_string(player.number),
            as_json(scene, feet_pose(player.character, server.world().player()).place(), player.character.crossings));
    JsonMembers bodies;
    for (const ObjectId object : scene.with<Body>())
        if (const RuntimePose* pose = scene.runtime_pose(object))
            bodies.emplace_back(scene.id(object), as_json(scene, pose->pose.place(), pose->crossings));
    print_json(json_object(
        {{"time", json(scene.time())}, {"players", json_object(players)}, {"bodies", json_object(bodies)}}));
}

Result<> serve(ServeCall call) {
    const Interruption interruption;
    Result<Level> level = load_level(call.level);
    if (!level) return fail(level.error());
    call.def.port = static_cast<std::uint16_t>(call.port);
    call.def.max_players = static_cast<std::size_t>(call.max_players);
    Result<Server> server = Server::open(level->scene(), call.def);
    if (!server) return fail(server.error());
    run_rules(*server, *level);
    fmt::print(stderr, "Serving {} on {}:{}\n", printable(call.level), printable(call.def.address), server->port());
    if (!server->on_loopback() && call.def.token.empty())
        warn("Without --token traffic is not encrypted, and anyone who can reach the port can join.");

    // Waking twice a tick keeps the ticks even, however the two clocks drift.
    const auto pause =
        std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::duration<double>(Server::tick_seconds / 2));
    Clock::time_point last = Clock::now();
    while (server->world().scene().time() < call.seconds.value_or(infinity) &&
           !interruption.comes_within(last + pause - Clock::now())) {
        const Clock::time_point now = Clock::now();
        if (Result<> advanced = server->advance(std::chrono::duration<double>(now - std::exchange(last, now)).count());
            !advanced)
            return advanced;
        for (const Error& message : server->take_messages())
            fmt::print(stderr, "{} [{}]\n", printable(message.message), message.code);
    }
    if (call.json) print_as_json(*server);
    return {};
}

} // namespace

void add_serve(const Command& program) {
    const auto call = std::make_shared<ServeCall>();
    const Command command = program.command("serve", "Run a level for players who join it with play --join");
    command.option("LEVEL", call->level, level_help);
    command.option("--address", call->def.address, "The IPv4 address to listen on. 0.0.0.0 is all of them");
    command.option("--port", call->port, "The UDP port. 0 takes any that is free").range(0, 65535);
    command.option("--token", call->def.token, "What players must give to join. With it, traffic is encrypted");
    command.option("--max-players", call->max_players, "How many may play at once").range(1, 1024);
    command
        .option("--interest", call->def.interest_distance,
                "Metres, by way of openings, within which a player is told of things")
        .range(0.001, 1e9);
    command.option("--seconds", call->seconds, "Stop after this long, instead of when interrupted").range(0, 1e9);
    command.json_flag(call->json);
    command.run([call] { return serve(*call); });
}

} // namespace fold::cli
