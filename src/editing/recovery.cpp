#include <foldspace/editing/recovery.hpp>

#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace fold::editing {
namespace fs = std::filesystem;
namespace {

constexpr const char* copy_name = "unsaved.level.json";
/// The level's folder and its file, with a zero byte between them.
constexpr const char* origin_name = "origin";

/// A descriptor that holds the folder's lock, or -1 if another has it. The kernel frees it when its process ends.
int lock(const fs::path& folder) {
    const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || ::flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
    ::close(descriptor);
    return -1;
}

void remove_copy(const fs::path& folder) {
    std::error_code ignored;
    for (const char* name : {copy_name, origin_name}) fs::remove(folder / name, ignored);
    fs::remove(folder, ignored);
}

fs::file_time_type written_at(const Abandoned& work) {
    std::error_code ignored;
    return fs::last_write_time(work.copy, ignored);
}

} // namespace

Result<Level> Abandoned::open(LevelOptions options) const {
    return read_file(copy, UINT32_MAX).and_then([&](std::string text) {
        return Level::from_text(std::move(text), folder, std::move(options));
    });
}

void Abandoned::discard() const {
    remove_copy(copy.parent_path());
}

Recovery::Recovery(fs::path folder) : folder_(std::move(folder)) {}

Recovery::~Recovery() {
    if (lock_ >= 0) ::close(lock_);
}

Result<> Recovery::keep(const Level& level, const fs::path& original) {
    std::error_code error;
    if (own_.empty()) {
        fs::create_directories(folder_, error);
        std::string pattern = folder_ / "work-XXXXXX";
        if (::mkdtemp(pattern.data()) == nullptr)
            return fail("cannot-write", fmt::format("A copy of unsaved work cannot be kept in {}: {}.",
                                                    folder_.string(), std::generic_category().message(errno)));
        own_ = pattern;
        lock_ = lock(own_);
    }
    const fs::path folder = fs::absolute(level.file_named("."), error).lexically_normal();
    return write_file(own_ / origin_name, folder.string() + '\0' + original.string()).and_then([&] {
        return write_file(own_ / copy_name, level.to_text());
    });
}

void Recovery::discard() {
    if (own_.empty()) return;
    remove_copy(std::exchange(own_, {}));
    ::close(std::exchange(lock_, -1));
}

std::vector<Abandoned> Recovery::abandoned() const {
    std::vector<Abandoned> found;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
        const auto origin = read_file(entry.path() / origin_name, 1 << 16);
        const std::size_t split = origin ? origin->find('\0') : std::string::npos;
        if (split == std::string::npos || !fs::exists(entry.path() / copy_name, error)) continue;
        const int descriptor = lock(entry.path());
        if (descriptor < 0) continue;
        ::close(descriptor);
        found.push_back({entry.path() / copy_name, origin->substr(0, split), origin->substr(split + 1)});
    }
    std::sort(found.begin(), found.end(),
              [](const Abandoned& a, const Abandoned& b) { return written_at(a) > written_at(b); });
    return found;
}

} // namespace fold::editing
