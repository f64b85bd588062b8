#include "core/files.hpp"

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
    return folder / written;
}

fs::path cache_folder() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
        return fs::path(cache) / "foldspace";
    const char* home = std::getenv("HOME");
    return fs::path(home != nullptr ? home : ".") / ".cache" / "foldspace";
}

} // namespace fold
