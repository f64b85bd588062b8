// Rules in the editor's real window.
#include "desk.hpp"

#include <foldspace/editing/behaviours.hpp>

#include <QLineEdit>

namespace fold::test {
namespace {

using EditorRules = Desk;

TEST_F(EditorRules, WiresAPlateToADoorPlaysItAndStopUndoesEvenAnEndlessScript) {
    folder.write("vandal.lua", R"(function start() world.find("post"):remove(); world.spawn{id = "made"} end)");
    folder.write("endless.lua", "function start() while true do end end");
    const auto file = folder.write("yard.level.json", R"({"foldspace": 1, "objects": [
        {"id": "ground", "position": [0, -0.1, 0], "mesh": {"size": [12, 0.2, 12]}},
        {"id": "post", "position": [-3, 0.5, 0], "mesh": {}, "script": "vandal.lua"},
        {"id": "notice", "position": [-3, 1.5, 0], "sign": {"text": "Keep out", "size": 0.5}, "script": "endless.lua"},
        {"id": "hint", "widget": {"type": "text", "text": "Step on the plate", "anchor": "top"}},
        {"id": "me", "position": [0, 0, 2], "player": {}},
        {"id": "eye", "position": [0, 4, 7], "rotation": [-28, 0, 0], "camera": {}}]})");
    run([&] {
        act([&] { window->begin(file); });
        until("the level opened", [&] { return scene().find("post") && window->document().is_editing(); });
        until_drawn();
        const auto add = [&](const dvec3& where, const QString& item, const char* id) {
            click(at(where), 3);
            choose("Behaviour");
            choose(item);
            until("it was added", [&] { return window->document().current() == scene().find(id) && scene().find(id); });
        };
        add({2, 0, -2}, "Sliding door", "sliding-door");
        fill("properties.speed", "9");
        until("its property was set",
              [&] { return scene().get<Script>(scene().find("sliding-door"))->properties["speed"].number() == 9; });
        add({0, 0, 2.3}, "Pressure plate", "pressure-plate");
        until("the wire was drawn", [&] {
            return std::ranges::any_of(window->viewport().overlay().labels(),
                                       [](const auto& label) { return label.text == "target"; });
        });
        picture("rules-wired");

        const std::string unsaved = ui([&] { return text(); });
        key("F5");
        until("the rules ran", [&] {
            const Scene& played = window->viewport().shown_scene();
            return !played.find("post") && played.find("made") &&
                   played.transform(played.find("sliding-door")).position.y > 3;
        });
        EXPECT_THAT(ui([&] { return message().toStdString(); }), testing::HasSubstr("endless.lua:1"));
        picture("rules-playing");
        key("Escape");
        until("play stopped", [&] { return window->document().is_editing(); });
        EXPECT_EQ(ui([&] { return text(); }), unsaved);
        key("ctrl+z");
        until("undo still worked",
              [&] { return !scene().find("pressure-plate") && editing::influences_in(scene()).empty(); });
    });
}

} // namespace
} // namespace fold::test
