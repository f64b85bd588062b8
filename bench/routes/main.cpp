// Paths, sound and traffic in a maze of 1,000 rooms, against a maze of 100 that is one corner of it.
#include "support/cpu_time.hpp"
#include "support/rooms.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/audio/audio.hpp>
#include <foldspace/navigation/navigation.hpp>
#include <foldspace/runtime/client.hpp>

#include <fmt/core.h>

namespace fold {
namespace {

using test::cpu_ms;

constexpr double tick = Server::tick_seconds;
constexpr std::array<ivec2, 2> sizes{{{10, 10}, {40, 25}}};
/// The middle of the smaller maze. Both mazes are alike for 24 m around it, and differ beyond.
constexpr const char* home = "4,4";
constexpr double near_range = 24;

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

/// Each room has a radio and a ball that keeps bouncing.
test::Rooms furnished(const ivec2& size, const std::string& sound, double range) {
    test::Rooms rooms = test::maze(size.x, size.y);
    for (const SpaceId space : rooms.scene.spaces()) {
        const ObjectId room = rooms.scene.frame_owner(space.slot);
        if (!room) continue;
        rooms.with(rooms.add("", {1.5, 1, -1}, room), Sound{.path = sound, .range = range});
        rooms.with(rooms.with(rooms.add("", {-2, 2.5, 2}, room), Primitive{Shape::sphere, dvec3(0.3)}),
                   Body{.restitution = 1});
    }
    rooms.with(rooms.add("player", {}, rooms.scene.find(home)), Player{});
    return rooms;
}

void measure_paths() {
    const test::Rooms rooms = test::maze(sizes[1].x, sizes[1].y);
    CollisionWorld world;
    world.update(rooms.scene);
    Navigation navigation;
    const auto corner = [&](const char* name) { return Place{{}, rooms.scene.find_space(name).value()}; };
    const std::array<Place, 4> corners{corner("0,0"), corner("39,24"), corner("39,0"), corner("0,24")};
    std::array<Path, 4> paths;
    const auto find = [&](int index) {
        paths[index] = navigation.find_path(rooms.scene, world, {corners[index], corners[index ^ 1]}).value();
    };
    const double first = cpu_ms([&] {
        for (int index = 0; index < 4; ++index) find(index);
    });
    fmt::print("Paths between opposite corners of 1,000 rooms, after {:.0f} ms to build {} tiles\n", first,
               navigation.tiles_built());
    std::array<std::vector<double>, 4> times;
    for (int round = 0; round < 4 * 21; ++round) times[round % 4].push_back(cpu_ms([&] { find(round % 4); }));
    for (int index = 0; index < 4; ++index) {
        if (!paths[index].found) throw std::runtime_error("the maze has no way across");
        fmt::print("  {:6.2f} ms for {:.0f} m through {} doors\n", median(times[index]), paths[index].length,
                   paths[index].portals.size());
    }
}

void measure_no_path() {
    test::Rooms rooms;
    rooms.floor({600, 600});
    rooms.box({0, 1.5, 0}, {0.2, 3, 604});
    CollisionWorld world;
    world.update(rooms.scene);
    Navigation navigation;
    const double spent = cpu_ms([&] {
        if (navigation.find_path(rooms.scene, world, {{{-5, 0, 0}}, {{5, 0, 0}}}).value().found)
            throw std::runtime_error("the wall has a way past");
    });
    fmt::print("No path past a wall across 600 m of ground: {:.0f} ms, over {} tiles\n", spent,
               navigation.tiles_built());
}

void print_pair(const char* what, const char* unit, const std::array<double, 2>& values) {
    fmt::print("  {:8} {:8.3f} {} in 100 rooms, {:8.3f} in 1,000: {:.2f} times\n", what, values[0], unit, values[1],
               values[1] / values[0]);
}

void measure_sound(const std::string& sound, double range) {
    struct Listener {
        test::Rooms rooms;
        CollisionWorld world;
        Audio audio{Audio::Output::samples};
        std::vector<double> times;
    };
    std::array<Listener, 2> listeners{{{furnished(sizes[0], sound, range)}, {furnished(sizes[1], sound, range)}}};
    std::vector<float> samples(2 * Audio::sample_rate / 60);
    for (int frame = 0; frame < 200; ++frame) {
        for (Listener& listener : listeners) {
            const Scene& scene = listener.rooms.scene;
            listener.world.update(scene);
            const Pose ear{to_matrix({{2 * std::cos(frame * 0.03), 1.6, 2 * std::sin(frame * 0.03)}}),
                           scene.find_space(home).value()};
            listener.times.push_back(cpu_ms([&] {
                listener.audio.update(scene, listener.world, ear, tick);
                listener.audio.render(samples);
            }));
            if (frame > 0 && samples.front() == samples.back() && samples.front() == 0)
                throw std::runtime_error("the maze is silent");
        }
    }
    print_pair("sound", "ms a frame", {median(listeners[0].times), median(listeners[1].times)});
}

double kilobytes_a_second(const ivec2& size, double range) {
    test::Rooms hosted = furnished(size, "", range);
    test::Rooms shown = furnished(size, "", range);
    Server server = Server::open(hosted.scene, {.port = 0, .interest_distance = range}).value();
    Client client = Client::connect(shown.scene, {.port = server.port()}).value();
    const auto run = [&](int ticks) {
        for (int done = 0; done < ticks; ++done) {
            test::must(server.advance(tick));
            test::must(client.advance(tick, {.move = {0, 0.3}, .look_degrees = {2, 0}}));
        }
        if (client.number() == 0) throw std::runtime_error("the client did not join");
        return static_cast<double>(client.traffic().bytes_received + client.traffic().bytes_sent) / 1000;
    };
    const double before = run(20);
    return run(60) - before;
}

} // namespace
} // namespace fold

int main() {
    using namespace fold;
    measure_paths();
    measure_no_path();
    const test::ScratchFolder folder;
    std::vector<float> hum(Audio::sample_rate);
    for (std::size_t index = 0; index < hum.size(); ++index)
        hum[index] = 0.5F * std::sin(0.02F * static_cast<float>(index));
    const std::string sound = folder.path() / "hum.wav";
    test::must(save_wav(sound, hum));
    for (const bool defaults : {false, true}) {
        const double heard = defaults ? Sound{}.range : near_range;
        const double told = defaults ? ServerDef{}.interest_distance : near_range;
        fmt::print("A radio and a ball in each room, heard within {} m and sent within {} m\n", heard, told);
        measure_sound(sound, heard);
        print_pair("traffic", "kB a second", {kilobytes_a_second(sizes[0], told), kilobytes_a_second(sizes[1], told)});
    }
}
