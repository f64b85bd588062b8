#include "command.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/level/trenchbroom.hpp>

#include <filesystem>
#include <fstream>

namespace fold::cli {
namespace {

Result<> write_game_files(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    for (const auto& [name, text] :
         {std::pair("GameConfig.cfg", trenchbroom_config()), std::pair("Foldspace.fgd", trenchbroom_definitions())}) {
        const std::filesystem::path path = folder / name;
        if (!(std::ofstream(path) << text << std::flush))
            return fail("cannot-write", fmt::format("{} cannot be written. Name another folder.", path.string()));
        print_line(path.string());
    }
    return {};
}

} // namespace

void add_trenchbroom(const Command& program) {
    const auto folder = std::make_shared<std::string>();
    const Command command = program.command("trenchbroom", "Write a game configuration and an FGD for TrenchBroom");
    command.option("FOLDER", *folder, "Where to write GameConfig.cfg and Foldspace.fgd");
    command.examples("  foldspace trenchbroom ~/.TrenchBroom/games/Foldspace");
    command.run([folder] { return write_game_files(*folder); });
}

} // namespace fold::cli
