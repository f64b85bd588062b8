#include "core/files.hpp"

#include "core/exported.hpp"
#include "core/missing_files.hpp"

#include "core/file_draft.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

// Error "cannot-write": A file cannot be written. The message gives the system's reason.
// Error "unreadable-file": A path leads to a folder or a device, or to a file that may not be read.

namespace fold {
namespace fs = std::filesystem;
namespace {

std::string last_error() {
    return std::generic_category().message(errno);
}

/// What is left of a path after a folder that it starts with.
std::optional<fs::path> rest_after(const fs::path& folder, const fs::path& path) {
    auto [unmatched, part] = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
    if (unmatched != folder.end()) return std::nullopt;
    fs::path rest;
    for (; part != path.end(); ++part) rest /= *part;
    return rest;
}

/// An absolute path in an exported game's file leads to the export's own copy.
fs::path within_export(const fs::path& folder, const fs::path& absolute) {
    constexpr std::uintmax_t longest_origin = 4096;
    for (fs::path data = folder; data.has_relative_path(); data = data.parent_path()) {
        if (data.filename() != exported::data_folder || rest_after(data, absolute)) continue;
        const Result<std::string> origin = read_file(data / exported::origin_file, longest_origin);
        if (const std::optional<fs::path> rest = origin ? rest_after(*origin, absolute) : std::nullopt)
            return data / *rest;
    }
    return absolute;
}

} // namespace

Result<std::string> read_file(const fs::path& path, std::uintmax_t max_bytes) {
    std::error_code error;
    if (!fs::exists(path, error) && !error) return fail(missing_file(path));
    if (!error && !fs::is_regular_file(path, error))
        return fail("unreadable-file", fmt::format("{} is not a regular file. Name a file.", path.string()));
    const std::uintmax_t size = error ? 0 : fs::file_size(path, error);
    if (error) return fail("unreadable-file", fmt::format("{} cannot be read: {}.", path.string(), error.message()));
    if (size > max_bytes)
        return fail("file-too-large", fmt::format("{} has {} MiB, and the limit for its kind is {} MiB. Split it.",
                                                  path.string(), size >> 20, max_bytes >> 20));
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
        return fail("unreadable-file", fmt::format("{} cannot be read: {}.", path.string(), last_error()));
    return bytes;
}

Result<> write_file(const fs::path& path, std::string_view bytes) {
    const auto failure = [&](const std::string& cause) {
        return fail("cannot-write", fmt::format("{} cannot be written: {}.", path.string(), cause));
    };
    std::error_code error;
    const fs::path target = fs::weakly_canonical(fs::path(".") / path, error);
    if (error) return failure(error.message());
    const bool replacing = fs::exists(target, error);
    if (replacing && !fs::is_regular_file(target, error)) return failure("it is not a regular file");
    if (replacing && ::access(target.c_str(), W_OK) != 0) return failure(last_error());
    try {
        FileDraft draft(target.parent_path());
        draft.write(bytes);
        draft.replace(target);
    } catch (const std::system_error& refused) {
        return failure(refused.code().message());
    }
    return {};
}

fs::path resolve_path(const fs::path& folder, std::string written) {
    std::replace(written.begin(), written.end(), '\\', '/');
    return written.starts_with('/') ? within_export(folder, written) : folder / written;
}

fs::path cache_folder() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
        return fs::path(cache) / "foldspace";
    const char* home = std::getenv("HOME");
    return fs::path(home != nullptr ? home : ".") / ".cache" / "foldspace";
}

} // namespace fold
