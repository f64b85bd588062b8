#include "level/checks/file_check.hpp"

#include "assets/brush/polytope.hpp"
#include "assets/variants.hpp"
#include "core/files.hpp"
#include "core/missing_files.hpp"
#include "level/brushes/derived_models.hpp"
#include "level/gltf/marks.hpp"
#include "level/spelling.hpp"
#include "scene/erased.hpp"
#include "scene/posing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

// Error "bad-brush": A brush has no volume, or cannot be built. It is left out.
// Error "unknown-node": A model has no node of a name that is to be hidden, animated or attached to.
// Error "model-warning": Part of a model was repaired or left out. The rest is shown.
// Error "no-path": A component that needs a file names none.
// Error "unknown-parameter": A material sets a parameter that its graph does not have.

namespace fold {
namespace {

constexpr std::size_t most_words_compared = 1000;

std::string suggestion(std::string_view word, const std::vector<std::string>& known, const std::string& otherwise) {
    if (known.size() > most_words_compared) return otherwise;
    const std::string hint = likely_meant(word, {known.begin(), known.end()});
    return hint.empty() ? otherwise : hint.substr(1);
}

class FileCheck {
public:
    FileCheck(const Document& document, std::vector<std::string> materials, ProblemList& found)
        : document_(document), scene_(document.scene), materials_(std::move(materials)), found_(found) {}

    void run() {
        for (const std::string& name : materials_) material(name);
        files(environment_record(), &scene_.root_environment(), {});
        for (const Record* record : component_records())
            for (const ObjectId object : objects_with(scene_, *record->type))
                if (!scene_.instance_of(object)) component(*record, object);
    }

private:
    void component(const Record& record, ObjectId object) {
        const void* value = find_component(scene_, object, *record.type);
        files(record, value, object);
        for_each_field(record, value, [&](const Field& field, const void*, const void* held) {
            if (field.type == FieldType::material) uses_material(value_at<std::string>(held), object);
        });
        if (record.type->type == typeid(ModelInstance)) model(value_at<ModelInstance>(value), object);
        if (record.type->type == typeid(Bone)) bone(value_at<Bone>(value), object);
        if (record.type->type == typeid(Brush)) brush(value_at<Brush>(value), object);
    }

    void brush(const Brush& solid, ObjectId object) {
        if (solid.points.size() > max_brush_points)
            add(warning("bad-brush", fmt::format("Its brush has more than {} points.", max_brush_points),
                        "Split it into several brushes, or use a model."),
                object);
        else if (!solid.points.empty() && !csg::spans_volume(solid.points))
            add(warning("bad-brush", "Its brush's points all lie in one plane, so it has no volume.",
                        "Give it four or more points that do not."),
                object);
        else if (has_own_model(scene_, object))
            add(warning("bad-brush", "It has both a brush and a model, and shows only the model.",
                        "Give one of them an object of its own."),
                object);
    }

    void add(Problem problem, ObjectId object) {
        problem.file = document_.path;
        problem.object = object ? scene_.id(object) : "";
        problem.line = document_.listing(object).line;
        found_.add(std::move(problem));
    }

    /// `user` starts each message, where no object says whose file it is.
    void files(const Record& record, const void* value, ObjectId object, const std::string& user = "") {
        for_each_asset(record, value, [&](LinkedAssets::Kind kind, const std::string& path) {
            const Error* error = document_.assets.error(kind, path);
            if (error == nullptr) return;
            Problem problem = problem_from(*error, {});
            problem.message.insert(0, kind == LinkedAssets::Kind::sky && &record == &environment_record() ? "The sky: "
                                                                                                          : user);
            add(std::move(problem), object);
        });
        for_each_field(record, value, [&](const Field& field, const void* owner, const void* held) {
            if (field.type != FieldType::file) return;
            const auto& path = value_at<std::string>(held);
            if (path.empty() && field.needed && !is_loaded(field, owner))
                add(warning("no-path", fmt::format("Its \"{}\" names no file.", record.key),
                            fmt::format("Give it a \"{}\".", field.key)),
                    object);
            const bool is_read_later = field.loaded == Loaded::nothing || field.loaded == Loaded::whole_path;
            if (!path.empty() && is_read_later) file_is_there(path, object);
        });
    }

    void material(const std::string& name) {
        const Material& material = *scene_.material(name);
        const std::string user = fmt::format("The material {}: ", in_quotes(name));
        files(material_record(), &material, {}, user);
        if (!material.graph && (!material.graph_path.empty() || !material.graph_source.empty())) return;
        std::vector<std::string> known;
        if (material.graph)
            for (const MaterialGraph::Parameter& parameter : material.graph->parameters)
                known.push_back(parameter.name);
        for (const auto& [parameter, value] : material.parameters)
            if (std::find(known.begin(), known.end(), parameter) == known.end())
                add(warning("unknown-parameter",
                            fmt::format("{}its graph has no parameter {}.", user, in_quotes(parameter)),
                            suggestion(parameter, known, "Remove it.")),
                    {});
    }

