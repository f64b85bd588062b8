#include "player/controls.hpp"
#include "player/hands.hpp"
#include "player/portal_pair.hpp"
#include "support/doorway.hpp"

#include <SDL.h>

#include <cmath>

namespace fold::test {
namespace {

using namespace player;

void run(World& world, Hands& hands, double seconds, const CharacterInput& input = {}) {
    for (long frame = std::lround(seconds * 60); frame > 0; --frame) {
        hands.carry(world, 1 / 60.0);
        ASSERT_TRUE(world.advance(1 / 60.0, input));
    }
}

TEST(Hands, PickUpThroughADoorCarryBackAndThrowThroughIt) {
    Doorway door({});
    door.add_floors();
    door.add_walls();
    door.add({.transform = {{0, 0, 1}}}, Player{});
    door.box("stand", door.far, {0, 0.7, -1}, {0.3, 1.4, 0.3});
    const ObjectId crate =
        door.add({.parent = door.far, .transform = {{0, 1.6, -1}}}, Primitive{.size = dvec3(0.4)}, Body{});
    World world(door.scene, {.player = true});
    Hands hands;
    run(world, hands, 0.1);
    ASSERT_TRUE(hands.use(world));
    run(world, hands, 1, {.move = {0, -1}});
    run(world, hands, 0.5);
    ASSERT_TRUE(hands.holding());
    EXPECT_THAT(world.physics().body(crate)->centre.position, IsNear(dvec3(0, 1.6, 2.6), 0.1));
    ASSERT_TRUE(door.scene.destroy(door.scene.find("stand")));
    hands.throw_held(world);
    run(world, hands, 0.5);
    EXPECT_EQ(world.physics().body(crate)->crossings, 2U);
    EXPECT_NEAR(door.in_whole(world.physics().body(crate)->centre).z, -1.9, 0.1);
    EXPECT_EQ(hands.use(world).error().code, "nothing-to-hold");
}

TEST(PlacedPortals, SlideToFitRideTheirWallAndCanBeWalkedThrough) {
    Doorway room({.cut = false});
    room.add_floors();
    room.box("north", {}, {-4.8, 2, -3.1}, {10, 4, 0.2});
    const ObjectId east = room.box("east", {}, {5.1, 2, 0}, {0.2, 4, 10});
    ASSERT_TRUE(room.scene.set(east, Motion{.velocity = {0, 0, 0.5}}));
    room.box("post", {}, {-3, 2, 0}, {0.5, 4, 0.5});
    room.add({}, Player{});
    World world(room.scene, {.player = true});
    Hands hands;
    PortalPair pair;
    const auto turn = [&](double degrees) { ASSERT_TRUE(world.advance(0, {.look_degrees = {degrees, 0}})); };
    const auto position = [&](const char* id) { return room.scene.pose(room.scene.find(id)).place().position; };

    ASSERT_TRUE(pair.place(world, PortalPair::blue));
    EXPECT_THAT(position("blue-portal"), IsNear(dvec3(-0.5, 1.11, -3), 1e-6));
    EXPECT_EQ(pair.place(world, PortalPair::orange).error().code, "no-room");
    turn(-90);
    EXPECT_EQ(pair.place(world, PortalPair::blue).error().code, "no-room");
    turn(180);
    ASSERT_TRUE(pair.place(world, PortalPair::orange));
    ASSERT_EQ(room.scene.topology()->openings().size(), 2U);
    turn(-90 - glm::degrees(std::atan(0.5 / 3)));
    run(world, hands, 2, {.move = {0, 1}});
    EXPECT_EQ(world.character()->crossings, 1U);
    EXPECT_THAT(position("orange-portal"), IsNear(dvec3(5, 1.11, 1), 1e-6));
    EXPECT_NEAR(world.character()->centre.position.x, 2.3, 0.2);

    pair.remove(room.scene);
    EXPECT_TRUE(room.scene.topology()->openings().empty());
    EXPECT_EQ(room.scene.size(), 5U);
}

TEST(PlacedPortals, RideWhatARuntimePoseHasBroughtFromAnotherSpace) {
    Doorway door({});
    door.add({.parent = door.far, .transform = {{0, 0, -5}}}, Player{});
    const ObjectId board = door.box("board", {}, dvec3(0), {4, 4, 0.2});
    const auto move_board = [&](double z) {
        return door.scene.set_runtime_pose(board, {{door.far_from_whole * to_matrix({{0, 1.6, z}}), door.far_space}});
    };
    World world(door.scene, {.player = true});
    ASSERT_TRUE(move_board(-8));
    ASSERT_TRUE(PortalPair().place(world, PortalPair::blue));
    ASSERT_TRUE(move_board(-9));
    EXPECT_THAT(door.in_whole(door.scene.pose(door.scene.find("blue-portal")).place()),
                IsNear(dvec3(0, 1.6, -8.9), 1e-6));
}

TEST(Controls, AGamepadMovesLooksJumpsAndFires) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    ASSERT_EQ(SDL_Init(SDL_INIT_GAMECONTROLLER), 0) << SDL_GetError();
    {
        Controls controls;
        const auto pump = [&] {
            for (SDL_Event event; SDL_PollEvent(&event) != 0;) controls.handle(event, false);
        };
        const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                    SDL_CONTROLLER_BUTTON_MAX, 0);
        SDL_Joystick* pad = SDL_JoystickOpen(index);
        ASSERT_NE(pad, nullptr) << SDL_GetError();
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 2000);
        pump();
        EXPECT_EQ(controls.take_input(0.1), CharacterInput{});
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -32767);
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 32767);
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767);
        SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
        pump();
        const CharacterInput input = controls.take_input(0.1);
        EXPECT_NEAR(input.move.y, 1, 0.01);
        EXPECT_NEAR(input.look_degrees.x, 17, 0.1);
        EXPECT_TRUE(input.jump);
        EXPECT_EQ(controls.take_actions(), std::vector{Action::primary});
        SDL_JoystickDetachVirtual(index);
        pump();
        EXPECT_EQ(controls.take_input(0.1), CharacterInput{});
    }
    SDL_Quit();
}

} // namespace
} // namespace fold::test
