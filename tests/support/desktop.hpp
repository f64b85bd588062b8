#pragma once

#include "x_server.hpp"

#include <foldspace/core/math.hpp>

#include <arpa/inet.h>

#include <cstring>

namespace fold::test {

/// An X server of the test's own, whose screen is a file.
class Desktop {
public:
    explicit Desktop(const std::string& size = "480x320x24") : server_(size, folder.path()) {}

    /// Starts a program that can reach this server and no other.
    Process start(std::vector<std::string> words) const {
        // The user's own settings would change the keys.
        words.insert(words.begin(), {"-u", "WAYLAND_DISPLAY", "-u", "SDL_VIDEODRIVER", "DISPLAY=" + server_.display(),
                                     "XDG_CONFIG_HOME=" + folder.path().string()});
        return {std::move(words), folder.path()};
    }

    /// Returns the first line that it printed.
    std::string xdotool(std::vector<std::string> words) const {
        words.insert(words.begin(), "xdotool");
        const std::string text = start(std::move(words)).wait().out;
        return text.substr(0, text.find('\n'));
    }

    /// Red, green and blue, from 0 to 255. The file is in xwd's format.
    glm::ivec3 pixel(const ivec2& at) const {
        const std::string file = contents(folder.path() / "Xvfb_screen0");
        const auto field = [&](std::size_t index) {
            std::uint32_t word = 0;
            std::memcpy(&word, &file.at(index * 4), sizeof word);
            return std::size_t{ntohl(word)};
        };
        const std::size_t first = field(0) + field(19) * 12;
        const std::size_t offset =
            first + static_cast<std::size_t>(at.y) * field(12) + static_cast<std::size_t>(at.x) * 4;
        const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(file.at(offset + index)); };
        return {byte(2), byte(1), byte(0)};
    }

    /// Whether a pixel is plainly red, green or blue: 0, 1 or 2.
    bool shows(const ivec2& at, int channel) const {
        const glm::ivec3 colour = pixel(at);
        return colour[channel] > 120 && colour[(channel + 1) % 3] < 80 && colour[(channel + 2) % 3] < 80;
    }

    ScratchFolder folder;

private:
    XServer server_;
};

} // namespace fold::test
