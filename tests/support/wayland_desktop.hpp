#pragma once

#include "desktop.hpp"

#include <gtest/gtest.h>

namespace fold::test {

/// A Weston of the test's own, which fills its screen with each window. Weston's headless backend has no mouse, so it
/// runs on an X server, whose pointer it takes as a mouse's motion.
class WaylandDesktop {
public:
    /// The colours of the compass level's walls.
    static constexpr int ahead = 0;
    static constexpr int beside = 1;
    static constexpr int behind = 2;

    explicit WaylandDesktop(const ivec2& size)
        : x11(std::to_string(size.x) + "x" + std::to_string(size.y) + "x24"), size_(size),
          weston_(x11.start({runtime_folder(), "weston", "--backend=x11-backend.so", "--shell=kiosk-shell.so",
                             "--use-pixman", "--no-config", "--idle-time=0", "--socket=wayland",
                             "--width=" + std::to_string(size.x), "--height=" + std::to_string(size.y)})) {
        std::string window;
        const auto ready = [&] {
            window = x11.xdotool({"search", "--onlyvisible", "--class", "weston"});
            return !weston_.running() || (!window.empty() && std::filesystem::exists(x11.folder.path() / "wayland"));
        };
        if (!eventually(ready) || !weston_.running())
            throw std::runtime_error("Weston did not start: " + weston_.err());
        x11.xdotool({"windowmove", window, "0", "0", "windowfocus", window});
    }

    /// Starts a program that can reach Weston, and no X server.
    Process start(std::vector<std::string> words) const {
        const std::string home = x11.folder.path();
        words.insert(words.begin(),
                     {"-u", "DISPLAY", "-u", "SDL_VIDEODRIVER", "-u", "QT_QPA_PLATFORM", runtime_folder(),
                      "WAYLAND_DISPLAY=wayland", "XDG_CONFIG_HOME=" + home, "XDG_DATA_HOME=" + home});
        return {std::move(words), home};
    }

    /// A level whose camera stands in a street. A turn of 12° looks `beside`, and one of 117° `behind`.
    std::string write_compass() const {
        return x11.folder.write("compass.level.json", R"({"foldspace": 1,
          "materials": {"ahead": {"base_color": [0.7, 0, 0], "unlit": true}, "beside": {"base_color": [0, 0.7, 0], "unlit": true},
                        "behind": {"base_color": [0, 0, 0.7], "unlit": true}},
          "objects": [
            {"id": "eye", "position": [0, 1.6, 0], "camera": {}},
            {"id": "floor", "position": [0, -0.5, 0], "mesh": {"size": [4, 1, 20]}},
            {"id": "north", "position": [0, 4, -10], "mesh": {"size": [4, 8, 0.2], "material": "ahead"}},
            {"id": "south", "position": [0, 4, 1.1], "mesh": {"size": [4, 8, 0.2], "material": "behind"}},
            {"id": "east", "position": [2, 4, 0], "mesh": {"size": [0.2, 8, 20], "material": "beside"}},
            {"id": "west", "position": [-2, 4, 0], "mesh": {"size": [0.2, 8, 20], "material": "beside"}}]})");
    }

    /// Moves the mouse to the right, or to the left for a negative number.
    void slide_mouse(int pixels) const {
        constexpr int stride = 30;
        std::vector<std::string> words;
        while (pixels != 0) {
            const int step = std::clamp(pixels, -stride, stride);
            words.insert(words.end(), {"mousemove_relative", "--", std::to_string(step), "0"});
            pixels -= step;
        }
        x11.xdotool(words);
    }

    /// Waits for a wall's colour a little above the middle of a picture, by default of the whole screen.
    testing::AssertionResult comes_to_show(int wall, Process& program, std::optional<ivec2> middle = {}) const {
        const ivec2 at = middle.value_or(size_ / 2) - ivec2(0, 20);
        if (eventually([&] { return !program.running() || x11.shows(at, wall); }) && program.running())
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the program said: " << program.err();
    }

    Desktop x11;

private:
    std::string runtime_folder() const { return "XDG_RUNTIME_DIR=" + x11.folder.path().string(); }

    ivec2 size_;
    Process weston_;
};

} // namespace fold::test
