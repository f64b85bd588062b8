// The real server and two clients, each a process that keeps its own time. Any of them may stall, so every step waits
// for a state of the world and none for a time.
#include "bad_link.hpp"
#include "three_floors.hpp"

#include <foldspace/runtime/client.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace fold::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Serve = ThreeFloors;

/// About half a second of the server's snapshots.
constexpr std::uint64_t bytes_between_reports = 2000;

/// Null until the server has told of the object.
Json as_json(const Scene& scene, ObjectId object) {
    const RuntimePose* shown = scene.runtime_pose(object);
    if (shown == nullptr) return {};
    const dvec3 position = shown->pose.place().position;
    return {{"space", scene.space_name(shown->pose.space)},
            {"position", {position.x, position.y, position.z}},
            {"crossings", shown->crossings}};
}

/// In the form that `serve --json` prints.
Json seen_by(Client& client) {
    const Scene& scene = client.world().scene();
    Json seen{{"bodies", {{"crate", as_json(scene, scene.find("crate"))}}}};
    seen["players"][std::to_string(client.number())] = as_json(scene, client.world().player_object());
    for (const auto& [number, pawn] : client.others()) seen["players"][std::to_string(number)] = as_json(scene, pawn);
    return seen;
}

/// Once the other player has come, walks through both doors and `metres` on. It then stands, and prints a line of what
/// it sees each time that it has heard more from the server.
int walk(const std::string& file, std::uint16_t port, double metres) {
    Level level = Level::open(file).value();
    Client client = Client::connect(level.scene(), {.port = port, .token = "open"}).value();
    std::uint64_t reported_at = 0;
    for (Clock::time_point last = Clock::now();;) {
        std::this_thread::sleep_for(7ms);
        const Clock::time_point now = Clock::now();
        const double seconds = std::chrono::duration<double>(now - std::exchange(last, now)).count();
        const Character& character = *client.world().character();
        const bool started = character.crossings > 0 || !client.others().empty();
        const bool arrived = character.crossings >= 2 && character.centre.position.z > metres;
        if (const Result<> ran = client.advance(seconds, {.move = {0, started && !arrived ? 1 : 0}}); !ran) {
            fmt::print(stderr, "{}\n", ran.error().message);
            return 1;
        }
        if (!arrived || client.traffic().bytes_received < reported_at + bytes_between_reports) continue;
        reported_at = client.traffic().bytes_received;
        fmt::print("{}\n", seen_by(client).dump());
        std::fflush(stdout);
    }
}

/// Whether two reports name the same things, in the same places to within `metres`.
bool agree(const Json& one, const Json& other, double metres) {
    const Json ones = one.flatten();
    const Json others = other.flatten();
    if (ones.size() != others.size()) return false;
    for (const auto& [key, value] : ones.items()) {
        const Json same = others.value(key, Json());
        if (value.is_number() && same.is_number() ? std::abs(value.get<double>() - same.get<double>()) > metres
                                                  : value != same)
            return false;
    }
    return true;
}

/// A client's last report, if nothing has moved in the last few.
std::optional<Json> at_rest(const Process& client) {
    constexpr std::ptrdiff_t few = 4;
    std::vector<std::string> reports;
    std::istringstream lines(client.out());
    for (std::string line; std::getline(lines, line) && !lines.eof();) reports.push_back(line);
    if (std::ssize(reports) < few) return std::nullopt;
    const Json last = Json::parse(reports.back());
    const auto like_last = [&](const std::string& report) { return agree(Json::parse(report), last, 1e-4); };
    return std::all_of(reports.end() - few, reports.end(), like_last) ? std::optional(last) : std::nullopt;
}

TEST_F(Serve, AServerAndTwoClientsConvergeAcrossDoorsDespiteDelayAndLoss) {
    Process server({FOLDSPACE_PROGRAM, "serve", level, "--port", "0", "--token", "open", "--json"}, folder.path());
    ASSERT_TRUE(eventually([&] { return server.err().ends_with('\n'); }));
    const std::string greeting = server.err();
    ASSERT_THAT(greeting, HasSubstr(" on 127.0.0.1:"));
    const auto port = static_cast<std::uint16_t>(std::stoi(greeting.substr(greeting.rfind(':') + 1)));

    std::array<BadLink, 2> links{{{port, 1}, {port, 2}}};
    std::array<Process, 2> clients{Process([&] { return walk(level, links[0].port, 0.9); }),
                                   Process([&] { return walk(level, links[1].port, 2.7); })};
    std::array<std::optional<Json>, 2> seen;
    const auto settled_or_ended = [&] {
        for (BadLink& link : links) link.pump();
        seen = {at_rest(clients[0]), at_rest(clients[1])};
        const bool settled = seen[0] && seen[1] && agree(*seen[0], *seen[1], 1e-3);
        return (settled && std::min(links[0].lost, links[1].lost) > 5) || !clients[0].running() ||
               !clients[1].running();
    };
    ASSERT_TRUE(eventually(settled_or_ended, 2ms)) << clients[0].out() << clients[1].out();
    for (Process& client : clients) ASSERT_TRUE(client.running()) << client.err();

    const Ran served = server.terminate();
    ASSERT_EQ(served.status, 0) << served.err;
    Json truth = Json::parse(served.out);
    truth.erase("time");
    EXPECT_EQ(truth.at("players").at("1").at("space"), "last");
    EXPECT_EQ(truth.at("players").at("2").at("space"), "last");
    EXPECT_EQ(truth.at("bodies").at("crate").at("space"), "middle");
    for (const std::optional<Json>& report : seen) EXPECT_TRUE(agree(*report, truth, 1e-3)) << *report << truth;
}

} // namespace
} // namespace fold::test
