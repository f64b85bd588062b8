#pragma once

#include <foldspace/level/level.hpp>

namespace fold::editing {

/// Unsaved work that a process left behind.
struct Abandoned {
    std::filesystem::path copy; ///< A level file, whose paths are relative to `folder`.
    std::filesystem::path folder;
    std::filesystem::path original; ///< The file that it was to be saved to, or empty.

    Result<Level> open(LevelOptions options = {}) const;
    void discard() const;
};

/// A copy of one editor's unsaved work. It stays on disk until `discard`, however the process ends.
class Recovery {
public:
    /// The folder is made when it is first needed. Many processes may share it.
    explicit Recovery(std::filesystem::path folder);
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    /// Replaces the copy in one step. `original` is where the level is to be saved, or empty.
    Result<> keep(const Level& level, const std::filesystem::path& original);
    void discard();

    /// The copies in the folder that no living `Recovery` keeps, the newest first.
    std::vector<Abandoned> abandoned() const;

private:
    std::filesystem::path folder_;
    std::filesystem::path own_; ///< A folder, which `lock_` holds for as long as this lives.
    int lock_ = -1;
};

} // namespace fold::editing
