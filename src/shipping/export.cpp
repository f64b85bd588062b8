#include "core/exported.hpp"
#include "core/failure.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "shipping/destination.hpp"
#include "shipping/engine_files.hpp"
#include "shipping/game_files.hpp"
#include "shipping/tools.hpp"

#include <fmt/core.h>
#include <foldspace/core/data.hpp>
#include <foldspace/shipping/export.hpp>

#include <algorithm>

// Error "bad-name": A game's or an archive's name cannot be used.

namespace fold {
namespace fs = std::filesystem;
namespace {

constexpr std::array archive_endings{".tar.gz", ".tgz", ".tar.xz", ".tar.zst", ".tar"};

std::string name_of_game(const ExportDef& def) {
    const fs::path stem = def.level.stem();
    const std::string of_level = stem.extension() == ".level" ? stem.stem() : stem;
    std::string name = def.name.empty() ? of_level : def.name;
    const bool is_taken =
        name == exported::data_folder || name == exported::engine_folder || name == exported::licence_folder;
    if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos || is_taken)
        throw Failure("bad-name", fmt::format("A game cannot be called {}. Give it a name that has no slash, and does "
                                              "not start with a dot or \"game-\".",
                                              in_quotes(name)));
    return name;
}

void check_archive_name(const std::string& archive) {
    if (archive.empty() || std::ranges::any_of(archive_endings, [&](auto end) { return archive.ends_with(end); }))
        return;
    throw Failure("bad-name",
                  fmt::format("{} is no name for an archive. End it in .tar.gz, .tar.xz, .tar.zst or .tar.", archive));
}

void write_manifest(const fs::path& game, const fs::path& level) {
    Data manifest;
    manifest.set("foldspace_export", 1);
    manifest.set("name", game.filename().string());
    manifest.set("level", level.string());
    value_or_throw(write_file(game / exported::engine_folder / exported::manifest, manifest.to_json() + "\n"));
}

/// The archive holds one folder, named as the game.
void write_archive(const fs::path& game, const fs::path& archive) {
    const fs::path draft = game.parent_path() / ("." + archive.filename().string());
    const shipping::ToolOutput packed = shipping::run_tool(
        {"tar", "--create", "--auto-compress", "--force-local", "--owner=0", "--group=0", "--sort=name", "--file",
         draft, "--directory", game.parent_path(), "--no-unquote", "--", game.filename()});
    if (!packed.succeeded)
        throw Failure("cannot-write", fmt::format("{} cannot be written: {}", archive.string(), packed.text));
    value_or_throw(write_file(archive, value_or_throw(read_file(draft, UINTMAX_MAX))));
}

std::uintmax_t bytes_under(const fs::path& folder) {
    std::uintmax_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file() && !entry.is_symlink()) bytes += entry.file_size();
    return bytes;
}

} // namespace

Result<ExportedGame> export_game(const ExportDef& def) try {
    const std::string name = name_of_game(def);
    check_archive_name(def.archive);
    const fs::path level = fs::weakly_canonical(fs::absolute(def.level));
    const shipping::Reach reach = shipping::reach_of(level, def.include, true);

    shipping::Destination destination(def.folder, name);
    std::set<fs::path> files;
    for (const fs::path& file : reach.files) files.insert(fs::canonical(file));
    for (const fs::path& file : files)
        if (destination.replaces(file))
            return fail("would-overwrite", fmt::format("The game uses {}, which this export would replace. Export to "
                                                       "another folder.",
                                                       file.string()));

    const fs::path& game = destination.draft();
    const fs::path programs = def.programs.empty() ? fs::read_symlink("/proc/self/exe").parent_path() : def.programs;
    ExportedGame made{.program = def.folder / name, .files = {files.begin(), files.end()}, .warnings = reach.warnings};
    const fs::path level_in_data = shipping::copy_game_files(level, reach, game / exported::data_folder);
    for (std::string& warning : shipping::copy_engine(programs, reach, game / name))
        made.warnings.push_back(std::move(warning));
    write_manifest(game, level_in_data);
    made.bytes = bytes_under(game);
    if (!def.archive.empty()) write_archive(game, def.archive);
    destination.finish();
    return made;
} catch (const Failure& failure) {
    return fail(failure.error());
} catch (const fs::filesystem_error& error) {
    const fs::path& file = error.path2().empty() ? error.path1() : error.path2();
    return fail("cannot-write",
                fmt::format("The game cannot be exported, because of {}: {}.", file.string(), error.code().message()));
}

} // namespace fold
