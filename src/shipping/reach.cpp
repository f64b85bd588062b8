#include "shipping/reach.hpp"

#include "assets/lower_case.hpp"
#include "core/exported.hpp"
#include "core/failure.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "level/files/contents.hpp"
#include "shipping/lua_texts.hpp"
#include "shipping/tools.hpp"

#include <fmt/core.h>
#include <foldspace/script/scripts.hpp>
#include <glob.h>

#include <algorithm>
#include <deque>

// Error "game-has-errors": A game cannot be exported, since `check` finds errors in a level that it can reach.

namespace fold::shipping {
namespace fs = std::filesystem;
namespace {

constexpr std::uintmax_t max_lua_bytes = std::uintmax_t{16} << 20;
constexpr std::size_t longest_path = 1024;

bool ends_in(const std::string& path, const std::set<std::string>& endings) {
    const std::string name = in_lower_case(path);
    return std::ranges::any_of(endings, [&](const std::string& ending) { return name.ends_with(ending); });
}

bool is_a_file(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent);
}

/// A pattern that is not absolute starts in the folder.
std::vector<fs::path> matches_of(const fs::path& folder, const std::string& pattern) {
    const std::string whole = pattern.starts_with('/') ? pattern : escaped_for_glob(folder.string()) + "/" + pattern;
    glob_t found{};
    glob(whole.c_str(), 0, nullptr, &found);
    std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return paths;
}

/// As `require` spells it.
std::string module_file(std::string name) {
    if (name.ends_with(".lua")) name.resize(name.size() - 4);
    std::ranges::replace(name, '.', '/');
    return name + ".lua";
}

class ReachFinder {
public:
    ReachFinder(const fs::path& level, bool checks) : first_(level), checks_(checks) {}

    Reach find(const std::vector<std::string>& included) {
        read_level(first_, true);
        reach_.files.insert(first_);
        for (const std::string& pattern : included) include(fs::current_path(), pattern);
        // A file that is read may bring texts, or a folder in which the texts so far name more files.
        do {
            for (; !unread_.empty(); unread_.pop_front()) read(unread_.front());
            follow_texts();
        } while (!unread_.empty());
        if (!errors_.empty())
            throw Failure("game-has-errors", "The game is not exported, since it has errors:\n" + errors_);
        return std::move(reach_);
    }

private:
    struct Unread {
        fs::path file;
        bool is_certain = true; ///< Otherwise a pattern matched it, and the game may never use it.
    };

    void add(const fs::path& file, bool is_certain = true) {
        if (!is_a_file(file)) return;
        reach_.files.insert(file);
        if (met_.insert(fs::canonical(file)).second) unread_.push_back({file, is_certain});
    }

    void read(const Unread& unread) {
        const fs::path& file = unread.file;
        if (ends_in(file, {".lua"}))
            read_script(file);
        else if (ends_in(file, {".level.json", ".level", ".map"}))
            read_level(file, unread.is_certain);
        else if (ends_in(file, {".gltf", ".glb"}) || (ends_in(file, {".json"}) && !read_graph(file)))
            read_level(file, false);
    }

    void read_level(const fs::path& file, bool must_be_sound) {
        const Result<Level> level = Level::open(file, {.assets = assets_, .checks = game_checks()});
        if (!level && file == first_) throw Failure(level.error());
        met_.insert(fs::canonical(file));
        if (!level && must_be_sound) errors_ += level.error().message + "\n";
        if (!level) return;
        if (checks_ && must_be_sound) note(level->check());

        const LevelContents contents = contents_of(*level);
        for (const fs::path& named : contents.files) {
            if (!is_a_file(named)) continue;
            reach_.files.insert(named);
            // Models and instances have been read and checked with the level.
            const bool is_known = contents.shown.contains(fs::canonical(named)) || ends_in(named, {".gltf", ".glb"});
            if (!is_known) add(named, must_be_sound);
        }
        folders_.insert(contents.folders.begin(), contents.folders.end());
        reach_.texts.insert(contents.texts.begin(), contents.texts.end());
        names_.insert(contents.free_texts.begin(), contents.free_texts.end());
        reach_.graph_code.insert(contents.graph_code.begin(), contents.graph_code.end());
        for (const auto& [folder, pattern] : contents.included) include(folder, pattern);
    }

