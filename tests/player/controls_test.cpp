#include "game/controls.hpp"

#include <SDL.h>
#include <gmock/gmock.h>

namespace fold::test {
namespace {

using game::Controls;
using testing::ElementsAre, testing::IsEmpty;

void tap(Controls& controls, SDL_Scancode key) {
    for (const Uint8 state : {SDL_PRESSED, SDL_RELEASED}) {
        SDL_Event event{};
        event.key = {.type = state == SDL_PRESSED ? SDL_KEYDOWN : SDL_KEYUP, .state = state, .keysym = {key}};
        controls.handle(event, true);
    }
}

TEST(Controls, AGamepadMovesLooksJumpsFiresAndGoesThroughMenus) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    ASSERT_EQ(SDL_Init(SDL_INIT_GAMECONTROLLER), 0) << SDL_GetError();
    {
        Controls controls;
        controls.bind(game::bound_actions({}, {}));
        const auto frame = [&] {
            for (SDL_Event event; SDL_PollEvent(&event) != 0;) controls.handle(event, false);
            return controls.take_entries(0.1);
        };
        const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                    SDL_CONTROLLER_BUTTON_MAX, 0);
        SDL_Joystick* pad = SDL_JoystickOpen(index);
        ASSERT_NE(pad, nullptr) << SDL_GetError();
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 2000);
        EXPECT_THAT(frame(), IsEmpty());
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -32767);
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 32767);
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767);
        SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
        const std::vector<InputEntry> entries = frame();
        ASSERT_EQ(entries.size(), 3U);
        EXPECT_THAT((std::array{entries[0].hold.at(0), entries[1].hold.at(0)}),
                    testing::UnorderedElementsAre("fire", "jump"));
        EXPECT_NEAR(entries[2].move.value().y, 1, 0.01);
        EXPECT_NEAR(entries[2].turn.x, -15, 0.1);

        controls.set_focus(Controls::Focus::menu);
        SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 1);
        EXPECT_THAT(frame(), ElementsAre(InputEntry{.release = {"fire", "jump"}}, InputEntry{.move = dvec2(0)}));
        std::size_t steps = 0;
        for (int tenth = 0; tenth < 10; ++tenth) steps += controls.take_commands(0.1).size();
        EXPECT_EQ(steps, 6U) << "one at once, and then it repeats";
        SDL_JoystickDetachVirtual(index);
        frame();
        controls.set_focus(Controls::Focus::game);
        EXPECT_THAT(frame(), IsEmpty());
    }
    SDL_Quit();
}

TEST(Controls, AGameAddsActionsAndAPersonsBindingsComeFirst) {
    const GameSettings settings{.flying = false, .actions = {{"torch", "Torch", {"f"}}, {"jump", "", {"J"}}}};
    Controls controls;
    controls.bind(game::bound_actions(settings, {{"forward", {"I"}}}));
    for (const SDL_Scancode key : {SDL_SCANCODE_F, SDL_SCANCODE_SPACE, SDL_SCANCODE_W}) tap(controls, key);
    EXPECT_THAT(controls.take_entries(0.1),
                ElementsAre(InputEntry{.hold = {"torch"}}, InputEntry{.release = {"torch"}}));
    tap(controls, SDL_SCANCODE_I);
    EXPECT_THAT(controls.take_entries(0.1), ElementsAre(InputEntry{.move = dvec2(0, 1)}));
    for (const game::BoundAction& action : game::bound_actions({}, {}))
        for (const std::string& control : action.controls) EXPECT_TRUE(game::is_a_control(control)) << control;
    EXPECT_FALSE(game::is_a_control("Pad leftx"));
}

} // namespace
} // namespace fold::test
