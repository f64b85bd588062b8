#include "shipping/engine_files.hpp"

#include "core/exported.hpp"
#include "core/failure.hpp"
#include "render/compile_ahead.hpp"
#include "shipping/libraries.hpp"
#include "shipping/licences.hpp"
#include "shipping/tools.hpp"
#include "ui/fonts.hpp"

#include <fmt/core.h>

namespace fold::shipping {
namespace fs = std::filesystem;
namespace {

fs::path built_program(const fs::path& programs, const char* name) {
    if (fs::exists(programs / name)) return programs / name;
    throw Failure("missing-program", fmt::format("{} is missing. It is built and installed beside foldspace.",
                                                 (programs / name).string()));
}

/// Without `strip` the copy is only larger.
void copy_stripped(const fs::path& from, const fs::path& to) {
    copy_for_all(from, to, true);
    run_tool({"strip", "--strip-unneeded", to});
}

/// Returns the files that are not the engine's own.
std::vector<fs::path> copy_libraries(const std::vector<fs::path>& programs, const fs::path& engine) {
    std::vector<fs::path> foreign;
    fs::create_directories(engine / exported::spare_libraries);
    for (const SharedLibrary& library : libraries_for(programs)) {
        const fs::path folder =
            library.is_spare ? engine / exported::spare_libraries / library.name : engine / exported::libraries;
        if (library.name.starts_with("libfoldspace")) {
            copy_stripped(library.file, folder / library.name);
        } else {
            copy_for_all(library.file, folder / library.name);
            foreign.push_back(library.file);
        }
    }
    return foreign;
}

/// The system's fonts that the game's texts come out in here, numbered in the order in which to try them.
std::vector<fs::path> copy_fonts(const Reach& reach, const fs::path& folder) {
    std::vector<fs::path> own_fonts;
    for (const fs::path& file : reach.files)
        if (file.extension() == ".ttf" || file.extension() == ".otf") own_fonts.push_back(file);
    std::vector<fs::path> fonts = ui::system_fonts_for(reach.texts, own_fonts);
    for (std::size_t index = 0; index < fonts.size(); ++index)
        copy_for_all(fonts[index], folder / fmt::format("{:02}-{}", index, fonts[index].filename().string()));
    return fonts;
}

} // namespace

std::vector<std::string> copy_engine(const fs::path& programs, const Reach& reach, const fs::path& program) {
    const fs::path engine = program.parent_path() / exported::engine_folder;
    std::vector<fs::path> linked{built_program(programs, "foldspace-player")};
    copy_stripped(built_program(programs, "foldspace-launcher"), program);
    copy_stripped(linked.front(), engine / exported::player);
    if (const char* components = std::getenv("FOLDSPACE_COMPONENTS"); components != nullptr && *components != '\0') {
        linked.push_back(fs::absolute(components));
        copy_stripped(components, engine / exported::components);
    }
    std::vector<fs::path> foreign = copy_libraries(linked, engine);
    for (fs::path& font : copy_fonts(reach, engine / exported::fonts)) foreign.push_back(std::move(font));
    render::compile_ahead(reach.graph_code, engine / exported::shaders);

    std::vector<std::string> warnings;
    for (const fs::path& file : write_licences(foreign, program.parent_path() / exported::licence_folder))
        warnings.push_back(
            fmt::format("warning: No licence was found for {}. Add it to {} before you hand the game out.",
                        file.string(), exported::licence_folder));
    return warnings;
}

} // namespace fold::shipping
