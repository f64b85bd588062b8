#include "network/host.hpp"
#include "network/interest.hpp"
#include "runtime/shared_scene.hpp"
#include "support/crowd.hpp"
#include "support/rooms.hpp"

#include <foldspace/runtime/client.hpp>

#include <gmock/gmock.h>

#include <fstream>
#include <list>

// A server and its clients in one process, as fast as they will go. Loopback delivers a datagram as it is sent, so
// ticks alone decide what happens.
namespace fold {
namespace {

using network::Host;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::Key;

constexpr double tick = Server::tick_seconds;
const CharacterInput forward{.move = {0, 1}};

/// Two rooms and a sealed one, each with a crate at the same coordinates.
test::Rooms level() {
    test::Rooms rooms = test::two_rooms();
    rooms.with(rooms.add("player", {0, 0, 0}), Player{});
    rooms.room({6, 8}, rooms.space("sealed"));
    for (const std::string space : {"", "far", "sealed"})
        rooms.with(rooms.with(rooms.add(space + " crate", {2, 0.25, 2}, rooms.scene.find(space)),
                              Primitive{.size = dvec3(0.5)}),
                   Body{});
    return rooms;
}

struct Seat {
    test::Rooms rooms;
    std::optional<Client> client;
    CharacterInput input;
    std::optional<Error> failure;

    const Character& character() { return *client->world().character(); }
    bool shows(const std::string& id) const { return rooms.scene.in_world(rooms.scene.find(id)); }
};

class Session : public testing::Test {
protected:
    void serve(ServerDef def = {}) {
        def.port = 0;
        hosted = make();
        server = Server::open(hosted.scene, def).value();
    }

    Seat& join(const std::string& token = "") {
        Seat& seat = seats.emplace_back();
        seat.rooms = make();
        seat.client = Client::connect(seat.rooms.scene, {.port = server->port(), .token = token}).value();
        run(0.4);
        return seat;
    }

    void run(
        double seconds, const std::function<void()>& each_tick = [] {}) {
        for (double done = tick / 2; done < seconds; done += tick) {
            if (server) test::must(server->advance(tick));
            for (Seat& seat : seats)
                if (const Result<> ran = seat.client->advance(tick, seat.input); !ran) seat.failure = ran.error();
            each_tick();
        }
    }

    /// Connects without a `Client`, sends the packets, and returns the code that it is refused with.
    std::string refusal_of(const std::vector<std::string>& packets) {
        Host host = Host::connect("127.0.0.1", server->port()).value();
        std::string code;
        bool closed = false;
        run(2, [&] {
            for (const Host::Event& event : host.poll()) {
                closed = closed || event.kind == Host::Event::Kind::disconnected;
                if (event.kind == Host::Event::Kind::connected)
                    for (const std::string& packet : packets) host.send(event.peer, packet, Host::Delivery::reliable);
                if (const auto message = network::decode(event.bytes);
                    message && std::holds_alternative<network::Refusal>(*message))
                    code = std::get<network::Refusal>(*message).code;
            }
        });
        EXPECT_EQ(closed, !code.empty());
        return code;
    }

