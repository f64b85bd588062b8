#pragma once

#include <filesystem>
#include <string_view>

namespace fold {

/// New content for a file, which takes the file's place in one step.
///
/// It has no name until it is whole, so a process that is killed leaves nothing behind. Then, or from the start on a
/// file system that has no nameless files, it is ".foldspace-N.part", with the lowest N that no living draft has
/// locked. So whatever a killed process does leave is replaced by the next draft in that folder.
///
/// Every call throws std::system_error when it fails.
class FileDraft {
public:
    enum class Naming { when_whole, at_once };

    explicit FileDraft(std::filesystem::path folder, Naming naming = Naming::when_whole);
    FileDraft(const FileDraft&) = delete;
    FileDraft& operator=(const FileDraft&) = delete;
    ~FileDraft();

    void write(std::string_view bytes) const;
    /// The target must be in the draft's folder. If it exists, its permissions stay.
    void replace(const std::filesystem::path& target);

private:
    void take_a_name();
    bool try_name(const std::filesystem::path& name);

    std::filesystem::path folder_;
    std::filesystem::path name_; ///< Empty while it has none.
    int descriptor_ = -1;
};

} // namespace fold
