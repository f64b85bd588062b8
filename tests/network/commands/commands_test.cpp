#include "bad_link.hpp"
#include "process.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/audio/audio.hpp>
#include <foldspace/runtime/client.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <thread>

namespace fold {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using nlohmann::json;
using test::Process;
using testing::HasSubstr;

/// Three floors in three spaces, joined by two doors that turn the way by a right angle each.
constexpr const char* level_text = R"({"foldspace": 1, "objects": [
    {"id": "floor", "position": [0, -0.5, 0], "mesh": {"shape": "box", "size": [18, 1, 18]}},
    {"id": "player", "player": {}},
    {"id": "ear", "position": [0, 1, 0], "rotation": [0, 90, 0]},
    {"id": "crate", "position": [1, 0.2, 0], "mesh": {"shape": "box", "size": [0.4, 0.4, 0.4]}, "body": {"velocity": [0, 0, -5.4]}},
    {"id": "a", "position": [0, 1.5, -2], "portal": {"link": "one", "width": 4, "height": 3}},
    {"id": "middle", "space": {}},
    {"id": "floor2", "parent": "middle", "position": [0, -0.5, 0], "mesh": {"shape": "box", "size": [18, 1, 18]}},
    {"id": "b", "parent": "middle", "position": [0, 1.5, 0], "rotation": [0, 90, 0], "portal": {"link": "one", "width": 4, "height": 3}},
    {"id": "c", "parent": "middle", "position": [2, 1.5, 0], "rotation": [0, -90, 0], "portal": {"link": "two", "width": 4, "height": 3}},
    {"id": "last", "space": {}},
    {"id": "floor3", "parent": "last", "position": [0, -0.5, 0], "mesh": {"shape": "box", "size": [18, 1, 18]}},
    {"id": "d", "parent": "last", "position": [0, 1.5, 0], "portal": {"link": "two", "width": 4, "height": 3}},
    {"id": "radio", "parent": "last", "position": [0, 1, 3], "sound": {"path": "hum.wav"}}
]})";

class Commands : public testing::Test {
protected:
    Commands() {
        std::vector<float> hum(Audio::sample_rate);
        for (std::size_t index = 0; index < hum.size(); ++index)
            hum[index] = 0.5F * std::sin(0.02F * static_cast<float>(index));
        EXPECT_TRUE(write_wav(folder.path() / "hum.wav", hum));
    }

    static json answer(std::vector<std::string> arguments) {
        Process process(std::move(arguments));
        EXPECT_EQ(process.end(), 0) << process.err;
        return json::parse(process.out);
    }

    test::ScratchFolder folder;
    std::string level = folder.write("three.level.json", level_text);
};

TEST_F(Commands, QueriesFollowBothDoors) {
    const json path = answer({"query", "path", level, "--from", "player", "--to", "radio", "--json"});
    EXPECT_EQ(path["portals"], json({"a", "c"}));
    EXPECT_NEAR(path["length"], 7, 1e-6);
    EXPECT_EQ(path["points"].back()["space"], "last");
    EXPECT_EQ(
        answer({"query", "path", level, "--from", "player", "--to", "radio", "--height", "3.5", "--json"})["found"],
        false);

    const json route = answer({"query", "sound", level, "--from", "radio", "--to", "ear", "--json"})["routes"][0];
    EXPECT_EQ(route["portals"], json({"d", "b"}));
    EXPECT_NEAR(route["distance"], 7, 1e-6);
    EXPECT_NEAR(route["direction"][0], 1, 1e-6);
}

TEST_F(Commands, ARecordingHasTheRadioOnTheSideOfTheDoor) {
    const std::string file = folder.path() / "heard.wav";
    ASSERT_EQ(Process({"record", level, "--listener", "ear", "--seconds", "0.25", "-o", file}).end(), 0);
    constexpr std::size_t header_bytes = 44;
    std::vector<std::int16_t> samples(Audio::sample_rate / 2);
    ASSERT_EQ(std::filesystem::file_size(file), header_bytes + 2 * samples.size());
    std::ifstream(file, std::ios::binary)
        .seekg(header_bytes)
        .read(reinterpret_cast<char*>(samples.data()), 2 * std::ssize(samples));
    std::array<double, 2> sums{};
    for (std::size_t index = 0; index < samples.size(); ++index) sums[index % 2] += std::abs(samples[index]);
    EXPECT_GT(sums[1], 3 * sums[0]);

    std::filesystem::remove(folder.path() / "hum.wav");
    Process missing({"record", level, "-o", file});
    EXPECT_EQ(missing.end(), 1);
    EXPECT_THAT(missing.err, HasSubstr("hum.wav"));
}

