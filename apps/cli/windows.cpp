// The commands that open a window are programs of their own, so that this one needs neither SDL nor Qt.
#include "command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace fold::cli {
namespace {

/// Returns only on failure.
Result<> become(const std::string& name, std::vector<std::string> arguments) {
    std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
    std::vector<char*> pointers{program.data()};
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    execv(program.c_str(), pointers.data());
    return fail("missing-program", fmt::format("Cannot run {}: {}. It is built and installed beside foldspace.",
                                               program, std::strerror(errno)));
}

void add_window(const Command& command, const std::string& name) {
    command.run([arguments = command.pass_through(), name] { return become(name, arguments()); });
}

} // namespace

void add_play(const Command& program) {
    add_window(program.command("play", "Walk through a level in a window"), "foldspace-player");
}

void add_edit(const Command& program) {
    add_window(program.command("edit", "Open a level in the editor"), "foldspace-editor");
}

} // namespace fold::cli
