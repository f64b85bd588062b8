#include "desk.hpp"
#include "graph/graph_panel.hpp"
#include "panels/hierarchy.hpp"
#include "support/doorway.hpp"
#include "support/faulty_driver.hpp"
#include "support/wayland_desktop.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/scene/history.hpp>

#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QTreeView>

namespace fold::test {
namespace {

using namespace editor;
using Kind = editing::Handle::Kind;
using testing::HasSubstr;

constexpr const char* yard =
    R"({"foldspace": 1, "materials": {"paving": {"base_color": [0.4, 0.4, 0.4, 1]}}, "objects": [
    {"id": "ground", "position": [0, -0.1, 0], "mesh": {"size": [12, 0.2, 12], "material": "paving"}},
    {"id": "a", "position": [-2, 0.5, 0], "mesh": {}},
    {"id": "b", "name": "<b>R&D</b>", "position": [2, 0.5, 1], "mesh": {}},
    {"id": "shelf", "position": [0, 1, 0], "rotation": [0, 40, 0]},
    {"id": "gate", "position": [0, 1, -2], "portal": {"link": "gate"}},
    {"id": "eye", "position": [0, 4, 7], "rotation": [-28, 0, 0], "camera": {}}]})";

struct Editor : Desk {
    std::filesystem::path open_yard() {
        auto file = folder.write("yard.level.json", yard);
        act([&] { window->begin(file); });
        until("the level opened", [&] { return scene().find("gate") && window->document().is_editing(); });
        return file;
    }
    void add_at(const QPoint& where, const QString& item, const char* id) {
        click(where, 3);
        choose(item);
        until("the object was added", [&] { return static_cast<bool>(scene().find(id)); });
    }
    QString program() const { return QApplication::applicationDirPath() + "/foldspace-editor"; }
    QColor color_at(const QPoint& on_screen) {
        const Viewport& viewport = window->viewport();
        return viewport.picture().pixelColor(viewport.mapFromGlobal(on_screen) * viewport.picture().width() /
                                             viewport.width());
    }
};

