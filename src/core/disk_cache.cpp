#include "core/disk_cache.hpp"

#include "core/files.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

namespace fold {
namespace {

constexpr std::uintmax_t max_cached_bytes = std::uintmax_t{2} << 30;
/// Measuring the cache reads its whole folder, so it is done for one new file in this many.
constexpr std::uint64_t files_between_trims = 32;

/// Removes the files that were written longest ago, until the rest fit.
void trim_cache(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> files;
    for (std::filesystem::directory_iterator entry(folder, ignored); entry != end(entry); entry.increment(ignored))
        files.emplace_back(entry->last_write_time(ignored), entry->path());
    std::ranges::sort(files, std::greater());
    std::uintmax_t total = 0;
    for (const auto& [time, path] : files) {
        const std::uintmax_t bytes = file_size(path, ignored);
        if (!ignored) total += bytes;
        if (total > max_cached_bytes) remove(path, ignored);
    }
}

std::string checksum_of(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

} // namespace

CachedFile::CachedFile(std::string_view kind, std::initializer_list<std::span<const std::byte>> inputs,
                       std::string_view settings) {
    std::string digest(settings);
    for (const std::span<const std::byte> input : inputs) {
        const XXH128_hash_t part = XXH3_128bits(input.data(), input.size());
        digest += fmt::format(" {:x} {:x}", part.high64, part.low64);
    }
    const XXH128_hash_t hash = XXH3_128bits(digest.data(), digest.size());
    path_ = cache_folder() / kind / fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
    trims_ = hash.low64 % files_between_trims == 0;
}

std::optional<std::string> CachedFile::read() const {
    // A file ends with its checksum.
    std::string bytes = read_file(path_, max_cached_bytes).value_or("");
    const std::size_t length = bytes.size() - std::min(checksum_of({}).size(), bytes.size());
    if (!bytes.ends_with(checksum_of(std::string_view(bytes).substr(0, length)))) return std::nullopt;
    bytes.resize(length);
    return bytes;
}

void CachedFile::write(std::string bytes) const {
    std::error_code ignored;
    create_directories(path_.parent_path(), ignored);
    bytes += checksum_of(bytes);
    (void)write_file(path_, bytes);
    if (trims_) trim_cache(path_.parent_path());
}

} // namespace fold
