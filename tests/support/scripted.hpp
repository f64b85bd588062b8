#pragma once

#include "must.hpp"
#include "scratch_folder.hpp"

#include <foldspace/script/playthrough.hpp>

#include <gmock/gmock.h>

namespace fold::test {

/// A hall with a floor and a north wall, whose door "a" leads to "b" in the space "far". Walking on along −Z from "a"
/// goes along +X from (10, 0, 5) there. More objects follow its last comma.
inline const std::string hall_with_a_door = R"(
    {"id": "floor", "position": [0, -0.5, 0], "mesh": {"size": [30, 1, 30]}},
    {"id": "wall", "position": [0, 2, -4.1], "mesh": {"size": [30, 4, 0.2]}},
    {"id": "a", "position": [0, 1.2, -4], "portal": {"link": "door", "width": 2, "height": 2.4}},
    {"id": "far", "space": {}},
    {"id": "far-floor", "parent": "far", "position": [10, -0.5, 5], "mesh": {"size": [30, 1, 30]}},
    {"id": "b", "parent": "far", "position": [10, 1.2, 5], "rotation": [0, 90, 0],
     "portal": {"link": "door", "width": 2, "height": 2.4}},)";

/// A game's folder, and a playthrough of the level in it.
class Scripted {
public:
    ScratchFolder folder;
    PlaythroughDef def{.player = false, .stops_at_fault = true};

    std::filesystem::path write_level(const std::string& objects, const std::string& name = "game.level.json") const {
        return folder.write(name, R"({"foldspace": 1, "objects": [)" + objects + "]}");
    }

    Playthrough open() const {
        Result<Playthrough> opened = Playthrough::open(folder.path() / "game.level.json", def);
        if (!opened) throw std::runtime_error(opened.error().message);
        return std::move(*opened);
    }

    /// With an input file's text, it has a player.
    Playthrough start(const std::string& objects, const std::string& input = "") {
        write_level(objects);
        def.player = def.player || !input.empty();
        Playthrough game = open();
        if (!input.empty()) game.replay(parse_input(input).value());
        return game;
    }

    /// Runs one script on the object "it", beside others.
    Result<Playthrough> try_lua(const std::string& lua, double seconds = 0.1, const std::string& others = "") {
        folder.write("it.lua", lua);
        Playthrough game = start(others + R"({"id": "it", "script": "it.lua"})");
        if (const Result<> ran = game.advance(seconds); !ran) return fail(ran.error());
        return game;
    }

    /// The `game` that it leaves.
    Data run_lua(const std::string& lua, double seconds = 0.1, const std::string& others = "") {
        Result<Playthrough> game = try_lua(lua, seconds, others);
        if (!game) throw std::runtime_error(game.error().message);
        return game->game();
    }
};

MATCHER_P(IsJson, text, "") {
    *result_listener << "is " << arg.to_json();
    return arg == Data::parse(text).value();
}

inline Place place_of(Playthrough& game, const std::string& id) {
    return game.level().scene().pose(game.level().scene().find(id)).place();
}

} // namespace fold::test