TEST_F(Editor, BuildsALevelFromNothingUndoesRedoesSavesReopensAndPlays) {
    const auto model = write_pyramid(folder, "pyramid");
    const auto inner = folder.write("pillar.level.json", R"({"foldspace": 1, "objects": [
        {"id": "shaft", "position": [0, 1, 0], "mesh": {"shape": "cylinder", "size": [0.5, 2, 0.5]}}]})");
    run([&] {
        const std::string empty = ui([&] { return text(); });
        until_drawn();
        picture("01-empty");
        add_at(at({0, 0, 0}), "Room", "room");
        picture("02-room");

        add_at(at({0, 1.3, -4}), "Door to New Room", "door");
        EXPECT_THAT(ui([&] { return place("door").position; }), IsNear(dvec3(0, 1.1, -4), 0.1));
        const SpaceId beyond = ui([&] { return place("door-exit").space; });
        EXPECT_NE(beyond, SpaceId{});
        picture("03-door");

        // The camera goes in through the door and back, and ends before it.
        key("j");
        until("the camera was at the partner", [&] { return window->viewport().camera().pose.space == beyond; });
        key("j");
        until("the camera was back", [&] { return window->viewport().camera().pose.space == SpaceId{}; });
        key("Escape");
        point_at(at({0, 1, -4}));
        xdotool({"click", "--repeat", "3", "5"});

        fill("folder", qt_path(folder.path()));
        drag(at_file(model), at({-1.7, 0, -3}));
        until("the model was placed", [&] { return scene().get<ModelInstance>(scene().find("pyramid")) != nullptr; });
        EXPECT_THAT(ui([&] { return place("pyramid").position; }), IsNear(dvec3(-1.7, 0, -3), 0.1));
        drag(at_file(inner), at({-3.3, 0, -2.2}));
        until("the level was shown", [&] { return static_cast<bool>(scene().find("pillar/shaft")); });
        picture("04-dropped");

        key("Escape");
        click(at({-1.7, 0.3, -2.8}));
        click(at({-3.3, 1.2, -2.2}), 1, "shift");
        key("ctrl+g");
        until("the two were grouped",
              [&] { return scene().find("group") && scene().children(scene().find("group")).size() == 2; });
        const dvec3 before = ui([&] { return place("pillar/shaft").position; });
        const QPoint arrow = at_handle({Kind::arrow, 0});
        drag(arrow, arrow + QPoint(40, 0), 1, "ctrl");
        until("the folder moved onto the grid", [&] {
            return place("pillar/shaft").position.x > before.x &&
                   std::abs(std::remainder(place("group").position.x, 0.25)) < 1e-9;
        });
        picture("05-grouped");

        add_at(at({1.5, 0, -2}), "Box", "box");
        const QPoint far_floor = at({0, 0.85, 2.5}, true);
        drag(at({1.1, 0.85, -1.5}), far_floor);
        until("the box was in the new room", [&] { return place("box").space == beyond; });
        EXPECT_NEAR(ui([&] { return place("box").position.y; }), 0.5, 1e-6);
        picture("06-through");
        key("Escape");
        click(far_floor);
        until("the box was picked through the door",
              [&] { return window->document().current() == scene().find("box"); });
        add_at(at({0, 0, -2.2}), "Player", "player");

        const std::string built = ui([&] { return text(); });
        constexpr int steps = 9;
        for (int step = 0; step < steps; ++step) key("ctrl+z");
        until("nine steps undid it all", [&] { return text() == empty && !window->isWindowModified(); });
        for (int step = 0; step < steps; ++step) key("ctrl+shift+z");
        until("it was all redone", [&] { return text() == built && window->isWindowModified(); });

        key("ctrl+s");
        answer_file(folder.path() / "house");
        until("it was saved", [&] { return !window->isWindowModified(); });
        const std::string saved = ui([&] { return window->document().level().to_text(folder.path()); });
        click(at_row("pyramid"));
        until("the path was shown as saved", [&] {
            const auto* path = static_cast<QLineEdit*>(widget("model.path"));
            return path != nullptr && path->text() == "pyramid.gltf";
        });
        EXPECT_THAT(saved, HasSubstr("\"pyramid.gltf\""));
        key("ctrl+n");
        until("the level was new", [&] { return text() == empty; });
        key("alt+f r");
        choose(qt_path(folder.path() / "house.level.json"));
        until("it was opened again", [&] { return text() == saved && window->document().problems().empty(); });
        until_drawn();
        picture("07-reopened");

        const Place start = ui([&] { return place("player"); });
        key("F5");
        xdotool({"keydown", "w"});
        until("the player walked through the door", [&] {
            const Scene& played = window->viewport().shown_scene();
            return played.space(played.find("player")) != SpaceId{};
        });
        xdotool({"keyup", "w"});
        picture("08-playing");
        key("Escape");
        until("play stopped", [&] { return window->document().is_editing(); });
        EXPECT_TRUE(ui([&] { return text() == saved && place("player") == start && scene().time() == 0; }));
        EXPECT_FALSE(ui([&] { return window->isWindowModified(); }));
    });
}

TEST_F(Editor, PanelsEditTheLevel) {
    run([&] {
        open_yard();
        until("the lone portal was marked", [&] {
            const auto labels = window->viewport().overlay().labels();
            return !labels.empty() && labels[0].text == "gate: alone";
        });
        click(at_row("gate"));
        until("the inspector said why", [&] { return widget("problem") != nullptr; });
        picture("10-problem");
        click(at("fix"));
        until("the fix worked", [&] { return window->document().problems().empty(); });

        click(at_row("a"));
        click(at_row("b"), 1, "ctrl");
        fill("object.position.1", "1,5");
        until("both rose",
              [&] { return place("a").position == dvec3(-2, 1.5, 0) && place("b").position == dvec3(2, 1.5, 1); });
        fill("mesh.size.0", "0");
        until("a bad value was refused", [&] { return static_cast<QLineEdit*>(widget("mesh.size.0"))->text() == "1"; });
        click(at("add-component"));
        choose("Light");
        click(at("light.range.set"));
        until("both had lights",
              [&] { return scene().with<Light>().size() == 2 && scene().get<Light>(scene().find("a"))->range == 10; });
        picture("11-several");
        click(at("light.remove"));
        until("the lights were removed", [&] { return scene().with<Light>().empty(); });

        drag(at_row("a"), at_row("shelf"));
        until("both were reparented", [&] { return scene().children(scene().find("shelf")).size() == 2; });
        EXPECT_THAT(ui([&] { return place("b").position; }), IsNear(dvec3(2, 1.5, 1), 1e-9));
        click(at_row("ground"));
        click(at_row("a"));
        key("F2");
        type("crate");
        key("Return");
        key("ctrl+c ctrl+v ctrl+d Delete");
        until("it was renamed and pasted", [&] { return scene().find("crate-2") && !scene().find("crate-3"); });
        click(at_row("crate-2", HierarchyModel::eye_column));
        until("it was hidden", [&] { return !scene().visible(scene().find("crate-2")); });
        fill("search", "r&d");
        until("the search narrowed the tree", [&] { return window->hierarchy().model().rowCount({}) == 1; });
        EXPECT_EQ(ui([&] { return window->hierarchy().model().index_of(scene().find("b")).data(); }), "<b>R&D</b>");

        const QPoint paving = at({0, 0, 3});
        show_panel("Materials");
        fill("material.base_color.0", "1");
        until("the ground was red", [&] { return color_at(paving).red() > color_at(paving).green() + 30; });
        click(at("material.graph"));
        GraphCanvas& canvas = window->graph_panel().canvas();
        const auto on_screen = [&](const std::function<QPointF()>& point) {
            return ui([&] { return canvas.mapToGlobal(point().toPoint()); });
        };
        click(on_screen([] { return QPointF(20, 60); }), 3);
        choose("Sources");
        choose("Constant");
        fill("node.value", "0, 0, 1");
        drag(on_screen([&] { return canvas.output_point("constant", 0); }),
             on_screen([&] { return canvas.input_point("", "base_color"); }));
        const QPoint smaller = at({0, 0, 3});
        until("the ground was blue", [&] { return color_at(smaller).blue() > color_at(smaller).red() + 60; });
        picture("12-graph");
    });
}

