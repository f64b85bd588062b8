#include "shipping/destination.hpp"

#include "core/exported.hpp"
#include "core/failure.hpp"
#include "core/files.hpp"
#include "shipping/tools.hpp"

#include <fmt/core.h>
#include <foldspace/core/data.hpp>

#include <algorithm>

// Error "not-an-export": A game would be exported over files that no export made.

namespace fold::shipping {
namespace fs = std::filesystem;
namespace {

constexpr const char* drafts = ".unfinished-export";
constexpr std::uintmax_t max_manifest_bytes = 1 << 20;

/// What an earlier export wrote in a folder. Nothing, if it is not one.
std::vector<fs::path> earlier_export(const fs::path& folder) {
    const Data manifest = read_file(folder / exported::engine_folder / exported::manifest, max_manifest_bytes)
                              .and_then(Data::parse)
                              .value_or(Data());
    const fs::path name = manifest["name"].text().value_or("");
    if (manifest["foldspace_export"].is_null()) return {};
    std::vector written{folder / exported::data_folder, folder / exported::licence_folder};
    if (name == name.filename() && fs::is_regular_file(folder / name)) written.push_back(folder / name);
    // Last, so that a folder whose removal is cut short is still known for an export.
    written.push_back(folder / exported::engine_folder);
    return written;
}

bool holds_only_a_draft(const fs::path& folder) {
    return std::all_of(fs::directory_iterator(folder), fs::directory_iterator(),
                       [](const fs::directory_entry& entry) { return entry.path().filename() == drafts; });
}

[[noreturn]] void refuse_to_replace(const fs::path& path) {
    throw Failure("not-an-export",
                  fmt::format("{} exists, and no export made it. Export to another folder.", path.string()));
}

} // namespace

Destination::Destination(const fs::path& folder, const std::string& name) {
    if (fs::exists(folder) && !fs::is_directory(folder)) refuse_to_replace(folder);
    is_new_ = fs::create_directories(folder);
    folder_ = fs::canonical(folder);
    earlier_ = earlier_export(folder_);
    if (earlier_.empty() && !holds_only_a_draft(folder_)) refuse_to_replace(folder);
    if (fs::exists(fs::symlink_status(folder_ / name)) && !replaces(folder_ / name)) refuse_to_replace(folder / name);
    draft_ = folder_ / drafts / name;
    fs::remove_all(folder_ / drafts);
    fs::create_directories(draft_);
}

Destination::~Destination() {
    std::error_code left_behind;
    fs::remove_all(folder_ / drafts, left_behind);
    // This leaves a folder that holds anything.
    if (is_new_) fs::remove(folder_, left_behind);
}

bool Destination::replaces(const fs::path& file) const {
    return std::ranges::any_of(earlier_, [&](const fs::path& written) { return lies_within(file, written); });
}

void Destination::finish() {
    for (const fs::path& written : earlier_) fs::remove_all(written);
    const fs::path program = draft_.filename();
    for (const char* part : {exported::engine_folder, exported::data_folder, exported::licence_folder, program.c_str()})
        fs::rename(draft_ / part, folder_ / part);
}

} // namespace fold::shipping
