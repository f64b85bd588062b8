#include "core/missing_files.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

// Error "missing-file": A path leads to nothing. The message names a file that differs only in case or spelling.

namespace fold {
namespace fs = std::filesystem;
namespace {

/// A level may miss thousands of files in one folder, and each is looked for.
constexpr int most_names_compared = 20'000;

/// Bytes that are not UTF-8 stay as they are.
std::string mapped_by_unicode(const std::string& name, int options) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), static_cast<utf8proc_ssize_t>(name.size()),
                     &bytes, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
    return length < 0 ? name : std::string(bytes, bytes + length);
}

std::string normalised_name(const std::string& name) {
    return mapped_by_unicode(name, UTF8PROC_DECOMPOSE);
}

std::string caseless_name(const std::string& name) {
    return mapped_by_unicode(name, UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
}

std::optional<fs::path> respelt_in(const fs::path& folder, const fs::path& name) {
    const std::string wanted = caseless_name(name);
    std::error_code error;
    fs::directory_iterator entry(folder.empty() ? "." : folder, error);
    for (int seen = 0; !error && entry != fs::directory_iterator() && seen < most_names_compared; ++seen) {
        std::error_code ignored;
        if (caseless_name(entry->path().filename()) == wanted && entry->exists(ignored))
            return entry->path().filename();
        entry.increment(error);
    }
    return std::nullopt;
}

} // namespace

std::optional<fs::path> find_respelt(const fs::path& path) {
    fs::path found;
    for (const fs::path& name : path) {
        std::error_code ignored;
        const std::optional<fs::path> next = fs::exists(found / name, ignored) ? name : respelt_in(found, name);
        if (!next) return std::nullopt;
        found /= *next;
    }
    return found == path ? std::nullopt : std::optional(found);
}

Error missing_file(const fs::path& path) {
    const std::optional<fs::path> respelt = find_respelt(path);
    if (!respelt) return {"missing-file", fmt::format("{} does not exist. Check the path.", path.string())};
    const bool looks_the_same =
        normalised_name(respelt->lexically_normal()) == normalised_name(path.lexically_normal());
    return {"missing-file",
            fmt::format("{} does not exist, but {} does, which {}. Copy that name, or rename the file.", path.string(),
                        respelt->string(),
                        looks_the_same ? "has another Unicode spelling of the same letters" : "differs in case")};
}

} // namespace fold
