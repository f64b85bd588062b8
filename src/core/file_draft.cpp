#include "core/file_draft.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace fold {
namespace fs = std::filesystem;
namespace {

/// The user's umask takes away from these.
constexpr mode_t new_file_permissions = 0666;
constexpr mode_t permission_bits = 07777;

[[noreturn]] void throw_last_error() {
    throw std::system_error(errno, std::generic_category());
}

/// How `linkat` names an open file, for a process without special rights.
std::string path_of_descriptor(int descriptor) {
    return fmt::format("/proc/self/fd/{}", descriptor);
}

bool is_file_at(int descriptor, const fs::path& name) {
    struct stat open {};
    struct stat named {};
    return ::fstat(descriptor, &open) == 0 && ::lstat(name.c_str(), &named) == 0 && open.st_dev == named.st_dev &&
           open.st_ino == named.st_ino;
}

/// A draft is locked for as long as its process lives.
void remove_if_abandoned(const fs::path& name) {
    const int descriptor = ::open(name.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) return;
    if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0 && is_file_at(descriptor, name)) ::unlink(name.c_str());
    ::close(descriptor);
}

} // namespace

FileDraft::FileDraft(fs::path folder, Naming naming) : folder_(std::move(folder)) {
    if (naming == Naming::when_whole && ::access("/proc/self/fd", X_OK) == 0)
        descriptor_ = ::open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_permissions);
    if (descriptor_ >= 0)
        ::flock(descriptor_, LOCK_EX);
    else
        take_a_name();
}

FileDraft::~FileDraft() {
    if (!name_.empty()) ::unlink(name_.c_str());
    ::close(descriptor_);
}

void FileDraft::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) throw_last_error();
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
}

void FileDraft::replace(const fs::path& target) {
    if (::fsync(descriptor_) != 0) throw_last_error();
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(descriptor_, old.st_mode & permission_bits);
    if (name_.empty()) take_a_name();
    if (::rename(name_.c_str(), target.c_str()) != 0) throw_last_error();
    name_.clear();
}

void FileDraft::take_a_name() {
    for (int number = 0; name_.empty(); ++number) {
        const fs::path name = folder_ / fmt::format(".foldspace-{}.part", number);
        remove_if_abandoned(name);
        if (try_name(name)) name_ = name;
    }
}

bool FileDraft::try_name(const fs::path& name) {
    if (descriptor_ >= 0) {
        if (::linkat(AT_FDCWD, path_of_descriptor(descriptor_).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0)
            return true;
        if (errno != EEXIST) throw_last_error();
        return false;
    }
    const int made = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_permissions);
    if (made < 0 && errno != EEXIST) throw_last_error();
    if (made < 0) return false;
    // Until it was locked, another process may have taken it for abandoned.
    ::flock(made, LOCK_EX);
    if (!is_file_at(made, name)) {
        ::close(made);
        return false;
    }
    descriptor_ = made;
    return true;
}

} // namespace fold