TEST_F(Commands, WithNoAudioDeviceThereIsOneWarning) {
    Process process([&] {
        setenv("ALSOFT_DRIVERS", "alsa", 1);
        setenv("ALSA_CONFIG_PATH", "/dev/null", 1);
        Level loaded = Level::open(level).value();
        World world(loaded);
        Audio audio;
        for (int frame = 0; frame < 5; ++frame) audio.update(loaded.scene(), world.collision(), world.eye_pose(), 0.01);
        return 0;
    });
    EXPECT_EQ(process.end(), 0);
    EXPECT_THAT(process.err, HasSubstr("No audio device"));
    EXPECT_EQ(std::count(process.err.begin(), process.err.end(), '\n'), 1) << process.err;
}

json as_json(const Scene& scene, ObjectId object) {
    const RuntimePose& pose = *scene.runtime_pose(object);
    const dvec3 position = pose.pose.place().position;
    return {{"space", scene.space_name(pose.pose.space)},
            {"position", {position.x, position.y, position.z}},
            {"crossings", pose.crossings}};
}

/// Walks through both doors and `further` seconds on, then stands. Twice a second it prints what it sees, as `serve`
/// would.
int walk(const std::string& level, std::uint16_t port, double further) {
    Level loaded = Level::open(level).value();
    const Scene& scene = loaded.scene();
    Client client = Client::connect(loaded.scene(), {.port = port, .token = "open"}).value();
    double since_report = 0;
    for (Clock::time_point last = Clock::now();;) {
        std::this_thread::sleep_for(7ms);
        const Clock::time_point now = Clock::now();
        const double seconds = std::chrono::duration<double>(now - std::exchange(last, now)).count();
        if (client.world().character()->crossings >= 2) further -= seconds;
        const bool walking = further > 0 && (client.world().character()->crossings > 0 || !client.others().empty());
        if (const Result<> ran = client.advance(seconds, {.move = {0, walking ? 1 : 0}}); !ran) {
            fmt::print(stderr, "{}\n", ran.error().message);
            return 1;
        }
        if (further > 0 || (since_report += seconds) < 0.5) continue;
        since_report = 0;
        json seen{{"bodies", {{"crate", as_json(scene, scene.find("crate"))}}},
                  {"corrected", client.corrected_distance()}};
        seen["players"][std::to_string(client.number())] = as_json(scene, client.world().player_object());
        for (const auto& [number, pawn] : client.others())
            seen["players"][std::to_string(number)] = as_json(scene, pawn);
        fmt::print("{}\n", seen.dump());
        std::fflush(stdout);
    }
}

void expect_same(const json& seen, const json& truth) {
    ASSERT_EQ(seen.size(), truth.size());
    for (const auto& [name, thing] : truth.items()) {
        EXPECT_EQ(seen.at(name)["space"], thing["space"]) << name;
        EXPECT_EQ(seen.at(name)["crossings"], thing["crossings"]) << name;
        for (int axis = 0; axis < 3; ++axis)
            EXPECT_NEAR(seen.at(name)["position"][axis], thing["position"][axis], 1e-3) << name;
    }
}

TEST_F(Commands, AServerAndTwoClientsConvergeAcrossDoorsDespiteDelayAndLoss) {
    const Clock::time_point deadline = Clock::now() + 60s;
    Process server({"serve", level, "--port", "0", "--token", "open", "--json"});
    for (; server.err.find('\n') == std::string::npos && Clock::now() < deadline; server.gather())
        std::this_thread::sleep_for(5ms);
    ASSERT_THAT(server.err, HasSubstr(" on 127.0.0.1:"));
    const auto port = static_cast<std::uint16_t>(std::stoi(server.err.substr(server.err.rfind(':') + 1)));

    std::array<test::BadLink, 2> links{{{port, 1}, {port, 2}}};
    std::array<Process, 2> clients{Process([&] { return walk(level, links[0].port, 0.3); }),
                                   Process([&] { return walk(level, links[1].port, 0.9); })};
    const auto settled = [](const Process& client) {
        return std::count(client.out.begin(), client.out.end(), '\n') >= 5;
    };
    while (!std::all_of(clients.begin(), clients.end(), settled)) {
        ASSERT_LT(Clock::now(), deadline) << clients[0].err << clients[1].err;
        std::this_thread::sleep_for(2ms);
        for (test::BadLink& link : links) link.pump();
        for (Process& client : clients) client.gather();
    }

    ASSERT_EQ(server.end(SIGTERM), 0);
    const json truth = json::parse(server.out);
    EXPECT_EQ(truth["players"].at("1")["space"], "last");
    EXPECT_EQ(truth["players"].at("2")["space"], "last");
    EXPECT_EQ(truth["bodies"]["crate"]["space"], "middle");
    for (const Process& client : clients) {
        const json seen = json::parse(client.out.substr(client.out.rfind('\n', client.out.size() - 2)));
        expect_same(seen["players"], truth["players"]);
        expect_same(seen["bodies"], truth["bodies"]);
        RecordProperty("corrected", seen["corrected"].dump());
    }
    EXPECT_GT(std::min(links[0].lost, links[1].lost), 5);
}

} // namespace
} // namespace fold
