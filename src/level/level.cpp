#include "core/files.hpp"
#include "level/files/named_files.hpp"
#include "level/format/writer.hpp"
#include "level/state.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

// Error "save-loses-content": Saving would drop something that `save_losses` lists, and that was not accepted.

namespace fold {
namespace fs = std::filesystem;
namespace {

/// The options with a library in them.
LevelOptions completed(LevelOptions options) {
    if (!options.assets) options.assets = std::make_shared<AssetLibrary>();
    return options;
}

} // namespace

Level::State::State(LevelOptions its_options, std::shared_ptr<Document> document)
    : options(std::move(its_options)), own(std::move(document)), feed(own->scene.subscribe()) {
    if (!own->path.empty() && own->origin != Document::Origin::gltf) own_key = file_identity(own->path);
    reconcile();
}

Level::Level(std::unique_ptr<State> state) : state_(std::move(state)) {}

Level::Level(LevelOptions options) {
    options = completed(std::move(options));
    state_ = std::make_unique<State>(options, std::make_shared<Document>("", file_identity("."), options));
}

Result<Level> Level::open(const fs::path& path, LevelOptions options) {
    const ProfileSpan span("open a level");
    options = completed(std::move(options));
    std::shared_ptr<Document> document = read_document(path, options, true);
    if (document->failure) return fail(error_from(*document->failure));
    return Level(std::make_unique<State>(options, std::move(document)));
}

Result<Level> Level::from_text(std::string text, const fs::path& folder, LevelOptions options) {
    options = completed(std::move(options));
    std::shared_ptr<Document> document = parse_document(std::move(text), folder, options);
    if (document->failure) return fail(error_from(*document->failure));
    return Level(std::make_unique<State>(options, std::move(document)));
}

std::vector<Problem> check_file(const fs::path& path, LevelOptions options) {
    options = completed(std::move(options));
    std::shared_ptr<Document> document = read_document(path, options, true);
    if (document->failure) return {*document->failure};
    return Level(std::make_unique<Level::State>(options, std::move(document))).check();
}

Level::Level(Level&&) noexcept = default;
Level& Level::operator=(Level&&) noexcept = default;
Level::~Level() = default;

Scene& Level::scene() {
    return state_->scene();
}

const Scene& Level::scene() const {
    return state_->scene();
}

const std::shared_ptr<AssetLibrary>& Level::assets() const {
    return state_->options.assets;
}

const fs::path& Level::path() const {
    return state_->own->path;
}

bool Level::has_level_file() const {
    return !path().empty() && state_->own->origin == Document::Origin::level;
}

fs::path Level::file_named(const std::string& path, ObjectId object) const {
    return resolve_path(state_->document_of(object).folder, path);
}

std::string Level::path_to(const fs::path& file) const {
    return relative_path(file, state_->own->folder);
}

std::vector<std::string> Level::own_materials() const {
    std::vector<std::string> names = scene().material_names();
    std::erase_if(names, [&](const std::string& name) { return state_->imported_materials.contains(name); });
    return names;
}

Data Level::data() const {
    const auto kept = state_->own->unknown.find({"data"});
    return kept != state_->own->unknown.end() ? Data::parse(kept->second).value_or(Data()) : Data();
}

void Level::set_data(const Data& data) {
    if (data.is_null())
        state_->own->unknown.erase({"data"});
    else
        state_->own->unknown[{"data"}] = data.to_json();
}

void Level::reconcile() {
    state_->reconcile();
}

void Level::define(const std::string& name, Scene content) {
    // If it comes from another level, its instances are shown afresh here.
    for (std::uint32_t row = 0; row < content.row_count(); ++row)
        if (const ObjectId object = content.at_row(row); object && content.instance_of(object))
            (void)content.destroy(object);
    auto document = std::make_shared<Document>(name, state_->own->folder, state_->options);
    document->origin = Document::Origin::memory;
    document->scene = std::move(content);
    document->assets.link_all(document->scene);
    state_->replace(memory_key(name), std::move(document));
}

std::string Level::to_text(const fs::path& folder) const {
    return write_level(*state_->own, own_materials(), folder.empty() ? state_->own->folder : file_identity(folder));
}

Result<> Level::save(const SaveOptions& options) {
    Document& own = *state_->own;
    const fs::path target = options.path.empty() ? path() : options.path;
    const fs::path identity = file_identity(target);
    if (target.empty() || (!has_level_file() && !path().empty() && identity == file_identity(path())))
        return fail("needs-a-path", "The level has no file in Foldspace's format. Name one that ends in .level.json.");
    if (state_->documents.contains(identity))
        return fail("level-cycle", fmt::format("{} is shown inside this level, which would then be inside itself. "
                                               "Choose another name.",
                                               target.string()));
    std::error_code absent;
    if (identity != state_->own_key && fs::exists(identity, absent))
        if (Result<> free = check_not_named(files_named(*state_), identity); !free) return free;
    const std::vector<std::string> losses = options.accept_losses ? std::vector<std::string>() : save_losses();
    if (!losses.empty())
        return fail("save-loses-content", fmt::format("Saving {} would lose something. {} Accept that to save.",
                                                      target.string(), fmt::join(losses, " ")));
    if (auto written = write_file(target, write_level(own, own_materials(), identity.parent_path())); !written)
        return written;

    ProblemList remaining;
    for (Problem& problem : own.problems.listed()) {
        problem.file = target;
        problem.line = 0;
        if (problem.code == "unknown-key") remaining.add(std::move(problem));
    }
    own.problems = std::move(remaining);
    for (Listing& listing : own.listings) listing.line = 0;
    own.path = target;
    own.origin = Document::Origin::level;
    own.stamps = {FileStamp::of(identity)};
    own.has_comments = false;
    own.unread_values = 0;
    state_->own_key = identity;
    return {};
}

} // namespace fold
