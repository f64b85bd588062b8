// Particles and lines in the editor's real window.
#include "desk.hpp"

#include <foldspace/scene/effect_components.hpp>

namespace fold::test {
namespace {

using EditorEffects = Desk;

TEST_F(EditorEffects, EachCanBeAddedAndShowsAtOnce) {
    const auto file = folder.write("yard.level.json", R"({"foldspace": 1, "objects": [
        {"id": "ground", "position": [0, -0.1, 0], "mesh": {"size": [12, 0.2, 12]}},
        {"id": "eye", "position": [0, 2.5, 5], "rotation": [-18, 0, 0], "camera": {}}]})");
    run([&] {
        act([&] { window->begin(file); });
        until("the level opened", [&] { return scene().find("ground") && window->document().is_editing(); });
        until_drawn();
        double x = -3;
        for (const QString item : {"Smoke", "Fire", "Sparks", "Laser", "Line"}) {
            const QImage before = ui([&] { return window->viewport().picture(); });
            click(at({x += 1, 0, 0}), 3);
            choose("Effect");
            choose(item);
            until("it was added", [&] { return static_cast<bool>(scene().find(item.toLower().toStdString())); });
            until("it was drawn", [&] { return window->viewport().picture() != before; });
        }
        EXPECT_EQ(ui([&] { return scene().with<ParticleEmitter>().size(); }), 3U);
        until_drawn();
        picture("effects");
    });
}

} // namespace
} // namespace fold::test
