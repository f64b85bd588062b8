// The manual's blocks of JSON, Lua and shell.
#include "pages.hpp"

#include <regex>
#include <sstream>

namespace fold::test {
namespace {

namespace fs = std::filesystem;

/// Makes the files that the manual's examples name. A reader goes by a file's content, and not by its ending.
constexpr const char* make_props = R"sh(
cp examples/showcase/models/fox.glb .
for name in tune.ogg theme.ogg click.wav knock.wav step.wav; do cp examples/lamplighter/sounds/click.ogg $name; done
echo 'properties = {door = ""}' >plate.lua
echo 'function start() end' >fox.lua
echo '{"foldspace": 1, "objects": [{"id": "door", "portal": {"link": "door"}}]}' >shed.level.json
echo '{ "classname" "worldspawn" }' >castle.map
mkdir scenes
echo '{"version": "2.2", "objects": [{"id": "a"}]}' >scenes/default.level
gltf='"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]'
echo "{$gltf,"' "nodes": [{"name": "door", "extras": {"portal": "garden"}}]}' >house.glb
echo "{$gltf,"' "nodes": [{}], "extensions": {"KHR_materials_variants": {"variants": [{"name": "Peacock Velvet"}]}}}' \
    >chair.glb
)sh";

/// Stands before the manual's commands, to keep them quick. Pictures are drawn small and plain. What opens a window,
/// serves, exports or draws the showcase has tests of its own, so here it need only know the options that it is given.
constexpr const char* quick_commands = R"sh(
foldspace() {
    case "$*" in
    test | --components*) ;;
    play* | edit* | serve* | export* | "render examples/"*)
        for word in "${@:2}"; do [[ $word != -* ]] || command foldspace "$1" --help | grep -qe "$word"; done ;;
    render* | bench*)
        [[ $* == *--plain* || $* == *--trace* ]] || set -- "$@" --plain
        command foldspace $(sed -E 's/--size \S+//; s/--frames \S+/--frames 2/' <<<"$*") --size 32x18 ;;
    *) command foldspace "$@" ;;
    esac
}
)sh";

/// Gives the object "it" every event that an example handles.
constexpr const char* send_events = R"lua(
function start(self) self:after(0.1, "go") end

function go(self)
  local it = world.find("it")
  for _, event in ipairs{"entered", "used", "clicked", "seen", "unseen"} do it:send(event, self) end
  for _, event in ipairs{"finished", "tweened"} do it:send(event, "walk") end
  it:send("touched", self, 2, 1, it:place())
  game.sent = true
end
)lua";

class Manual : public Shell {
protected:
    /// Empties the folder, and puts in it what examples take for granted.
    void begin_page() const {
        fs::remove_all(folder.path());
        fs::create_directory(folder.path());
        fs::create_directory_symlink(fs::absolute("examples"), folder.path() / "examples");
        const Ran ran = shell(make_props);
        EXPECT_EQ(ran.status, 0) << ran.err;
    }

    /// Writes a.level.json, with these objects and with others that examples name.
    void write_among_props(std::string objects) const {
        const std::vector<std::string> props{
            R"({"id": "gate", "portal": {"mirror": true}, "script": {"stock": "sliding_door"}})",
            R"({"id": "hook", "position": [0, 3, 0]})", R"({"id": "player", "position": [9, 0, 9]})",
            R"({"id": "lamp", "position": [0, 9, 0], "light": {}})", R"({"id": "fox", "model": "fox.glb"})"};
        for (const std::string& prop : props) {
            const std::string its_start = prop.substr(0, prop.find(','));
            if (objects.find(its_start) == std::string::npos) objects.append(",\n").append(prop);
        }
        const std::string materials = R"("materials": {"brick": {}, "plaster": {}, "boards": {}, "alarm": {}})";
        folder.write("a.level.json", R"({"foldspace": 1, )" + materials + R"(, "objects": [)" + objects + "]}");
    }

    void expect_to_run(const std::string& level) const {
        const Ran checked = run({"check", level});
        EXPECT_EQ(checked.out + checked.err, "No problems.\n");
        const Ran simulated = run({"simulate", level, "--seconds", "0.1"});
        EXPECT_EQ(simulated.status, 0);
        EXPECT_EQ(simulated.err, "");
    }