    void uses_material(const std::string& name, ObjectId object) {
        if (name.empty() || scene_.material(name)) return;
        const bool worth_a_search = ++unknown_materials_ <= ProblemList::most_of_a_kind;
        add(warning("unknown-material",
                    fmt::format("There is no material {}, so the default is used.", in_quotes(name)),
                    worth_a_search ? suggestion(name, materials_, "Add it to \"materials\".") : ""),
            object);
    }

    void uses_clip(const Model& model, const std::string& clip, ObjectId object) {
        if (clip.empty() || find_animation(model, clip) != nullptr) return;
        std::vector<std::string> names;
        for (const Model::Animation& animation : model.animations) names.push_back(animation.name);
        add(warning("unknown-animation", fmt::format("Its model has no animation {}.", in_quotes(clip)),
                    names.empty() ? "Remove \"animation\"."
                                  : fmt::format("Choose one of: {}.", fmt::join(names, ", "))),
            object);
    }

    void uses_node(const Model& model, const std::string& node, const char* whose, ObjectId object) {
        if (node.empty() || find_node(model, node)) return;
        std::vector<std::string> names;
        for (const Model::Node& known : model.nodes) names.push_back(known.name);
        add(warning("unknown-node", fmt::format("{} model has no node {}.", whose, in_quotes(node)),
                    suggestion(node, names, "Correct or remove the name.")),
            object);
    }

    void animations(const Playing& playing, ObjectId object) {
        std::vector<AnimationTrack> tracks{playing.own_track()};
        if (playing.animator != nullptr) {
            tracks.insert(tracks.end(), playing.animator->layers.begin(), playing.animator->layers.end());
            for (const AnimationBlend& blend : playing.animator->blends)
                for (const BlendPoint& point : blend.clips) uses_clip(playing.model(), point.clip, object);
        }
        for (const AnimationTrack& track : tracks) {
            if (playing.blend(track.clip) == nullptr) uses_clip(playing.model(), track.clip, object);
            uses_node(playing.model(), track.part, "Its", object);
        }
    }

    void bone(const Bone& held, ObjectId object) {
        const auto* shown = scene_.get<ModelInstance>(scene_.parent(object));
        if (shown == nullptr)
            add(warning("unknown-node", "It has a bone, and its parent has no model.", "Make it a child of one."),
                object);
        else if (shown->model)
            uses_node(*shown->model, held.name, "Its parent's", object);
    }

    void model(const ModelInstance& shown, ObjectId object) {
        if (!shown.model) return;
        animations(playing_of(scene_, object), object);
        const std::vector<std::string>& variants = shown.model->variants;
        if (!shown.variant.empty() && find_variant(*shown.model, shown.variant) == variants.size())
            add(warning("unknown-variant", fmt::format("Its model has no variant {}.", in_quotes(shown.variant)),
                        variants.empty() ? "Remove \"variant\"."
                                         : fmt::format("Choose one of: {}.", fmt::join(variants, ", "))),
                object);
        for (const std::string& name : shown.hidden)
            if (std::ranges::find(shown.model->nodes, name, &Model::Node::name) == shown.model->nodes.end())
                add(warning("unknown-node", fmt::format("Its model has no node {} to hide.", in_quotes(name)),
                            "Correct or remove the name."),
                    object);
        if (shown.model->derived) return;
        if (!models_seen_.insert(shown.model.get()).second) return;
        for (const std::string& text : shown.model->warnings)
            add(warning("model-warning", text, "The rest of the model is shown."), object);
        if (!shown.path.empty() && has_marks(*shown.model))
            add(warning("model-has-marks",
                        fmt::format("{} marks portals or spaces, which a \"model\" ignores.", in_quotes(shown.path)),
                        "Show the file with \"level\" instead."),
                object);
    }

    void file_is_there(const std::string& path, ObjectId object) {
        const std::filesystem::path file = resolve_path(document_.folder, path);
        std::error_code ignored;
        if (!std::filesystem::exists(file, ignored))
            add(problem_from(missing_file(file), {}), object);
        else if (!std::filesystem::is_regular_file(file, ignored))
            add({"missing-file", Severity::error, fmt::format("{} is not a file.", file.string()), "Check the path."},
                object);
    }

    const Document& document_;
    const Scene& scene_;
    std::vector<std::string> materials_;
    ProblemList& found_;
    std::unordered_set<const Model*> models_seen_;
    std::size_t unknown_materials_ = 0;
};

} // namespace

void check_document(const Document& document, std::vector<std::string> materials, ProblemList& found) {
    FileCheck(document, std::move(materials), found).run();
}

} // namespace fold
