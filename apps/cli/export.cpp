#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/shipping/export.hpp>

namespace fold::cli {
namespace {

struct ExportCall {
    std::string level;
    std::string folder;
    std::string name;
    std::string archive;
    std::vector<std::string> include;
    bool json = false;
};

Result<> export_level(const ExportCall& call) {
    if (call.folder.empty()) return wrong_call("-o needs a folder's name.");
    const Result<ExportedGame> game = export_game({.level = call.level,
                                                   .folder = call.folder,
                                                   .name = call.name,
                                                   .include = call.include,
                                                   .archive = call.archive});
    if (!game) return fail(game.error());
    for (const std::string& warning : game->warnings) fmt::print(stderr, "{}\n", printable(warning));
    if (call.json) {
        std::vector<JsonValue> files;
        for (const std::filesystem::path& file : game->files) files.push_back(json(file.string()));
        print_json(json_object(
            {{"program", json(game->program.string())}, {"files", json_list(files)}, {"bytes", json(game->bytes)}}));
        return {};
    }
    constexpr double megabyte = 1e6;
    fmt::print(stderr, "Exported {} of the game, in {:.1f} MB with the engine.\n", counted(game->files.size(), "file"),
               static_cast<double>(game->bytes) / megabyte);
    print_line(game->program.string());
    return {};
}

} // namespace

void add_export(const Command& program) {
    const auto call = std::make_shared<ExportCall>();
    const Command command = program.command("export", "Write a game that runs without Foldspace");
    command.option("LEVEL", call->level, level_help);
    command.option("-o,--output", call->folder, "A new or empty folder, or an earlier export")
        .required()
        .called("FOLDER");
    command.option("--name", call->name, "The name of the program, and of its saves' folder; by default the level's");
    command.option("--include", call->include, "A file, a folder or a pattern to take too. It may be repeated")
        .called("PATH");
    command.option("--archive", call->archive, "Also write the game as one .tar.gz, .tar.xz or .tar.zst")
        .called("FILE");
    command.json_flag(call->json);
    command.examples("  foldspace export vault/vault.level.json -o out --archive vault.tar.gz\n  out/vault");
    command.run([call] { return export_level(*call); });
}

} // namespace fold::cli
