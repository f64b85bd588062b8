#include "shipping/game_files.hpp"

#include "core/exported.hpp"
#include "core/failure.hpp"
#include "core/files.hpp"
#include "shipping/tools.hpp"

#include <fmt/core.h>

#include <map>

// Error "outside-export": An exported game would still need a file that is outside its folder.

namespace fold::shipping {
namespace fs = std::filesystem;
namespace {

/// What some paths pass on their way. Every path here is absolute, and leads through no link.
struct PathTree {
    std::set<fs::path> files;
    std::set<fs::path> folders; ///< Those that a ".." leaves, which must exist even if they hold nothing.
    std::map<fs::path, fs::path> links;
    std::optional<fs::path> root; ///< The deepest folder that holds it all.

    /// Returns where the path leads.
    fs::path walk(const fs::path& path) {
        fs::path at = path.root_path();
        for (const fs::path& part : path.relative_path()) {
            if (part == "..") {
                folders.insert(at);
                at = at.parent_path();
                widen_to(at);
            } else if (!part.empty() && part != ".") {
                at = fs::is_symlink(at / part) ? follow(at / part) : at / part;
            }
        }
        return at;
    }

    void add_file(const fs::path& path) {
        const fs::path file = walk(path);
        files.insert(file);
        widen_to(file.parent_path());
    }

private:
    fs::path follow(const fs::path& link) {
        fs::path target = fs::canonical(link);
        links[link] = target;
        if (fs::is_directory(target)) folders.insert(target);
        widen_to(link.parent_path());
        widen_to(fs::is_directory(target) ? target : target.parent_path());
        return target;
    }

    void widen_to(const fs::path& folder) {
        if (!root) root = folder;
        while (!lies_within(folder, *root)) root = root->parent_path();
    }
};

std::optional<fs::path> file_outside(const fs::path& level, const fs::path& data) {
    for (const fs::path& file : reach_of(level, {}, false).files)
        if (!lies_within(fs::canonical(file), data)) return file;
    return std::nullopt;
}

} // namespace

fs::path copy_game_files(const fs::path& level, const Reach& reach, const fs::path& data) {
    PathTree tree;
    for (const fs::path& file : reach.files) tree.add_file(file);
    const fs::path root = tree.root.value();
    const auto copy_of = [&](const fs::path& path) { return data / path.lexically_relative(root); };
    for (const fs::path& file : tree.files) copy_for_all(file, copy_of(file));
    for (const fs::path& folder : tree.folders) fs::create_directories(copy_of(folder));
    for (const auto& [link, target] : tree.links) {
        fs::create_directories(copy_of(link).parent_path());
        fs::create_symlink(target.lexically_relative(link.parent_path()), copy_of(link));
    }

    // Only a game that has absolute paths tells where its author kept it.
    if (file_outside(copy_of(level), data)) {
        value_or_throw(write_file(data / exported::origin_file, root.string()));
        if (const std::optional<fs::path> file = file_outside(copy_of(level), data))
            throw Failure("outside-export", fmt::format("The exported game would still need {}. Name it by a path "
                                                        "from its level's folder.",
                                                        file->string()));
    }
    return level.lexically_relative(root);
}

} // namespace fold::shipping
