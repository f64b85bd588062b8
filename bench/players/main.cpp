// What a tick costs a server as players are added, over loopback.
#include "support/cpu_time.hpp"
#include "support/crowd.hpp"
#include "support/rooms.hpp"

#include <fmt/core.h>

#include <numbers>
#include <numeric>

namespace fold {
namespace {

constexpr int ticks_to_spread = 90;
constexpr int ticks_measured = 120;
constexpr double tick_ms = 1000 * Server::tick_seconds;

/// The players run out from the start to a ring, and then each walks in a small circle.
network::Input input_of(std::size_t bot, std::size_t count, int tick) {
    const float bearing = 360 * static_cast<float>(bot) / static_cast<float>(count);
    if (tick < ticks_to_spread) return {.forward = INT8_MAX, .look_degrees = {tick == 0 ? bearing : 0, 0}, .run = true};
    return {.forward = INT8_MAX / 8, .look_degrees = {20, 0}};
}

/// The interest distance that takes in about so many neighbours on the ring.
double reach_of(std::size_t neighbours, std::size_t count) {
    if (neighbours + 1 >= count) return ServerDef{}.interest_distance;
    const double radius = Player{}.run_speed * ticks_to_spread * Server::tick_seconds;
    return std::numbers::pi * radius * static_cast<double>(neighbours) / static_cast<double>(count);
}

void measure(std::size_t count, std::size_t neighbours) {
    test::Rooms field;
    field.floor({100, 100});
    field.with(field.add("start", {}), Player{});
    const ServerDef def{.port = 0, .max_players = count, .interest_distance = reach_of(neighbours, count)};
    Server server = Server::open(field.scene, def).value();
    test::Crowd crowd(server, count);

    std::vector<double> times;
    std::uint64_t bytes_before = 0;
    for (int tick = 0; tick < ticks_to_spread + ticks_measured; ++tick) {
        if (tick == ticks_to_spread) bytes_before = crowd.bots.front().host.bytes_received();
        for (std::size_t bot = 0; bot < count; ++bot) crowd.bots[bot].send(input_of(bot, count, tick));
        const double spent = test::cpu_ms([&] { test::must(server.advance(Server::tick_seconds)); });
        if (tick >= ticks_to_spread) times.push_back(spent);
        crowd.receive();
    }

    const auto is_behind = [](const test::Bot& bot) {
        return bot.last_sent - bot.last_taken > network::ticks_per_snapshot;
    };
    const auto bytes = static_cast<double>(crowd.bots.front().host.bytes_received() - bytes_before);
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / ticks_measured;
    std::sort(times.begin(), times.end());
    fmt::print("{:7} {:9} {:8.2f} {:8.2f} {:9.0f}% {:8.0f} {:8}\n", count, neighbours, mean,
               times[times.size() * 9 / 10], 100 * mean / tick_ms, bytes / (ticks_measured * tick_ms),
               std::count_if(crowd.bots.begin(), crowd.bots.end(), is_behind));
    std::fflush(stdout);
}

} // namespace
} // namespace fold

int main() {
    constexpr std::size_t few_neighbours = 16;
    fmt::print("The server's CPU time a tick, and what it sends one player. Every player keeps moving.\n"
               "players each sees  mean ms   p90 ms  of a core     kB/s  unheard\n");
    for (const std::size_t count : {32, 300, 600, 1024}) {
        fold::measure(count, few_neighbours);
        fold::measure(count, count - 1);
    }
}
