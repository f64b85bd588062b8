#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace fold::script {

/// The functions that the engine calls, which are also what sets a connection off.
enum class Event {
    start,
    update,
    entered,
    left,
    touched,
    crossed,
    used,
    seen,
    unseen,
    broke,
    crushed,
    clicked,
    adjusted,
    action_pressed,
    action_released,
    finished,
    tweened,
};

struct EventInfo {
    const char* name;
    const char* parameters; ///< After `self`, as a `Binding` has them.
    const char* help;
};

/// In the order of `Event`.
inline constexpr std::array<EventInfo, 17> event_infos{{
    {"start", "", "Once, when the object enters the world. Not again when a save is resumed."},
    {"update", "dt: number", "Every step."},
    {"entered", "other: Object", "On a trigger, when a body, an agent or a player comes in."},
    {"left", "other: Object", "On a trigger, when one goes out or is removed."},
    {"touched", "other: Object; speed: number; impulse: number; at: Place", "On both objects, when a contact begins."},
    {"crossed", "other: Object", "On the entry portal with what crossed, and on that with the portal."},
    {"used", "player: Object", "When a player within 3 m looks at it and presses use."},
    {"seen", "", "When a player begins to see it."},
    {"unseen", "", "When no player sees it any more."},
    {"broke", "", "When its joint breaks."},
    {"crushed", "other: Object", "On both objects, when one presses a body or a player against something."},
    {"clicked", "", "When its widget, a button, is chosen."},
    {"adjusted", "value: number", "When its toggle, slider or list is set by a person."},
    {"action_pressed", "action: string; player: Object", "When a player's action goes down."},
    {"action_released", "action: string; player: Object", "When it comes up."},
    {"finished", "clip: string", "When an animation that does not loop ends."},
    {"tweened", "name: string", "When one of its tweens ends."},
}};

inline const char* name_of(Event event) {
    return event_infos.at(static_cast<std::size_t>(event)).name;
}

inline std::optional<Event> event_named(std::string_view name) {
    for (std::size_t index = 0; index < event_infos.size(); ++index)
        if (name == event_infos.at(index).name) return static_cast<Event>(index);
    return std::nullopt;
}

} // namespace fold::script
