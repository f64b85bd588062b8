#include "script/actions.hpp"

#include <utility>

namespace fold::script {

void Actions::begin_step() {
    turn = dvec2(0);
    released = std::exchange(pressed, {});
    std::erase_if(released, [&](const std::string& action) { return held.contains(action); });
}

void Actions::take(const InputEntry& entry) {
    move = entry.move.value_or(move);
    view = entry.view.value_or(view);
    turn += entry.turn;
    pressed.insert(entry.press.begin(), entry.press.end());
    for (const std::string& action : entry.hold)
        if (held.insert(action).second) pressed.insert(action);
    for (const std::string& action : entry.release)
        if (held.erase(action) > 0 && !pressed.contains(action)) released.insert(action);
}

CharacterInput Actions::character_input(bool flying) const {
    return {.move = move,
            .look_degrees = {-turn.x, turn.y},
            .rise = (is_down("jump") ? 1.0 : 0.0) - (is_down("crouch") ? 1.0 : 0.0),
            .run = is_down("run"),
            .jump = is_down("jump"),
            .fly = flying,
            .crouch = is_down("crouch") && !flying};
}

} // namespace fold::script
