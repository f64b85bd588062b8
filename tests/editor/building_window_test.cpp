// Building with brushes, and the panes and panels round that, in the real window.
#include "desk.hpp"
#include "panels/asset_browser.hpp"
#include "panels/hierarchy.hpp"
#include "panels/space_chart.hpp"
#include "plans/plan_pane.hpp"
#include "support/doorway.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/level/fields.hpp>
#include <foldspace/navigation/navigation.hpp>

#include <QLineEdit>
#include <QListView>
#include <QPainter>

namespace fold::test {
namespace {

using namespace editor;

struct Builder : Desk {
    /// Waits for a gesture to have made an object.
    void draw(const dvec3& from, const dvec3& to, double top, const char* id) {
        drag(at(from), at(to));
        const QPoint high = at(dvec3(to.x, top, to.z));
        point_at(high);
        click(high);
        until("the brush was drawn", [&] { return scene().find(id) && window->document().is_editing(); });
    }
    void press_at(const dvec3& point, const QString& keys, const char* id) {
        point_at(at(point));
        key(keys);
        until("the key made something", [&] { return static_cast<bool>(scene().find(id)); });
    }
    QPoint at_asset(const QString& name) {
        AssetBrowser& browser = window->asset_browser();
        const auto row = [&] {
            return browser.list().match(browser.list().index(0), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0);
        };
        until("the asset had a thumbnail", [&] {
            browser.view().scrollTo(row());
            return row().isValid() && browser.list().has_thumbnail(row());
        });
        return ui([&] { return browser.view().viewport()->mapToGlobal(browser.view().visualRect(row()).center()); });
    }
    QPoint in_plan(const char* name, const dvec3& point) {
        at(QString(name));
        return ui([&] {
            auto* pane = static_cast<PlanPane*>(widget(name));
            pane->repaint();
            return pane->mapToGlobal(point_of(pane->plan().pixel_of(point)).toPoint());
        });
    }
    void open_level(const std::string& objects) {
        const auto file = folder.write("yard.level.json", R"({"foldspace": 1, "objects": [
            {"id": "view", "position": [0, 4, 7], "rotation": [-28, 0, 0], "camera": {}},)" +
                                                              objects + "]}");
        act([&] { window->begin(file); });
        until("the level opened", [&] { return scene().find("view") && window->document().is_editing(); });
    }
    Brush brush(std::string_view id) { return *scene().get<Brush>(scene().find(id)); }

