#pragma once

#include "level/files/linked_assets.hpp"
#include "level/format/record.hpp"

#include <foldspace/level/level.hpp>

namespace fold {

inline constexpr std::uintmax_t max_level_bytes = std::uintmax_t{1} << 30;

/// Problems, up to a number that someone might read. The rest are counted.
class ProblemList {
public:
    static constexpr std::size_t most_of_a_kind = 200;

    void add(Problem problem);
    /// Those kept, and for each code that had more a last one that says how many.
    std::vector<Problem> listed() const;

private:
    std::vector<Problem> kept_;
    std::map<std::string, std::size_t> counts_;
};

/// Where an object stood in its file.
struct Listing {
    ObjectId object;
    std::uint32_t index = UINT32_MAX;
    int line = 0;
};

/// The content of one file, or of one level built in memory.
struct Document {
    enum class Origin { level, pulsar, quake, gltf, memory };

    Document(std::filesystem::path file, const std::filesystem::path& its_folder, const LevelOptions& options)
        : path(std::move(file)), folder(its_folder), assets(options.assets, its_folder) {}

    /// An object that was not read from the file comes last, on no line.
    Listing listing(ObjectId object) const {
        return object.row < listings.size() && listings[object.row].object == object ? listings[object.row]
                                                                                     : Listing{object};
    }

    std::filesystem::path path;   ///< As messages name it.
    std::filesystem::path folder; ///< Absolute. Paths in it are relative to this.
    Origin origin = Origin::level;
    std::vector<FileStamp> stamps;
    /// Why the file could not be read the last time. The content is the last that was good, if any.
    std::optional<Problem> failure;
    int failed_line = 0; ///< A reader that fails sets it, if it knows.

    Scene scene;
    LinkedAssets assets;
    ProblemList problems;          ///< Those found in reading.
    std::vector<Listing> listings; ///< By row.
    std::size_t text_bytes = 0;

    // What only saving needs.
    bool has_comments = false;
    std::size_t unread_values = 0;
    std::string schema;
    UnknownKeys unknown; ///< Outside the objects. The top-level "data" is kept here too.
};

/// By its name.
bool is_gltf(const std::filesystem::path& path);

/// One spelling for every path that leads to a file.
std::filesystem::path file_identity(const std::filesystem::path& path);

/// Reads a level, a Quake map, a Pulsar level or a glTF file, and loads its assets. Any thread may call it. A glTF file
/// that is `opened` itself becomes one object that names it, so that the level can be saved.
std::shared_ptr<Document> read_document(const std::filesystem::path& path, const LevelOptions& options, bool opened);
std::shared_ptr<Document> parse_document(std::string text, const std::filesystem::path& folder,
                                         const LevelOptions& options);

/// A problem from a library's error, whose last sentence is its cure.
Problem problem_from(const Error& error, const std::filesystem::path& file, const std::string& object = "");
Error error_from(const Problem& problem);

} // namespace fold
