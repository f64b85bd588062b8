// Plays two games at their real pace, and compares each one's worst step with its median. Both have 300 bouncing balls
// as their steady work. With a file's name, it also writes a profile.
#include <fmt/core.h>
#include <foldspace/core/profile.hpp>
#include <foldspace/script/playthrough.hpp>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

namespace {
namespace fs = std::filesystem;
using namespace fold;
using Clock = std::chrono::steady_clock;

constexpr int timed_steps = 960;
constexpr int rooms = 8;

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

void write_level(const fs::path& file, const std::string& objects) {
    std::ofstream(file) << R"({"foldspace": 1, "objects": [)" << objects << "]}";
}

std::string box(const dvec3& position, const dvec3& size) {
    return fmt::format(R"({{"position": [{}, {}, {}], "mesh": {{"shape": "box", "size": [{}, {}, {}]}}}},)", position.x,
                       position.y, position.z, size.x, size.y, size.z);
}

std::string ball_pit() {
    std::string objects = R"({"id": "pit", "space": {}},
        {"parent": "pit", "position": [0, -0.5, 0], "mesh": {"shape": "box", "size": [99, 1, 99]}},)";
    for (int ball = 0; ball < 300; ++ball)
        objects += fmt::format(R"({{"parent": "pit", "position": [{}, {}, {}], "body": {{"restitution": 1}},
                                   "mesh": {{"shape": "sphere", "size": [0.4, 0.4, 0.4]}}}},)",
                               ball % 20, 1 + ball * 0.01, ball / 20);
    return objects;
}

/// Eight agents cross 120 m of ground with 400 pillars, none of whose tiles is built yet, toward a player who runs.
fs::path write_chase(const fs::path& folder) {
    std::string objects = ball_pit() + box({0, -0.5, 0}, {120, 1, 120});
    for (int pillar = 0; pillar < 400; ++pillar)
        objects += box(dvec3(glm::ivec3(pillar % 20 * 6 - 57, 1, pillar / 20 * 6 - 57)), {1.5, 2, 1.5});
    objects += R"({"id": "player", "player": {}, "position": [0, 0, 30]},)";
    for (int agent = 0; agent < 8; ++agent)
        objects += fmt::format(R"({{"position": [{}, 0, -54], "agent": {{"target": "player"}}}},)", agent * 12 - 42);
    write_level(folder / "chase.level.json", objects);
    return folder / "chase.level.json";
}

/// The player runs through rooms of 200 objects. Each is a file, which streams in two doors ahead and out behind.
fs::path write_corridor(const fs::path& folder) {
    std::string room = box({0, -0.5, 0}, {10, 1, 8}) +
                       R"({"position": [0, 1.5, 4], "rotation": [0, 180, 0], "portal": {"link": "in", "height": 3}},
                          {"position": [0, 1.5, -4], "portal": {"link": "out", "height": 3}},)";
    for (int prop = 0; prop < 197; ++prop)
        room += box(dvec3(glm::ivec3(prop % 2 * 20 - 10, prop / 40, prop / 2 % 20 - 10)) * 0.35, dvec3(0.3));
    std::string objects = ball_pit() + box({0, -0.5, 0}, {10, 1, 8}) + R"({"id": "player", "player": {}},
        {"position": [0, 1.5, -4], "portal": {"link": "0", "height": 3}},)";
    for (int number = 0; number < rooms; ++number) {
        write_level(folder / fmt::format("room-{}.level.json", number), room);
        objects += fmt::format(R"({{"id": "room-{0}", "space": {{}}, "level": {{"path": "room-{0}.level.json",
                                   "stream_within": 2, "links": {{"in": "{0}", "out": "{1}"}}}}}},)",
                               number, number + 1);
    }
    write_level(folder / "corridor.level.json", objects);
    return folder / "corridor.level.json";
}

/// Workers get the time between steps, as they do in a window.
Playthrough play(const char* name, const fs::path& level) {
    Playthrough game =
        must(Playthrough::open(level, {.player = true, .waits_for_levels = false, .levels = {.streaming = true}}));
    must(game.advance(0));
    game.give({.move = dvec2(0, 1), .hold = {"run"}});
    std::vector<double> times;
    for (int step = 0; step < timed_steps; ++step) {
        const Clock::time_point start = Clock::now();
        must(game.advance(Playthrough::step_seconds));
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        std::this_thread::sleep_until(start + std::chrono::duration<double>(Playthrough::step_seconds));
    }
    const auto worst_at = std::ranges::max_element(times) - times.begin();
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    fmt::print("{:<10} median {:.2f} ms, 99th percentile {:.2f}, worst {:.2f} at step {}, ratio {:.1f}\n", name, median,
               times[times.size() * 99 / 100], times.back(), worst_at, times.back() / median);
    return game;
}

} // namespace

int main(int count, char** arguments) {
    const fs::path folder = fs::temp_directory_path() / fmt::format("foldspace-steps-{}", getpid());
    fs::create_directory(folder);
    const Result<> played = profiled(count > 1 ? arguments[1] : "", [&]() -> Result<> {
        Playthrough chase = play("tiles", write_chase(folder));
        const Scene& field = chase.level().scene();
        const auto has_set_off = [&](ObjectId agent) { return field.pose(agent).place().position.z > -53; };
        fmt::print("           {} of 8 agents have set off\n", std::ranges::count_if(field.with<Agent>(), has_set_off));
        fmt::print("           {} doors were crossed\n",
                   play("streaming", write_corridor(folder)).world().character()->crossings);
        return {};
    });
    fs::remove_all(folder);
    must(played);
}