TEST_F(Editor, TheCameraFliesThroughADoorAndTheOverlayShowsTheWayThere) {
    run([&] {
        open_yard();
        add_at(at({0, 0, 2}), "Door to New Room", "door");
        click(at_row("a"));
        click(at_row("lamp"), 1, "ctrl");
        click(at({0, 0, 4}), 2);
        key("n F3");
        until("the walk was shown", [&] {
            const auto& overlay = window->viewport().overlay();
            return !overlay.walkable().empty() && overlay.labels().front().text.endsWith(" m");
        });
        picture("20-navigation");
        key("n");

        act([&] { window->viewport().jump_to({{to_matrix({place("door").position + dvec3(0, 0, 1)})}}); });
        xdotool({"mousedown", "3", "keydown", "w"});
        until("the camera crossed", [&] { return window->viewport().camera().pose.space != SpaceId{}; });
        xdotool({"keyup", "w", "mouseup", "3"});
        key("alt+v s");
        choose("Root space");
        until("the camera jumped back", [&] { return window->viewport().camera().pose.space == SpaceId{}; });

        click(at_row("b"));
        key("e");
        const QPoint ring = at_handle({Kind::ring, 1});
        point_at(ring);
        xdotool({"mousedown", "1", "mousemove_relative", "50", "0"});
        until("it turned", [&] { return scene().transform(scene().find("b")).rotation.y > 0.1; });
        key("Escape");
        xdotool({"mouseup", "1"});
        until("Escape took the drag back", [&] { return scene().transform(scene().find("b")).rotation.y == 0; });
    });
}

TEST_F(Editor, FilesAreWatchedAndUnsavedWorkIsNeverLostUnasked) {
    run([&] {
        open_yard();
        const auto rewrite = [&](const std::string& id) {
            folder.write("yard.level.json", QString(yard).replace("shelf", qt(id)).toStdString());
        };
        rewrite("from-disk");
        until("the file was reloaded", [&] { return scene().find("from-disk") && !window->isWindowModified(); });
        click(at_row("a"));
        key("Delete");
        rewrite("from-disk-again");
        until("the change was told", [] { return QApplication::activeModalWidget() != nullptr; });
        rewrite("from-disk-again-while-asking");
        answer("Keep Mine");
        // It is not asked twice, or the next question would never come.
        const std::string mine = ui([&] { return text(); });
        EXPECT_THAT(mine, testing::Not(HasSubstr("again")));

        key("ctrl+n");
        answer("Cancel");
        key("ctrl+o");
        answer_file(folder.write("broken.level.json", "{\"foldspace\": 1, <h1>"));
        answer("Discard");
        EXPECT_THAT(answer("OK").toStdString(), HasSubstr("broken.level.json"));
        EXPECT_EQ(ui([&] { return text(); }), mine);

        until_drawn();
        faulty_driver::lose_device();
        click(at_row("b"));
        key("f");
        until("the loss was told", [] { return QApplication::activeModalWidget() != nullptr; });
        picture("30-device-lost");
        EXPECT_THAT(answer("Restart Renderer").toStdString(), HasSubstr("still here, and a copy is on disk"));
        until_drawn();
        EXPECT_EQ(ui([&] { return text(); }), mine);

        act([&] { window->findChild<QDockWidget*>("Files")->close(); });
        key("ctrl+q");
        answer("Save");
        until("the window closed", [&] { return !window->isVisible(); });
        EXPECT_EQ(Level::open(folder.path() / "yard.level.json")->to_text(), mine);
        EXPECT_TRUE(ui([] { return MainWindow().findChild<QDockWidget*>("Files")->isHidden(); }));
    });
}