    void note(const std::vector<Problem>& problems) {
        for (const Problem& problem : problems) {
            if (problem.severity == Severity::error)
                errors_ += to_string(problem) + "\n";
            else
                reach_.warnings.push_back(to_string(problem));
        }
    }

    void read_script(const fs::path& file) {
        const LuaTexts texts = texts_in_lua(value_or_throw(read_file(file, max_lua_bytes)));
        reach_.texts.insert(texts.literals.begin(), texts.literals.end());
        names_.insert(texts.literals.begin(), texts.literals.end());
        patterns_.insert(texts.patterns.begin(), texts.patterns.end());
        script_folders_.insert(file.parent_path().lexically_normal());
    }

    bool read_graph(const fs::path& file) {
        const Result<std::shared_ptr<const MaterialGraph>> graph = assets_->graph(file);
        if (!graph) return false;
        reach_.graph_code.insert((*graph)->code);
        for (const MaterialGraph::Sampled& sampled : (*graph)->textures)
            add(resolve_path(file.parent_path(), sampled.texture.path));
        return true;
    }

    /// A script's path starts in the folder of whichever level its object came from.
    void follow_texts() {
        for (const fs::path& folder : folders_) {
            for (const std::string& name : names_)
                if (name.size() < longest_path && ends_in(name, endings_)) add(resolve_path(folder, name));
            for (const std::string& pattern : patterns_)
                if (pattern.size() < longest_path && ends_in(pattern, endings_))
                    for (const fs::path& file : matches_of(folder, pattern)) add(file, false);
        }
        if (script_folders_.empty()) return;
        script_folders_.insert(first_.parent_path());
        for (const fs::path& folder : script_folders_)
            for (const std::string& name : names_)
                if (name.size() < longest_path && !name.starts_with('.') && !name.starts_with('/'))
                    add(resolve_path(folder, module_file(name)));
    }

    void include(const fs::path& folder, const std::string& pattern) {
        const fs::path as_written = resolve_path(folder, pattern);
        std::error_code absent;
        const std::vector<fs::path> matches =
            fs::exists(as_written, absent) ? std::vector{as_written} : matches_of(folder, pattern);
        if (matches.empty() && checks_)
            throw Failure("missing-file", fmt::format("Nothing in {} matches {}, which the export is to include.",
                                                      folder.string(), in_quotes(pattern)));
        for (const fs::path& match : matches) include_all(match);
    }

    /// A folder's hidden files stay out, and so does any export in it.
    void include_all(const fs::path& path) {
        if (!fs::is_directory(path)) return add(path);
        if (fs::exists(path / exported::engine_folder / exported::manifest)) return;
        if (!met_.insert(fs::canonical(path)).second) return;
        for (const fs::directory_entry& entry : fs::directory_iterator(path))
            if (!entry.path().filename().string().starts_with('.')) include_all(entry.path());
    }

    fs::path first_;
    bool checks_;
    std::shared_ptr<AssetLibrary> assets_ = std::make_shared<AssetLibrary>(false);
    std::set<std::string> endings_ = readable_endings();
    Reach reach_;
    std::string errors_;
    std::set<fs::path> met_;
    std::deque<Unread> unread_;
    std::set<fs::path> folders_;
    std::set<fs::path> script_folders_;
    std::set<std::string> names_;
    std::set<std::string> patterns_;
};

} // namespace

Reach reach_of(const fs::path& level, const std::vector<std::string>& included, bool checks) {
    return ReachFinder(level, checks).find(included);
}

} // namespace fold::shipping
