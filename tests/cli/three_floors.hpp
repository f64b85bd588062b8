#pragma once

#include "commands.hpp"

#include <foldspace/audio/audio.hpp>

#include <cmath>

namespace fold::test {

/// Three floors in three spaces, joined by two doors that turn the way by a right angle each. A crate slides through
/// the first door, and a radio plays beyond the second.
class ThreeFloors : public Commands {
protected:
    ThreeFloors() {
        std::vector<float> hum(Audio::sample_rate);
        for (std::size_t index = 0; index < hum.size(); ++index)
            hum[index] = 0.5F * std::sin(0.02F * static_cast<float>(index));
        EXPECT_TRUE(save_wav(folder.path() / "hum.wav", hum));
        write(R"(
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
            {"id": "radio", "parent": "last", "position": [0, 1, 3], "sound": {"path": "hum.wav"}},
            {"id": "aim", "position": [-1, 1, 0]},
            {"id": "post", "parent": "last", "position": [1, 1, 5.5], "mesh": {"size": [0.4, 2, 1]}})");
    }

    const std::string level = folder.path() / "a.level.json";
};

} // namespace fold::test
