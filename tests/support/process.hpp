#pragma once

#include "scratch_folder.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <functional>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

namespace fold::test {

/// Empty if there is no such file.
inline std::string contents(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

/// Waits for something that another process does. The limit only ends a test that has failed, so it allows for a busy
/// machine that is compiling shaders.
inline bool eventually(const std::function<bool()>& happened,
                       std::chrono::milliseconds pause = std::chrono::milliseconds(25)) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
    while (!happened()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(pause);
    }
    return true;
}

struct Ran {
    int status = -1; ///< -1 if a signal ended it.
    std::string out;
    std::string err;
};

/// A child that ends with this object, or with the test. It writes to files, so it never waits for a reader.
class Process {
public:
    /// Runs a function in a copy of this process, which should have no other thread.
    explicit Process(const std::function<int()>& work) {
        if (std::fflush(nullptr) != 0 || (id_ = fork()) < 0) throw std::runtime_error("cannot start a process");
        if (id_ != 0) return;
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        for (const auto& [stream, name] : {std::pair(STDOUT_FILENO, "out"), std::pair(STDERR_FILENO, "err")})
            dup2(open((streams_.path() / name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), stream);
        _exit([&]() noexcept { return work(); }());
    }

    /// Runs a program in a folder. The words are those of `env`, so variables may come before the program.
    Process(std::vector<std::string> words, const std::filesystem::path& folder)
        : Process([&] {
              words.insert(words.begin(), "env");
              std::vector<char*> pointers;
              for (std::string& word : words) pointers.push_back(word.data());
              pointers.push_back(nullptr);
              if (chdir(folder.c_str()) == 0) execvp(pointers[0], pointers.data());
              return 127;
          }) {}

    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { terminate(); }

    bool running() {
        reap(WNOHANG);
        return id_ != 0;
    }

    /// What it has written so far.
    std::string out() const { return contents(streams_.path() / "out"); }
    std::string err() const { return contents(streams_.path() / "err"); }

    Ran wait() {
        reap(0);
        return {status_, out(), err()};
    }

    /// Sends SIGTERM, and waits.
    Ran terminate() {
        if (id_ != 0) kill(id_, SIGTERM);
        return wait();
    }

private:
    void reap(int options) {
        int status = 0;
        if (id_ == 0 || waitpid(id_, &status, options) != id_) return;
        id_ = 0;
        if (WIFEXITED(status)) status_ = WEXITSTATUS(status);
    }

    ScratchFolder streams_;
    pid_t id_ = 0; ///< Zero once it has ended.
    int status_ = -1;
};

} // namespace fold::test