    /// Courses of bricks, or with one to a row, of boards.
    void write_texture(const char* name, const QColor& color, int in_a_row) {
        QImage image(128, 128, QImage::Format_RGB32);
        image.fill(color.darker(190));
        QPainter painter(&image);
        const int width = image.width() / in_a_row;
        for (int row = 0; row < 8; ++row)
            for (int x = -(row % 2) * width / 2; x < image.width(); x += width)
                painter.fillRect(x + 1, row * 16 + 1, width - 2, 14,
                                 color.lighter(90 + (row * 7 + (x + 128) % 128 / 8) % 25));
        image.save(qt_path(folder.path() / name));
    }
};

TEST_F(Builder, BuildsATexturedHouseOfTwoStoreysWithoutTypingACoordinate) {
    write_texture("brick.png", {165, 80, 55}, 4);
    write_texture("boards.png", {150, 115, 70}, 1);
    write_pyramid(folder, "pyramid");
    run([&] {
        fill("folder", qt_path(folder.path()));
        show_panel("Assets");
        click(at("shape"));
        xdotool({"key", "End", "Return"});
        draw({-3, 0, -2}, {3, 0, 2}, 2.75, "room");
        draw({-3, 3, -2}, {3, 3, 2}, 5.5, "room-2");
        EXPECT_EQ(ui([&] { return brush("room").size; }), dvec3(6, 2.75, 4));
        key("shift+b shift+b shift+b");
        draw({-3.25, 0, 3.75}, {1.5, 0, 2.3}, 3, "stairs");
        key("shift+b shift+b shift+b shift+b");
        draw({1.55, 0, 3.75}, {3.2, 0, 2.3}, 3, "block");
        picture("40-drawn");

        click(at_row("room-2"));
        key("f");
        const QPoint middle = at({0, 4, 0});
        point_at(middle);
        xdotool({"click", "--repeat", "2", "5"});
        drag(middle, middle + QPoint(0, 60), 2);
        // A block on top, with its upper edges pulled together, is a roof.
        draw({-3.2, 5.75, -2.2}, {3.2, 5.75, 2.2}, 7.25, "block-2");
        key("g");
        drag(at({0, 7.25, 2.25}), at({0, 7.25, 0}));
        picture("41-edge");
        drag(at({0, 7.25, -2.25}), at({0, 7.25, 0}));
        until("the roof had a ridge", [&] { return brush("block-2").points.size() == 6; });

        key("w Escape");
        drag(middle, middle - QPoint(30, 70), 2);
        xdotool({"click", "5"});
        press_at({2.25, 4.2, 2.25}, "shift+o", "doorway");
        press_at({3.25, 1.2, 1}, "shift+o", "doorway-2");
        press_at({-1, 4.5, 2.25}, "shift+w", "window");
        press_at({3.25, 1.2, -1}, "shift+d", "door");

        drag(at_asset("brick"), at({3.25, 4.5, 0}), 1, "shift");
        until("the upper storey was brick", [&] { return brush("room-2").material == "brick"; });
        drag(at_asset("brick"), at({3.25, 2.55, 0}), 1, "shift");
        drag(at_asset("boards"), at({0, 6.5, 1.1}));
        until("a slope had boards",
              [&] { return brush("room").material == "brick" && brush("block-2").faces.size() == 1; });
        click(at("face.turn"));
        until("the boards were turned", [&] { return brush("block-2").faces.at(0).rotation_degrees == 90; });
        at_asset("pyramid");
        key("F4");
        until_drawn();
        picture("42-house");

        act([&] {
            const CollisionWorld& world = window->document().collision();
            const auto upstairs = Navigation().find_path(scene(), world, {{{-6, 0, 3}}, {{0, 3, 0}}});
            EXPECT_TRUE(upstairs && upstairs->found && upstairs->points.back().place.position.y > 2.9);
            EXPECT_NEAR(world.cast_ray({{{6, 1, 1}}, {-1, 0, 0}}, 20)->place.position.x, -3, 1e-4);
            EXPECT_NEAR(world.cast_ray({{{-1, 4.5, 6}}, {0, 0, -1}}, 20)->place.position.z, -2, 1e-4);
            EXPECT_EQ(world.cast_ray({{{6, 1, -1}}, {-1, 0, 0}}, 20)->place.space, place("door-exit").space);
            EXPECT_THAT(window->document().level().check(), testing::IsEmpty());
        });
    });
}

TEST_F(Builder, PlansShapeAndClipAndAMarqueeSparesWhatIsLockedOrHidden) {
    run([&] {
        open_level(R"({"id": "a", "position": [-2, 1, 0], "brush": {"size": [2, 2, 2]}},
                      {"id": "b", "position": [2, 0.5, 0], "brush": {}}, {"id": "c", "position": [0, 0.5, 1], "mesh": {}})");
        const std::string before = ui([&] { return text(); });
        drag(at({-2.9, 1.9, 1}), at({3.5, 0, 2.5}));
        until("the marquee took two", [&] { return window->document().selection().size() == 2; });
        click(at_row("b"));
        key("l");
        click(at_row("c"));
        key("h");
        drag(at({-3.4, 3, 0}), at({3.5, 0, 2.5}));
        until("the marquee took the one left",
              [&] { return window->document().selection() == std::vector{scene().find("a")}; });
        EXPECT_TRUE(ui([&] { return text() == before && !window->isWindowModified(); }));
        key("alt+h alt+l F4 f");

        drag(in_plan("Front", {-1.5, 2, 0}), in_plan("Front", {-1.5, 1.5, 0}));
        until("its top came down", [&] { return brush("a").size == dvec3(2, 1.5, 2); });
        drag(in_plan("Top", {-2, 0, 0}), in_plan("Top", {-2.5, 0, 0.25}));
        until("it moved", [&] { return place("a").position == dvec3(-2.5, 0.75, 0.25); });
        key("c");
        drag(in_plan("Side", {0, 1.5, 0.25}), in_plan("Side", {0, 0.5, 1.25}));
        key("Delete");
        until("an edge was clipped off",
              [&] { return brush("a").points.size() == 10 && scene().with<Brush>().size() == 2; });
        click(at_row("a"));
        key("g");
        picture("43-plans");
    });
}

TEST_F(Builder, TheInspectorEditsListsAndDataAndAnInstanceIsEditedInPlace) {
    const auto shed = folder.write("shed.level.json", R"({"foldspace": 1, "objects": [
        {"id": "door", "position": [0, 1, 0], "portal": "door"}, {"id": "crate", "position": [0, 0.5, 3], "mesh": {}}]})");
    run([&] {
        open_level(R"({"id": "a", "position": [-3, 0.5, 0], "brush": {}, "data": {}},
            {"id": "shed", "space": {}, "level": "shed.level.json"}, {"id": "way", "position": [0, 1, 0], "portal": "shed/door"})");
        click(at_row("a"));
        at("brush.size.0");
        EXPECT_TRUE(ui([&] { return widget("brush.segments") == nullptr; }));
        click(at("brush.faces.add"));
        fill("brush.faces.0.scale.1", "3");
        click(at("data.add"));
        choose("Number");
        fill("data.name.key", "coins");
        fill("data.coins", "12");
        until("the list and the data were set", [&] {
            return brush("a").faces.at(0).scale == dvec2(1, 3) &&
                   data_of(scene(), scene().find("a"))["coins"].integer() == 12;
        });
        picture("44-lists");
        click(at("brush.faces.0.remove"));
        until("the item was removed", [&] { return brush("a").faces.empty(); });

        key("Escape");
        show_panel("Spaces");
        click(ui([&] {
            const auto* chart = static_cast<SpaceChart*>(widget("spaces"));
            return chart->mapToGlobal(chart->box_of(*scene().find_space("shed")).center().toPoint());
        }));
        until("the camera was in the shed", [&] { return window->document().space() != SpaceId{}; });
        click(at("environment.reverb.set"));
        until("the shed's own environment changed",
              [&] { return scene().get<Space>(scene().find("shed"))->reverb.has_value(); });
        picture("45-spaces");

        click(at_row("shed"));
        key("ctrl+e");
        until("the shed's door led out",
              [&] { return scene().find("door") && editing::partner_of(scene(), scene().find("door")); });
        click(at_row("crate"));
        key("Delete");
        picture("46-in-place");
        key("ctrl+shift+e");
        answer("Save");
        until("the yard was back",
              [&] { return scene().find("shed/door") && !scene().find("shed/crate") && window->isWindowModified(); });
        EXPECT_EQ(Level::open(shed)->scene().size(), 1);
    });
}

} // namespace
} // namespace fold::test
