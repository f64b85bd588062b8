#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>

#include <fstream>

namespace fold::cli {

/// The build generates this from the files.
std::string_view starter_text(std::string_view name);

namespace {

struct NewCall {
    std::string name;
    bool is_game = false;
};

/// A lawn with a door frame on it, and behind the door a hall that is not on the lawn.
constexpr const char* starter = R"({
  "foldspace": 1,
  "bounce": true,
  "environment": {"sky": {}},
  "materials": {
    "grass": {"base_color": [0.16, 0.3, 0.09], "roughness": 0.95},
    "wood": {"base_color": [0.33, 0.17, 0.07], "roughness": 0.6},
    "plaster": {"base_color": [0.8, 0.72, 0.6], "roughness": 0.9},
    "tiles": {"base_color": [0.45, 0.13, 0.09], "roughness": 0.4},
    "enamel": {"base_color": [0.05, 0.25, 0.7], "roughness": 0.25}
  },
  "objects": [
    {"id": "eye", "position": [1.1, 1.6, 4.2], "rotation": [-6, 14, 0], "camera": {}},
    {"id": "start", "position": [0, 0, 4], "player": {}},
    {"id": "sun", "rotation": [-42, 35, 0], "light": {"type": "directional", "color": [1, 0.96, 0.9], "intensity": 3}},
    {"id": "lawn", "position": [0, -0.1, 0], "mesh": {"size": [60, 0.2, 60], "material": "grass"}},
    {"id": "doorway"},
    {"id": "door", "parent": "doorway", "position": [0, 1.1, 0], "portal": {"link": "hall", "width": 1.4, "height": 2.2}},
    {"id": "left-post", "parent": "doorway", "position": [-0.78, 1.1, 0], "mesh": {"size": [0.16, 2.2, 0.2], "material": "wood"}},
    {"id": "right-post", "parent": "doorway", "position": [0.78, 1.1, 0], "mesh": {"size": [0.16, 2.2, 0.2], "material": "wood"}},
    {"id": "lintel", "parent": "doorway", "position": [0, 2.28, 0], "mesh": {"size": [1.9, 0.16, 0.26], "material": "wood"}},
    {"id": "hall", "space": {"background": [0, 0, 0], "ambient": [0.12, 0.1, 0.08], "reverb": 1.2}},
    {"id": "exit", "parent": "hall", "position": [0, 1.1, 4], "rotation": [0, 180, 0], "portal": {"link": "hall", "width": 1.4, "height": 2.2}},
    {"id": "floor", "parent": "hall", "position": [0, -0.1, 0], "mesh": {"size": [8.4, 0.2, 8.4], "material": "tiles"}},
    {"id": "ceiling", "parent": "hall", "position": [0, 3.6, 0], "mesh": {"size": [8.4, 0.2, 8.4], "material": "plaster"}},
    {"id": "north", "parent": "hall", "position": [0, 1.75, -4.1], "mesh": {"size": [8.4, 3.5, 0.2], "material": "plaster"}},
    {"id": "south", "parent": "hall", "position": [0, 1.75, 4.1], "mesh": {"size": [8.4, 3.5, 0.2], "material": "plaster"}},
    {"id": "west", "parent": "hall", "position": [-4.1, 1.75, 0], "mesh": {"size": [0.2, 3.5, 8], "material": "plaster"}},
    {"id": "east", "parent": "hall", "position": [4.1, 1.75, 0], "mesh": {"size": [0.2, 3.5, 8], "material": "plaster"}},
    {"id": "lamp", "parent": "hall", "position": [0, 2.8, 0.5], "light": {"color": [1, 0.85, 0.65], "intensity": 22}},
    {"id": "ball", "parent": "hall", "position": [-1.1, 0.5, -0.5], "mesh": {"shape": "sphere", "material": "enamel"}, "body": {}}
  ]
})";

Result<> write_starter(const std::string& name) {
    const std::filesystem::path file = name.ends_with(".json") ? name : name + ".level.json";
    std::error_code ignored;
    if (std::filesystem::exists(file, ignored))
        return fail("file-exists", fmt::format("{} exists. Choose another name.", file.string()));
    Result<Level> level = Level::from_text(starter);
    if (!level) return fail(level.error());
    if (auto saved = level->save({.path = file}); !saved) return saved;
    print_line(file.string());
    return {};
}

Result<> write_starter_game(const std::filesystem::path& named) {
    const std::filesystem::path folder = named.has_filename() ? named : named.parent_path();
    std::error_code error;
    if (std::filesystem::exists(folder, error))
        return fail("file-exists", fmt::format("{} exists. Choose another name.", folder.string()));
    if (!std::filesystem::create_directory(folder, error))
        return fail("cannot-write", fmt::format("{} cannot be made: {}.", folder.string(), error.message()));
    const std::string level = folder.filename().string() + ".level.json";
    const std::vector<std::pair<std::string, std::string>> files{
        {"game.level.json", level}, {"gem.lua", "gem.lua"}, {"score.lua", "score.lua"}};
    for (const auto& [source, name] : files)
        if (!(std::ofstream(folder / name) << starter_text("starter/" + source) << std::flush))
            return fail("cannot-write", fmt::format("{} cannot be written.", (folder / name).string()));
    print_line((folder / level).string());
    return {};
}

} // namespace

void add_new(const Command& program) {
    const auto call = std::make_shared<NewCall>();
    const Command command = program.command("new", "Write a starter level, or a small game to start from");
    command.option("NAME", call->name, "The file to write. Unless it ends in .json, .level.json is added");
    command.flag("--game", call->is_game, "Make the folder NAME, with a game's level and scripts");
    command.examples("  foldspace new garden\n  foldspace play garden.level.json\n"
                     "  foldspace new vault --game\n  foldspace play vault/vault.level.json");
    command.run([call] { return call->is_game ? write_starter_game(call->name) : write_starter(call->name); });
}

} // namespace fold::cli
