#include "shipping/tools.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace fold::shipping {
namespace fs = std::filesystem;

ToolOutput run_tool(std::vector<std::string> words) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return {.text = std::generic_category().message(errno)};
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, ends[1], STDERR_FILENO);
    pid_t child = 0;
    const int refusal = posix_spawnp(&child, pointers[0], &streams, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    close(ends[1]);

    ToolOutput output;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(ends[0], block.data(), block.size()))) > 0;)
        output.text.append(block.data(), static_cast<std::size_t>(size));
    close(ends[0]);
    if (refusal != 0) return {.text = words[0] + ": " + std::generic_category().message(refusal)};
    int status = 0;
    output.succeeded = TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
    return output;
}

std::vector<std::string> lines_in(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

void copy_for_all(const fs::path& from, const fs::path& to, bool is_program) {
    fs::create_directories(to.parent_path());
    fs::copy_file(from, to, fs::copy_options::overwrite_existing);
    fs::permissions(to, static_cast<fs::perms>(is_program ? 0755 : 0644));
}

bool lies_within(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

} // namespace fold::shipping
