#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace fold {

/// Where the result of long work is kept for the next start. Any thread may use one.
class CachedFile {
public:
    /// Each `kind` has a folder of up to 2 GiB. The name follows from all that the result depends on: the `inputs`, and
    /// the `settings`, which should hold a version of the work itself.
    CachedFile(std::string_view kind, std::initializer_list<std::span<const std::byte>> inputs,
               std::string_view settings);

    /// Nothing if it is absent or damaged.
    std::optional<std::string> read() const;
    /// A cache that cannot be written only costs time at the next start.
    void write(std::string bytes) const;

private:
    std::filesystem::path path_;
    bool trims_;
};

} // namespace fold