    std::function<test::Rooms()> make = level;
    test::Rooms hosted;
    std::optional<Server> server;
    std::list<Seat> seats;
};

TEST_F(Session, AClientPredictsItsWalkThroughADoorExactly) {
    serve();
    Seat& seat = join();
    EXPECT_TRUE(server->on_loopback());
    seat.input = {.move = {0, 1}, .look_degrees = {0.01, 0.1}};
    Eye last = seat.client->world().take_eye();
    run(2.5, [&] {
        const Eye eye = seat.client->world().take_eye();
        EXPECT_FALSE(eye.cut);
        EXPECT_LT(glm::distance(transform_point(eye.crossed.value_or(dmat4(1)), last.pose.place().position),
                                eye.pose.place().position),
                  3.01 * tick);
        last = eye;
    });
    seat.input = {};
    run(1);
    EXPECT_EQ(seat.character().crossings, 1);
    EXPECT_LT(glm::distance(seat.character().centre.position, server->players().at(0).character.centre.position), 1e-6);
    EXPECT_LT(seat.client->corrected_distance(), 1e-9);
}

TEST_F(Session, AClientCannotFlyOrPassAWallThatOnlyTheServerHas) {
    serve();
    Seat& seat = join();
    hosted.box({0, 1, -2}, {6, 2, 0.2});
    seat.input = {.move = {0, 5}, .rise = 1, .fly = true};
    run(2);
    seat.input = {};
    run(1);
    EXPECT_NEAR(seat.character().centre.position.z, -1.6, 0.05);
    EXPECT_NEAR(seat.character().centre.position.y, Player{}.height / 2, 0.01);
}

TEST_F(Session, AnotherPlayerIsSeenToPassThroughTheDoorAndThenToLeave) {
    serve();
    Seat& watcher = join();
    join().input = forward;
    ASSERT_THAT(watcher.client->others(), ElementsAre(Key(2)));
    const ObjectId pawn = watcher.client->others().at(2);
    RuntimePose last = *watcher.rooms.scene.runtime_pose(pawn);
    int straddling = 0;
    run(2.5, [&] {
        const RuntimePose now = *watcher.rooms.scene.runtime_pose(pawn);
        const dmat4 now_from_last = now.crossings == last.crossings ? dmat4(1) : now.last_transition;
        EXPECT_LT(glm::distance(transform_point(now_from_last, last.pose.place().position), now.pose.place().position),
                  3.3 * tick);
        straddling += now.straddles ? 1 : 0;
        last = now;
    });
    EXPECT_EQ(watcher.rooms.scene.space_name(last.pose.space), "far");
    EXPECT_GT(straddling, 8);
    seats.pop_back();
    run(0.5);
    EXPECT_THAT(watcher.client->others(), IsEmpty());
    EXPECT_FALSE(watcher.rooms.scene.contains(pawn));
}

TEST_F(Session, InterestFollowsRoutesNotCoordinates) {
    serve({.interest_distance = 9});
    Seat& seat = join();
    run(6);
    EXPECT_TRUE(seat.shows(" crate"));
    EXPECT_TRUE(seat.shows("far crate"));
    EXPECT_FALSE(seat.shows("sealed crate"));
    seat.input = {.move = {0, -1}};
    run(1.5);
    EXPECT_TRUE(seat.shows(" crate"));
    EXPECT_FALSE(seat.shows("far crate"));
}

TEST_F(Session, AFullServerHearsEveryPlayerAfterAPauseOrSaysWhichLimitToRaise) {
    constexpr std::size_t most = 1024;
    serve({.max_players = most, .interest_distance = 0.001});
    if (const std::vector<Error> warnings = server->take_messages(); !warnings.empty()) {
        EXPECT_THAT(warnings[0].message, HasSubstr("net.core.rmem_max"));
        std::size_t limit = 0;
        std::ifstream("/proc/sys/net/core/rmem_max") >> limit;
        EXPECT_LT(limit, 2 * most * 1024);
        return;
    }
    test::Crowd crowd(*server, most);
    constexpr std::uint32_t inputs = 2;
    for (std::uint32_t input = 0; input < inputs; ++input)
        for (test::Bot& bot : crowd.bots) bot.send({});
    test::must(server->advance((inputs + network::ticks_per_snapshot) * tick));
    crowd.receive();
    EXPECT_THAT(crowd.bots, testing::Each(testing::Field(&test::Bot::last_taken, inputs)));
}

TEST(Interest, InACrowdTheNearAreSentMostOftenAndNobodyIsForgotten) {
    constexpr network::Name count = 1024;
    constexpr network::Name far = count - 1;
    const Vicinity vicinity(Topology(), {}, 60);
    const std::size_t most = network::sightings_a_snapshot(count);
    network::Interest interest;
    std::vector<double> last_sent(count, 0);
    std::vector<int> times_sent(count, 0);
    for (int snapshot = 0; snapshot < 200; ++snapshot) {
        network::Census census{.time = snapshot * network::snapshot_seconds};
        for (network::Name name = 0; name < count; ++name)
            census.add({.name = name, .position = dvec3(census.time)}, {{name == far ? 59 : 1, 0, 0}});
        std::size_t sent = 0;
        for (const network::Message& message : interest.report(census, vicinity, network::no_name, most))
            for (const network::Sighting& sighting : std::get<network::Sightings>(message).sightings) {
                last_sent[sighting.name] = census.time;
                ++times_sent[sighting.name];
                ++sent;
            }
        ASSERT_EQ(sent, most);
        ASSERT_LT(census.time - *std::min_element(last_sent.begin(), last_sent.end()), network::forget_seconds);
    }
    EXPECT_GT(times_sent[0], times_sent[far]);
}

TEST_F(Session, APlayerAtTheSameCoordinatesInASealedSpaceIsNotSent) {
    serve();
    Seat& first = join();
    test::must(hosted.scene.set_parent(hosted.scene.find("player"), hosted.scene.find("sealed")));
    Seat& second = join();
    run(0.5);
    EXPECT_EQ(second.rooms.scene.space_name(second.character().centre.space), "sealed");
    EXPECT_THAT(first.client->others(), IsEmpty());
    EXPECT_THAT(second.client->others(), IsEmpty());
}

TEST_F(Session, BodiesAndAgentsAreTheServers) {
    make = [] {
        test::Rooms rooms = level();
        rooms.with(rooms.add("dog", {0, 0, 0}, rooms.scene.find("far")), Agent{.target = "player", .speed = 4});
        return rooms;
    };
    serve();
    Seat& seat = join();
    test::must(server->world().physics().set_velocity(hosted.scene.find(" crate"), {-3.2, 1.5, -9.6}, {0, 90, 0}));
    run(4);
    EXPECT_EQ(hosted.scene.space_name(hosted.place(" crate").space), "far");
    EXPECT_EQ(hosted.place("dog").space, SpaceId{});
    for (const std::string id : {" crate", "dog"}) {
        EXPECT_EQ(seat.rooms.place(id).space, hosted.place(id).space);
        EXPECT_LT(glm::distance(seat.rooms.place(id).position, hosted.place(id).position), 1e-3) << id;
    }
}

TEST_F(Session, WhatRidesATrainDoesNotTrailIt) {
    make = [] {
        test::Rooms rooms;
        const ObjectId train = rooms.with(rooms.with(rooms.add("train", {}), RigidFrame{}), Motion{{30, 0, 0}});
        rooms.room({6, 8}, train);
        rooms.with(rooms.add("player", {1, 0, 0}, train), Player{});
        return rooms;
    };
    serve();
    Seat& watcher = join();
    join();
    run(1);
    const dvec3 train = watcher.rooms.place("train").position;
    EXPECT_NEAR(watcher.character().centre.position.x - train.x, 1, 0.01);
    EXPECT_NEAR(watcher.rooms.scene.pose(watcher.client->others().at(2)).place().position.x - train.x, 1, 0.01);
    EXPECT_LT(watcher.client->corrected_distance(), 0.01);
}

TEST_F(Session, AWrongTokenLevelOrVersionIsRefusedWithTheReason) {
    serve({.token = "sésame", .max_players = 1});
    EXPECT_EQ(join("sésam").failure.value().code, "wrong-token");
    make = [] {
        test::Rooms rooms = level();
        rooms.move("far crate", {2.01, 0.25, 2});
        return rooms;
    };
    EXPECT_THAT(join("sésame").failure.value().message, HasSubstr("level differs"));
    EXPECT_EQ(refusal_of({encode(network::Hello{.version = 999}) + "more fields"}), "wrong-version");
    make = level;
    EXPECT_EQ(join("sésame").client->number(), 1);
    EXPECT_EQ(join("sésame").failure.value().code, "server-full");
}

TEST_F(Session, ATokenIsNeededAtBothEndsOrAtNeither) {
    serve({.token = "word"});
    EXPECT_EQ(join().failure.value().code, "wrong-token");
    seats.clear();
    serve();
    EXPECT_THAT(join("word").failure.value().message, HasSubstr("cannot encrypt"));
}

TEST_F(Session, WithATokenTheWireShowsNothingAndWhatIsAlteredOrReplayedIsDropped) {
    const std::string token = "a token to look for";
    serve({.token = token});
    Host near = Host::listen("127.0.0.1", 0, 1).value();
    Host far = Host::connect("127.0.0.1", server->port()).value();
    run(0.1, [&] { far.poll(); });
    Seat& seat = seats.emplace_back();
    seat.rooms = make();
    seat.client = Client::connect(seat.rooms.scene, {.port = near.port(), .token = token}).value();

    // After the greetings, each packet is passed on altered, then whole, then again.
    std::vector<std::string> wire;
    const auto relay = [&](Host& from, Host& to) {
        for (const Host::Event& event : from.poll()) {
            if (event.kind != Host::Event::Kind::received) continue;
            wire.push_back(event.bytes);
            std::string altered = event.bytes;
            altered[wire.size() % altered.size()] ^= 4;
            const bool meddles = seat.client->number() != 0;
            if (meddles) to.send(1, altered, Host::Delivery::reliable);
            to.send(1, event.bytes, Host::Delivery::reliable);
            if (meddles) to.send(1, event.bytes, Host::Delivery::reliable);
        }
        to.flush();
    };
    const auto relay_both = [&] {
        relay(near, far);
        relay(far, near);
    };
    run(0.5, relay_both);
    seat.input = forward;
    run(2.5, relay_both);
    EXPECT_FALSE(seat.failure);
    EXPECT_EQ(server->players().at(0).character.crossings, 1);
    EXPECT_LT(seat.client->corrected_distance(), 0.01);
    EXPECT_THAT(wire, testing::Each(testing::Not(HasSubstr(token))));
    const auto is_readable = [](const std::string& packet) { return network::decode(packet).has_value(); };
    EXPECT_EQ(std::ranges::count_if(wire, is_readable), 2) << "Only the two shares.";
}

TEST_F(Session, BadPacketsDropTheirSenderAlone) {
    serve();
    const std::string hello = encode(network::Hello{.level = SharedScene(hosted.scene).fingerprint()});
    const std::string inputs = encode(network::Inputs{1, {{}}});
    Seat& bystander = join();
    EXPECT_EQ(refusal_of({hello, inputs}), "");
    EXPECT_EQ(refusal_of({inputs}), "malformed-packet");
    EXPECT_EQ(refusal_of({hello, hello}), "malformed-packet");
    EXPECT_EQ(refusal_of({hello, inputs.substr(0, 9)}), "malformed-packet");
    EXPECT_EQ(refusal_of({hello, std::string(20'000, '\3')}), "packet-too-large");
    std::vector<std::string> flood(3000, inputs);
    flood.front() = hello;
    EXPECT_EQ(refusal_of(flood), "too-many-packets");
    EXPECT_FALSE(bystander.failure);
    EXPECT_EQ(server->players().size(), 1);
}

TEST_F(Session, AClientLearnsThatTheServerHasGoneAndLeavesItsSceneAsItWas) {
    serve();
    Seat& seat = join();
    join();
    EXPECT_EQ(Server::open(hosted.scene, {.port = server->port()}).error().code, "cannot-listen");
    server.reset();
    run(0.1);
    EXPECT_EQ(seat.failure.value().code, "disconnected");
    seat.client.reset();
    EXPECT_EQ(SharedScene(seat.rooms.scene).fingerprint(), SharedScene(level().scene).fingerprint());
}

TEST_F(Session, AClientGivesUpOnAServerThatNeverAnswers) {
    const Host silent = Host::listen("127.0.0.1", 0, 1).value();
    Seat& seat = seats.emplace_back();
    seat.client = Client::connect(seat.rooms.scene, {.port = silent.port()}).value();
    run(11);
    EXPECT_EQ(seat.failure.value().code, "no-server");
}

} // namespace
} // namespace fold
