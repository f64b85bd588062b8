#pragma once

#include <filesystem>
#include <vector>

namespace fold::shipping {

/// The folder that a game is exported to. The game is made in a draft inside it, which is removed unless it is
/// finished.
class Destination {
public:
    /// Throws "not-an-export" unless the folder is absent, empty or an earlier export.
    Destination(const std::filesystem::path& folder, const std::string& name);
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    ~Destination();

    /// Its own name is the game's.
    const std::filesystem::path& draft() const { return draft_; }
    /// Whether `finish` would remove a file.
    bool replaces(const std::filesystem::path& file) const;
    /// Puts the draft in place of what an earlier export wrote. Other files beside those stay.
    void finish();

private:
    std::filesystem::path folder_;
    std::filesystem::path draft_;
    std::vector<std::filesystem::path> earlier_;
    bool is_new_ = false;
};

} // namespace fold::shipping
