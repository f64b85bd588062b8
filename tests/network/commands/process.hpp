#pragma once

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace fold::test {

/// A child process whose output is gathered. It does not outlive its parent.
class Process {
public:
    explicit Process(const std::function<int()>& work) {
        std::array<int, 2> out_pipe{};
        std::array<int, 2> err_pipe{};
        if (pipe2(out_pipe.data(), O_CLOEXEC) != 0 || pipe2(err_pipe.data(), O_CLOEXEC) != 0 ||
            std::fflush(nullptr) != 0 || (id_ = fork()) < 0)
            throw std::runtime_error("cannot start a process");
        if (id_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            dup2(out_pipe[1], STDOUT_FILENO);
            dup2(err_pipe[1], STDERR_FILENO);
            _exit([&]() noexcept { return work(); }());
        }
        close(out_pipe[1]);
        close(err_pipe[1]);
        pipes_ = {out_pipe[0], err_pipe[0]};
        for (const int pipe : pipes_) fcntl(pipe, F_SETFL, O_NONBLOCK);
    }

    /// Runs the command line program.
    explicit Process(std::vector<std::string> arguments)
        : Process([&] {
              std::string program = FOLDSPACE_PROGRAM;
              std::vector<char*> pointers{program.data()};
              for (std::string& argument : arguments) pointers.push_back(argument.data());
              pointers.push_back(nullptr);
              return execv(program.c_str(), pointers.data());
          }) {}

    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (id_ > 0) end(SIGKILL);
        for (const int pipe : pipes_) close(pipe);
    }

    /// Takes in what it has written so far.
    void gather() {
        std::array<char, 4096> block{};
        for (const int index : {0, 1})
            for (ssize_t size = 0; (size = read(pipes_[index], block.data(), block.size())) > 0;)
                (index == 0 ? out : err).append(block.data(), size);
    }

    /// Sends a signal, or with 0 none, and waits. Returns the exit status, or −1.
    int end(int signal = 0) {
        kill(id_, signal);
        int status = 0;
        waitpid(std::exchange(id_, 0), &status, 0);
        gather();
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    std::string out;
    std::string err;

private:
    pid_t id_ = 0;
    std::array<int, 2> pipes_{};
};

} // namespace fold::test