TEST_F(Editor, BounceIsTickedAndUndoneAndThePathTracerShowsTheSameLight) {
    const auto file = folder.write("crypt.level.json", R"({"foldspace": 1, "objects": [
        {"id": "rock", "brush": {"size": [9, 9, 9]}}, {"id": "crypt", "brush": {"size": [8, 8, 8], "subtract": true}},
        {"id": "eye", "camera": {}}]})");
    const auto is_dark = [&] {
        const QImage& shown = window->viewport().picture();
        return window->viewport().is_current() && !shown.isNull() &&
               shown.pixelColor(shown.rect().center()).value() < 10;
    };
    run([&] {
        act([&] { window->begin(file); });
        until("the level opened", [&] { return scene().find("crypt") && window->document().is_editing(); });
        until_drawn();
        EXPECT_FALSE(ui(is_dark));
        click(at("level.bounce"));
        until("the closed room went dark", is_dark);
        EXPECT_THAT(ui([&] { return text(); }), HasSubstr(R"("bounce": true)"));
        key("ctrl+z");
        until("it was undone", [&] { return !scene().bounces() && window->viewport().is_current() && !is_dark(); });
        key("alt+v h");
        choose("Path-Traced");
        until("the paths found no light", is_dark);
    });
}

TEST_F(Editor, ALevelWithAnEmptySoundOpensAndListsIt) {
    folder.write("empty.ogg", "");
    const auto file = folder.write("radio.level.json",
                                   R"({"foldspace": 1, "objects": [{"id": "radio", "sound": {"path": "empty.ogg"}}]})");
    run([&] {
        act([&] { window->begin(file); });
        until("the problem was listed", [&] {
            const auto problems = window->document().problems_of(scene().find("radio"));
            return problems.size() == 1 && problems.front()->code == "bad-sound";
        });
    });
}

TEST_F(Editor, WorkSurvivesAKill) {
    const auto file = folder.write("yard.level.json", yard);
    run([&] {
        act([&] { window->hide(); });
        QProcess other;
        other.start(program(), {qt_path(file)});
        xdotool({"search", "--sync", "--onlyvisible", "--name", "^yard", "windowfocus", "--sync"});
        const auto kept = std::filesystem::path(qgetenv("XDG_DATA_HOME").toStdString()) / "foldspace" / "recovery";
        const auto has_copy = [&] {
            std::error_code none;
            for (const auto& entry : std::filesystem::recursive_directory_iterator(kept, none))
                if (entry.path().filename() == "unsaved.level.json") return true;
            return false;
        };
        xdotool({"sleep", "0.5", "key", "shift+d"});
        until("the other editor kept a copy", has_copy);
        other.kill();
        other.waitForFinished();

        act([&] {
            window->show();
            QTimer::singleShot(0, [&] { window->begin(file); });
        });
        answer("Recover");
        until("the door was back", [&] { return scene().find("door") && window->isWindowModified(); });
        key("ctrl+s");
        until("it was saved, and the copy dropped", [&] { return !window->isWindowModified() && !has_copy(); });
        EXPECT_TRUE(Level::open(file)->scene().find("door"));
    });
}

