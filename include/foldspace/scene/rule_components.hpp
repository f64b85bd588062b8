#pragma once

#include <foldspace/core/data.hpp>
#include <foldspace/scene/column.hpp>

/// The built-in components that make a level a game. A `Playthrough` acts on them.
namespace fold {

/// The behaviours that come with the engine, as Lua scripts.
enum class StockScript {
    none,
    portal_gun,
    carrying,
    button,
    pressure_plate,
    sliding_door,
    lift,
    checkpoint,
    kill_volume,
    level_exit,
};

/// A Lua file whose functions are called for the object.
struct Script {
    std::string path;
    std::string file; ///< Where `path` leads. Empty uses `path` as it is.
    StockScript stock = StockScript::none;
    Data properties;
    /// Lua that a program gives in place of a file. Messages call it `name`. It is not saved.
    struct Source {
        std::string name;
        std::string text;

        bool operator==(const Source&) const = default;
    } source;

    bool operator==(const Script&) const = default;

    static void declare(auto& it) {
        it.component("script", "A Lua file whose functions are called for the object.");
        it.shorthand();
        it.field("path", it->path, "A Lua 5.4 file.").names_file({".lua"}).loaded_into(it->file);
        it.field("stock", it->stock, "One of the engine's own scripts, which runs if there is no path.")
            .one_of({"none", "portal_gun", "carrying", "button", "pressure_plate", "sliding_door", "lift", "checkpoint",
                     "kill_volume", "level_exit"})
            .when("path", {""});
        it.field("properties", it->properties, "Values for this object, in place of the script's defaults.");
    }
};

/// A rule that needs no script.
struct Connection {
    std::string event;
    std::string target;
    Data set;
    std::string send;
    double delay = 0;
    bool once = false;

    bool operator==(const Connection&) const = default;

    static void declare(auto& it) {
        it.field("event", it->event, "What sets it off, such as entered or used.").always_written();
        it.field("target", it->target, "The object to act on. Empty is this one.").names_object();
        it.field("set", it->set, "Values by dotted key, such as portal.enabled.");
        it.field("send", it->send, "A function of the target's script to call.");
        it.field("delay", it->delay, "Seconds to wait first.").range(0);
        it.field("once", it->once, "Whether it acts only the first time.");
    }
};

struct Connections {
    std::vector<Connection> connections;

    bool operator==(const Connections&) const = default;

    static void declare(auto& it) {
        it.component("on", "Rules that need no script: on an event, set keys or call a function.");
        it.shorthand(true);
        it.field("connections", it->connections, "They act in this order.");
    }
};

/// An action that a game adds, or binds anew.
struct ActionDef {
    std::string name;
    std::string label;
    std::vector<std::string> controls;

    bool operator==(const ActionDef&) const = default;

    static void declare(auto& it) {
        it.field("name", it->name, "What scripts and input files call it.").always_written();
        it.field("label", it->label, "What people read in the list of controls.");
        it.field("controls", it->controls, "Keys and buttons, such as F, Mouse left or Pad y.");
    }
};

/// Settings of a whole game. A level that has none takes those of the game's first level.
struct GameSettings {
    std::string title;
    bool gun = true;
    bool carrying = true;
    bool flying = true;
    bool debugging = true;
    std::vector<ActionDef> actions;
    std::string font;
    std::string font_file; ///< Where `font` leads.
    vec3 accent{0.03F, 0.22F, 0.7F};
    std::string shell;
    std::string shell_file; ///< Where `shell` leads.
    int seed = 0;
    std::vector<std::string> include;

    bool operator==(const GameSettings&) const = default;

    static void declare(auto& it) {
        it.component("game", "Settings of the whole game.");
        it.field("title", it->title, "The game's name, for its window and its title screen.");
        it.field("gun", it->gun, "Whether the player has the built-in portal gun.");
        it.field("carrying", it->carrying, "Whether the player can pick up bodies.");
        it.field("flying", it->flying, "Whether the player can fly, and go back to the start.");
        it.field("debugging", it->debugging, "Whether the status line and the debugging views have keys.");
        it.field("actions", it->actions, "Actions that the game adds, or binds anew.");
        it.field("font", it->font, "The font of all text. Empty is the system's.")
            .names_file({".ttf", ".otf"})
            .loaded_into(it->font_file);
        it.field("accent", it->accent, "The colour of focused buttons and of sliders.");
        it.field("shell", it->shell, "A level of widgets that replaces the title screen and the menus.")
            .names_file({".level.json"})
            .loaded_into(it->shell_file)
            .rare();
        it.field("seed", it->seed, "Where the scripts' random numbers start.").rare();
        it.field("include", it->include, "Files, folders and patterns that an export takes besides those it finds.")
            .rare();
    }
};

namespace detail {
using RuleComponents = TypeList<Script, Connections, GameSettings>;
} // namespace detail

} // namespace fold
