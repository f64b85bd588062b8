#pragma once

#include "scratch_folder.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sstream>
#include <vector>

namespace fold::test {

struct Ran {
    int status = -1; ///< -1 if a signal ended it.
    std::string out;
    std::string err;
};

/// Runs a program to its end, in a folder.
inline Ran run_program(const std::string& program, std::vector<std::string> arguments,
                       const std::filesystem::path& folder = ".") {
    const ScratchFolder streams;
    const std::filesystem::path out = streams.path() / "out";
    const std::filesystem::path err = streams.path() / "err";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    arguments.insert(arguments.begin(), program);
    std::vector<char*> words(arguments.size() + 1);
    for (std::size_t at = 0; at < arguments.size(); ++at) words[at] = arguments[at].data();
    pid_t child = 0;
    const int failure = posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    if (failure != 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("cannot run " + program);
    const auto text = [](const std::filesystem::path& file) {
        std::ostringstream stream;
        stream << std::ifstream(file).rdbuf();
        return stream.str();
    };
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text(out), text(err)};
}

} // namespace fold::test
