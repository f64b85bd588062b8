#include "network/interpolation.hpp"
#include "network/lobby.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

namespace fold::network {
namespace {

/// One of each kind, as long as it may be.
std::vector<Message> samples() {
    const Sighting sighting{3, 4, {1e7, -2, 0.5}, {1, 2, 3, 4}, {-1, 2, 3}, {0, 1, 0}, 7, 9};
    return {Hello{.level = 0xfedcba9876543210, .share = std::string(max_text_bytes, 'x')},
            Refusal{"code", "reason"},
            Welcome{12},
            Inputs{5, std::vector(max_inputs, Input{-127, 3, {1.5F, -2}, true, false})},
            OwnState{.time = 3, .last_input = 8, .centre = {1, 2, 3}, .pitch = 0.25, .grounded = true, .crossings = 2},
            Sightings{2.5, std::vector(max_sightings, sighting)},
            Departures{1, std::vector<Name>(max_departures, 6)}};
}

TEST(Protocol, EveryMessageComesBackWholeAndNoPartOfItIsAMessage) {
    for (const Message& message : samples()) {
        const std::string bytes = encode(message);
        EXPECT_TRUE(decode(bytes) == message) << message.index();
        EXPECT_FALSE(decode(bytes + '\0'));
        for (std::size_t size = 0; size < bytes.size(); ++size) ASSERT_FALSE(decode(bytes.substr(0, size)));
    }
}

TEST(Protocol, DamagedBytesAreRefusedOrAreExactlyAnotherMessage) {
    test::Random random(1);
    int refused = 0;
    for (const Message& message : samples()) {
        for (int trial = 0; trial < 300; ++trial) {
            std::string bytes = encode(message);
            for (int change = 0; change < 3; ++change)
                bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
            const auto decoded = decode(bytes);
            refused += decoded ? 0 : 1;
            if (decoded && !std::holds_alternative<Hello>(*decoded)) {
                ASSERT_EQ(encode(*decoded), bytes);
            }
        }
    }
    EXPECT_GT(refused, 200);
}

TEST(Protocol, NumbersThatWouldPoisonAWorldAreRefused) {
    EXPECT_FALSE(decode(encode(Inputs{1, {Input{.look_degrees = {std::nanf(""), 0}}}})));
    EXPECT_FALSE(decode(encode(OwnState{.centre = {infinity, 0, 0}})));
    EXPECT_FALSE(decode(encode(OwnState{.scale = 0})));
    EXPECT_FALSE(decode(encode(Sightings{0, {Sighting{.rotation = {0, 0, 0, 0}}}})));
}

TEST(InputQueue, TakesEachInputOnceAndKeepsTheTurnsOfThoseItSkips) {
    InputQueue queue;
    const Input turn{.forward = 127, .look_degrees = {1, 0}};
    for (std::uint32_t first = 1; first < 100; first += 10) queue.add({first, std::vector(20, turn)});
    int steps = 0;
    float turned = 0;
    for (int tick = 0; tick < 200; ++tick) {
        const Input input = queue.take();
        steps += input.forward / 127;
        turned += input.look_degrees.x;
    }
    EXPECT_EQ(turned, 110);
    EXPECT_EQ(steps, 60);
    EXPECT_EQ(queue.last_taken(), 110);
}

TEST(Interpolation, AMoveThroughAnOpeningMatchesTheSameMoveWithNone) {
    test::Random random(2);
    for (int trial = 0; trial < 50; ++trial) {
        const dmat4 entry = to_matrix(random.pose(100));
        const SpaceId far{static_cast<std::uint32_t>(trial % 2)};
        const Topology topology(
            {{.portal = {0}, .space_from_opening = entry, .half_size = {1, 1}, .partner = 1, .resize = true},
             {.portal = {1},
              .space = far,
              .space_from_opening = to_matrix(random.pose(100)),
              .half_size = dvec2(random.between(0.5, 2)),
              .partner = 0}});
        const dmat4& transition = topology[0].exit_from_entry;
        const Transform start{transform_point(entry, random.point(0.5) + dvec3(0, 0, 0.6)), random.rotation()};
        const Transform end{transform_point(entry, random.point(0.5) - dvec3(0, 0, 0.6)), random.rotation()};
        const Moment from{start};
        const Moment to{to_transform(transition * to_matrix(end)), far, {}, 1};
        for (const double share : {0.05, 0.3, 0.6, 0.95}) {
            const Moment whole = interpolate({}, from, {end}, share);
            const Moment folded = interpolate(topology, from, to, share);
            const bool crossed = topology[0].height_of(whole.transform.position) < 0;
            ASSERT_EQ(folded.crossings, crossed ? 1 : 0);
            EXPECT_EQ(folded.space, crossed ? far : SpaceId{});
            const dmat4 difference =
                (crossed ? transition : dmat4(1)) * to_matrix(whole.transform) - to_matrix(folded.transform);
            for (int column = 0; column < 4; ++column) EXPECT_LT(glm::length(difference[column]), 1e-6);
        }
    }
}

TEST(Interpolation, WhatWasMovedByForceJumps) {
    const Moment from;
    for (const Moment& to : {Moment{.transform = {{1, 0, 0}}, .space = {1}}, Moment{.transform = {{5000, 0, 0}}},
                             Moment{.transform = {{30, 0, 0}}, .crossings = 1}}) {
        EXPECT_EQ(interpolate({}, from, to, 0.9).centre(), from.centre());
        EXPECT_EQ(interpolate({}, from, to, 1).centre(), to.centre());
    }
}

} // namespace
} // namespace fold::network
