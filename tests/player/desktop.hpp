#pragma once

#include "support/scratch_folder.hpp"

#include <foldspace/core/math.hpp>

#include <arpa/inet.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <functional>
#include <sstream>
#include <thread>
#include <utility>

namespace fold::test {

inline std::string contents(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

/// Waits for something that another process does. The limit is generous, since a first frame compiles shaders.
inline bool eventually(const std::function<bool()>& happened) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
    while (!happened()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
    return true;
}

/// A child that ends with this object, or with the test. Its stdout goes to a file.
class Process {
public:
    Process(std::vector<std::string> words, const std::string& display, const std::filesystem::path& output)
        : id_(fork()) {
        if (id_ != 0) return;
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        setenv("DISPLAY", display.c_str(), 1);
        unsetenv("WAYLAND_DISPLAY");
        unsetenv("SDL_VIDEODRIVER");
        std::vector<char*> pointers;
        for (std::string& word : words) pointers.push_back(word.data());
        pointers.push_back(nullptr);
        if (std::freopen(output.c_str(), "w", stdout) != nullptr) execvp(pointers[0], pointers.data());
        _exit(127);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (id_ > 0 && kill(id_, SIGTERM) == 0) wait();
    }

    bool running() const {
        siginfo_t info{};
        return waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0;
    }

    /// The exit status, or −1 if a signal ended it.
    int wait() {
        int status = 0;
        waitpid(std::exchange(id_, -1), &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

private:
    pid_t id_;
};

/// An X server of the test's own, whose screen is a file.
class Desktop {
public:
    static constexpr ivec2 size{480, 320};

    Desktop()
        : server_(
              {"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "480x320x24", "-fbdir", folder.path()},
              "", folder.path() / "display") {
        if (!eventually([&] { return contents(folder.path() / "display").ends_with('\n'); }))
            throw std::runtime_error("Xvfb did not start");
        display = ":" + std::to_string(std::stoi(contents(folder.path() / "display")));
    }

    /// Returns what it printed.
    std::string xdotool(std::vector<std::string> words) const {
        words.insert(words.begin(), "xdotool");
        Process(std::move(words), display, folder.path() / "xdotool").wait();
        const std::string text = contents(folder.path() / "xdotool");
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

    ScratchFolder folder;
    std::string display;

private:
    Process server_;
};

} // namespace fold::test
