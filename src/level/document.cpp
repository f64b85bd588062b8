#include "level/document.hpp"

#include "core/files.hpp"
#include "level/format/reader.hpp"
#include "level/gltf/marks.hpp"
#include "level/pulsar/pulsar.hpp"
#include "level/quake/quake.hpp"

#include <fmt/core.h>
#include <strings.h>

namespace fold {
namespace fs = std::filesystem;
namespace {

void finish(Document& document, const Result<>& read) {
    if (read) return document.assets.link_all(document.scene);
    document.failure = problem_from(read.error(), document.path);
    document.failure->line = document.failed_line;
    document.scene = {};
    document.problems = {};
}

Result<> read_json_file(Document& document, const LevelOptions& options) {
    auto text = read_file(document.path, max_level_bytes);
    if (!text) return fail(text.error());
    auto read = read_level(document, std::move(*text));
    if (read || read.error().code != "pulsar-level") return read;
    document.scene = {};
    document.problems = {};
    document.listings = {};
    document.unread_values = 0;
    document.origin = Document::Origin::pulsar;
    return read_pulsar(document, options);
}

} // namespace

void ProblemList::add(Problem problem) {
    if (++counts_[problem.code] <= most_of_a_kind) kept_.push_back(std::move(problem));
}

std::vector<Problem> ProblemList::listed() const {
    std::vector<Problem> all = kept_;
    std::map<std::string, std::size_t> counts = counts_;
    for (const Problem& problem : kept_)
        if (const std::size_t count = std::exchange(counts[problem.code], 0); count > most_of_a_kind)
            all.push_back(
                {.code = problem.code,
                 .severity = problem.severity,
                 .message = fmt::format("{} more problems of this kind are not listed.", count - most_of_a_kind),
                 .cure = "Fix those above, and check again.",
                 .file = problem.file});
    return all;
}

bool is_gltf(const fs::path& path) {
    return strcasecmp(path.extension().c_str(), ".gltf") == 0 || strcasecmp(path.extension().c_str(), ".glb") == 0;
}

fs::path file_identity(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    const fs::path canonical = fs::weakly_canonical(absolute, error);
    return error ? absolute : canonical;
}

std::shared_ptr<Document> read_document(const fs::path& path, const LevelOptions& options, bool opened) {
    auto document = std::make_shared<Document>(path, file_identity(path).parent_path(), options);
    document->stamps.push_back(FileStamp::of(file_identity(path)));
    if (is_quake_map(path))
        finish(*document, read_quake_map(*document, options, opened));
    else
        finish(*document, is_gltf(path) ? read_gltf(*document, options, opened) : read_json_file(*document, options));
    return document;
}

std::shared_ptr<Document> parse_document(std::string text, const fs::path& folder, const LevelOptions& options) {
    auto document = std::make_shared<Document>("", file_identity(folder.empty() ? "." : folder), options);
    finish(*document, read_level(*document, std::move(text)));
    return document;
}

Problem problem_from(const Error& error, const fs::path& file, const std::string& object) {
    const std::size_t stop = error.message.rfind(". ");
    const bool has_cure = stop != std::string::npos;
    return {.code = error.code,
            .message = has_cure ? error.message.substr(0, stop + 1) : error.message,
            .cure = has_cure ? error.message.substr(stop + 2) : "Repair the file, or name another.",
            .file = file,
            .object = object};
}

Error error_from(const Problem& problem) {
    std::string place = problem.line > 0 ? fmt::format("{}:{}", problem.file, problem.line) : problem.file;
    if (problem.message.starts_with(place)) place.clear();
    return {problem.code, fmt::format("{}{}{} {}", place, place.empty() ? "" : ": ", problem.message, problem.cure)};
}

std::string to_string(const Problem& problem) {
    std::string text = problem.file;
    if (problem.line > 0) text += fmt::format("{}{}", text.empty() ? "line " : ":", problem.line);
    text += fmt::format("{}{}: ", text.empty() ? "" : ": ", problem.severity == Severity::error ? "error" : "warning");
    if (!problem.object.empty()) text += in_quotes(problem.object) + ": ";
    text += fmt::format("{} {} [{}]", problem.message, problem.cure, problem.code);
    std::string printable;
    for (const char letter : text)
        printable +=
            (letter & 0xFF) < ' ' || letter == 0x7F ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
    return printable;
}

} // namespace fold
