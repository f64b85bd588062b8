// The program that starts an exported game. It chooses the libraries, and then becomes the player.
#include "core/exported.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>

namespace {

namespace fs = std::filesystem;
namespace exported = fold::exported;

/// The system's own build of a spare library is preferred, since its GPU driver and sound server are made for that one.
std::string library_path(const fs::path& engine) {
    std::string path = "$ORIGIN/../" + std::string(exported::libraries);
    if (const char* given = std::getenv("LD_LIBRARY_PATH"); given != nullptr && *given != '\0')
        path.append(":").append(given);
    for (const fs::directory_entry& spare : fs::directory_iterator(engine / exported::spare_libraries)) {
        const std::string name = spare.path().filename();
        if (dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr)
            path.append(":$ORIGIN/../").append(exported::spare_libraries).append("/").append(name);
    }
    return path;
}

[[noreturn]] void become_player(char** arguments) {
    const fs::path engine = fs::read_symlink("/proc/self/exe").parent_path() / exported::engine_folder;
    // The loader puts the player's folder for $ORIGIN, so the game's folder may have a colon in its name.
    setenv("LD_LIBRARY_PATH", library_path(engine).c_str(), 1);
    setenv(exported::variable, engine.c_str(), 1);
    if (fs::exists(engine / exported::components))
        setenv("FOLDSPACE_COMPONENTS", (engine / exported::components).c_str(), 1);
    else
        unsetenv("FOLDSPACE_COMPONENTS");
    const fs::path player = engine / exported::player;
    execv(player.c_str(), arguments);
    throw fs::filesystem_error("cannot run", player, std::error_code(errno, std::generic_category()));
}

} // namespace

int main(int /*count*/, char** arguments) try { become_player(arguments); } catch (const std::exception& error) {
    std::cerr << "The game cannot start. Keep its program with the folders that came with it.\n"
              << error.what() << '\n';
    return 1;
}