TEST_F(Editor, AHundredThousandObjectsLoadBehindAProgressBarAndCanBeSearchedAndEdited) {
    std::string level = R"({"foldspace": 1, "objects": [{"id": "first"})";
    for (int index = 0; index < 100'000; ++index) level += R"(, {"id": "o)" + std::to_string(index) + "\"}";
    const auto file = folder.write("many.level.json", level + "]}");
    run([&] {
        EXPECT_TRUE(ui([&] {
            window->begin(file);
            return widget("progress") != nullptr && !scene().find("first");
        }));
        until("it loaded", [&] { return scene().size() == 100'001 && widget("progress") == nullptr; });
        click(at_row("first"));
        key("ctrl+a");
        until("all were selected", [&] { return window->document().selection().size() == 100'001; });
        key("ctrl+g");
        until("all were grouped", [&] { return window->hierarchy().model().rowCount({}) == 1; });
        key("ctrl+z");
        fill("search", "o98765");
        until("the one was found", [&] { return window->hierarchy().model().index(0, 0, {}).data() == "o98765"; });
    });
}

TEST(EditorProgram, OnWaylandTheMouseLooksRoundPastTheScreensEdge) {
    const WaylandDesktop desktop({1000, 600});
    const std::string program = QApplication::applicationDirPath().toStdString() + "/foldspace-editor";
    Process editor = desktop.start({program, desktop.write_compass()});
    const ivec2 middle(450, 250);
    ASSERT_TRUE(desktop.comes_to_show(WaylandDesktop::ahead, editor, middle));
    desktop.x11.xdotool({"mousemove", "300", "250", "mousedown", "3", "sleep", "1"});
    desktop.slide_mouse(-290);
    ASSERT_TRUE(desktop.comes_to_show(WaylandDesktop::beside, editor, middle));

    // Only a pointer that was held still is in the viewport for the second press, and has room for the next two slides.
    desktop.x11.xdotool({"mouseup", "3", "mousedown", "3", "sleep", "1"});
    desktop.slide_mouse(920);
    ASSERT_TRUE(desktop.comes_to_show(WaylandDesktop::behind, editor, middle));

    desktop.x11.xdotool({"mouseup", "3", "key", "F5"});
    ASSERT_TRUE(desktop.comes_to_show(WaylandDesktop::ahead, editor, middle));
    desktop.slide_mouse(-900);
    ASSERT_TRUE(desktop.comes_to_show(WaylandDesktop::behind, editor, middle));
}

TEST(EditorProgram, PresentsFromTheGpuAndTakesInputThroughTheCanvas) {
    const Desktop desktop("1000x600x24");
    const std::string program = QApplication::applicationDirPath().toStdString() + "/foldspace-editor";
    const std::string level = desktop.folder.write("ends.level.json", R"({"foldspace": 1,
        "materials": {"red": {"base_color": [0.7, 0, 0], "unlit": true}, "green": {"base_color": [0, 0.7, 0], "unlit": true}},
        "objects": [{"id": "eye", "position": [0, 50, 0], "camera": {}},
                    {"id": "north", "position": [0, 50, -10], "mesh": {"size": [4, 20, 1], "material": "red"}},
                    {"id": "east", "position": [3, 50, 0], "mesh": {"size": [1, 20, 40], "material": "green"}}]})");
    Process editor = desktop.start({"FOLDSPACE_SWAPCHAIN=1", program, level});
    const auto comes_to_show = [&](const ivec2& at, int channel) {
        return eventually([&] { return !editor.running() || desktop.shows(at, channel); }) && editor.running();
    };
    ASSERT_TRUE(comes_to_show({450, 230}, 0)) << editor.err();
    desktop.xdotool({"mousemove", "350", "250", "mousedown", "3", "mousemove", "400", "250", "mousemove", "450", "250",
                     "mouseup", "3"});
    ASSERT_TRUE(comes_to_show({450, 230}, 1)) << editor.err();
}

TEST(EditorProgram, SavesASharpScreenshotWithNoDisplayAndRefusesBadCalls) {
    const ScratchFolder folder;
    const auto call = [&](const QStringList& arguments) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
        environment.insert("QT_SCALE_FACTOR", "1.25");
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(qt_path(folder.path()));
        process.start(QApplication::applicationDirPath() + "/foldspace-editor", arguments);
        process.waitForFinished(-1);
        return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    };
    folder.write("red.level.json",
                 R"({"foldspace": 1, "materials": {"red": {"base_color": [1, 0, 0, 1], "unlit": true}},
        "objects": [{"id": "eye", "position": [0, 50, 0], "camera": {}},
                    {"id": "ball", "position": [0, 50, -3], "mesh": {"shape": "sphere", "material": "red"}}]})");
    ASSERT_EQ(call({"red.level.json", "--screenshot", "shot.png"}), 0);
    const QImage shot(qt_path(folder.path() / "shot.png"));
    ASSERT_EQ(shot.size(), QSize(1600, 1000));
    EXPECT_GT(shot.pixelColor(737, 430).red(), shot.pixelColor(737, 430).green() + 100);
    EXPECT_EQ(call({"missing.level.json", "--screenshot", "shot.png"}), 1);
    EXPECT_EQ(call({"red.level.json"}), 1);
    EXPECT_EQ(call({"--no-such-flag"}), 2);
}

} // namespace
} // namespace fold::test