    /// Runs a player, who has the script it.lua, by that input file.
    void expect_to_play(const std::string& input) const {
        folder.write("events.lua", send_events);
        folder.write("input.json", input);
        write_among_props(R"({"id": "floor", "position": [0, -0.5, 0], "mesh": {"size": [60, 1, 60]}},
            {"id": "events", "script": "events.lua"},
            {"id": "it", "position": [5, 0, 5], "player": {}, "model": "fox.glb", "emitter": {}, "laser": {},
             "script": {"path": "it.lua", "properties": {"door": "gate"}}})");
        const Ran ran = run({"simulate", "a.level.json", "--input", "input.json", "--seconds", "2", "--json"});
        EXPECT_EQ(ran.status, 0) << ran.err;
        EXPECT_THAT(ran.out, testing::ContainsRegex("\"sent\": ?true"));
    }

    /// It is an input file, a level, a material graph, or else some objects.
    void try_json(const std::string& text) const {
        std::smatch said;
        if (text.starts_with("[")) {
            folder.write("it.lua", "function start() end");
            expect_to_play(text);
        } else if (text.find("\"foldspace\": 1") != std::string::npos) {
            const std::string first_line = text.substr(0, text.find('\n'));
            const bool is_named = std::regex_match(first_line, said, std::regex(R"(// New file (\S+))"));
            const std::string name = is_named ? said[1].str() : std::string("a.level.json");
            folder.write(name, text);
            expect_to_run(name);
        } else if (text.find("\"nodes\":") != std::string::npos) {
            folder.write("a.level.json", R"({"foldspace": 1, "materials": {"it": {"graph": )" + text + "}}}");
            expect_to_run("a.level.json");
        } else {
            write_among_props(text);
            expect_to_run("a.level.json");
        }
    }

    /// Lines that call other programs are passed over.
    void try_commands(const std::string& text) const {
        const std::regex call(R"((?:foldspace|\./run) ([a-z-].*))");
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            std::smatch said;
            if (!std::regex_match(line, said, call)) continue;
            const std::string arguments = std::regex_replace(said[1].str(), std::regex("~/"), "");
            const Ran ran = shell(std::string(quick_commands) + "foldspace " + arguments);
            EXPECT_EQ(ran.status, 0) << line << '\n' << ran.err;
        }
    }

    /// It is "$ COMMAND", and then all that the command prints.
    void try_transcript(const std::string& text) const {
        const std::size_t line_end = text.find('\n');
        EXPECT_EQ(shell(text.substr(2, line_end - 2)).out, text.substr(line_end + 1));
    }

    void try_example(const Example& example) const {
        SCOPED_TRACE(example.text);
        if (example.language == "json") try_json(example.text);
        if (example.language == "sh") try_commands(example.text);
        if (example.language == "console") try_transcript(example.text);
        if (example.language != "lua") return;
        folder.write("it.lua", example.text);
        expect_to_play(R"([{"at": 0, "move": [0, 1]}])");
    }
};

/// A page's examples run in order, in one folder, so each may use what an earlier one made.
TEST_F(Manual, EveryLevelScriptAndCommandWorks) {
    std::vector<fs::path> pages{fs::path("README.md")};
    for (const fs::directory_entry& entry : fs::directory_iterator("docs"))
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    std::size_t count = 0;
    for (const fs::path& page : pages) {
        // The first ends in an export, so tests/shipping follows it. The second has the test below.
        if (page.filename() == "tutorial.md" || page.filename() == "components.md") continue;
        SCOPED_TRACE(page.string());
        begin_page();
        for (const Example& example : examples_in(page)) {
            try_example(example);
            ++count;
        }
    }
    EXPECT_GT(count, 50U);
}

TEST_F(Manual, TheProgramsLoadAGamesComponentFromItsLibrary) {
    fs::create_directory(folder.path() / "build");
    fs::copy_file(TURRETS_LIBRARY, folder.path() / "build/libturrets.so");
    fs::create_directory(folder.path() / "models");
    fs::copy_file("examples/showcase/models/fox.glb", folder.path() / "models/barrel.glb");
    for (const Example& example : examples_in("docs/components.md")) {
        if (example.language == "json") {
            const std::string start = R"({"foldspace": 1, "materials": {"rust": {}}, "objects": [{"id": "flag"}, )";
            folder.write("fort.level.json", start + example.text + "]}");
        }
        if (example.language != "sh") continue;
        // The editor has tests of its own.
        const Ran ran = shell(std::regex_replace(example.text, std::regex(" edit "), " check "));
        EXPECT_EQ(ran.status, 0) << ran.err;
        EXPECT_THAT(ran.out, HasSubstr("No problems."));
    }
    const Ran without = run({"check", "fort.level.json"});
    EXPECT_THAT(without.out + without.err, HasSubstr("Turret"));
}

} // namespace
} // namespace fold::test
