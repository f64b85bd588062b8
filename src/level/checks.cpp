// Finds what is wrong with a level as it stands.
#include "assets/variants.hpp"
#include "core/files.hpp"
#include "core/missing_files.hpp"
#include "level/blocked_openings.hpp"
#include "level/gltf_marks.hpp"
#include "level/level_state.hpp"
#include "level/white_out.hpp"
#include "scene/openings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>
#include <unordered_set>

namespace fold {
namespace {

using Kind = LinkedAssets::Kind;

Problem warning(const char* code, std::string message, std::string cure) {
    return {code, Severity::warning, std::move(message), std::move(cure)};
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known, const std::string& otherwise) {
    const std::string_view nearest =
        known.size() > 1000 ? "" : nearest_word(word, std::vector<std::string_view>(known.begin(), known.end()));
    return nearest.empty() ? otherwise : fmt::format("Did you mean {}?", in_quotes(nearest));
}

/// Checks what the objects and materials of one file name. Its instances are checked as files of their own.
class FileCheck {
public:
    FileCheck(const Document& document, std::vector<std::string> materials, ProblemList& found)
        : document_(document), scene_(document.scene), materials_(std::move(materials)), found_(found) {}

    void run() {
        for (const std::string& name : materials_) material(name);
        sky(scene_.root_environment(), {});
        each<Space>([&](const Space& space, ObjectId object) { sky(space, object); });
        each<Primitive>([&](const Primitive& mesh, ObjectId object) { uses_material(mesh.material, object); });
        each<Decal>([&](const Decal& decal, ObjectId object) { uses_material(decal.material, object); });
        each<ModelInstance>([&](const ModelInstance& shown, ObjectId object) { model(shown, object); });
        each<Sound>([&](const Sound& source, ObjectId object) { sound(source, object); });
        each<LevelInstance>([&](const LevelInstance& instance, ObjectId object) {
            if (instance.path.empty()) no_path("level", object);
        });
    }

private:
    template <class T>
    void each(const std::function<void(const T&, ObjectId)>& check) const {
        for (const ObjectId object : scene_.with<T>())
            if (!scene_.instance_of(object)) check(*scene_.get<T>(object), object);
    }

    void add(Problem problem, ObjectId object) {
        problem.file = document_.path;
        problem.object = object ? scene_.id(object) : "";
        problem.line = document_.listing(object).line;
        found_.add(std::move(problem));
    }

    void no_path(const char* component, ObjectId object) {
        add(warning("no-path", fmt::format("Its \"{}\" names no file.", component), "Give it a \"path\"."), object);
    }

    void asset(Kind kind, const std::string& path, ObjectId object, const std::string& user = "") {
        const Error* error = document_.assets.error(kind, path);
        if (error == nullptr) return;
        Problem problem = problem_from(*error, {});
        problem.message.insert(0, user);
        add(std::move(problem), object);
    }

    void sky(const Space& space, ObjectId object) {
        if (space.sky) asset(Kind::sky, space.sky->path, object, "The sky: ");
    }

    void material(const std::string& name) {
        const Material& material = *scene_.material(name);
        const std::string user = fmt::format("The material {}: ", in_quotes(name));
        for_each_asset(material, [&](Kind kind, const std::string& path) { asset(kind, path, {}, user); });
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

    void model(const ModelInstance& shown, ObjectId object) {
        asset(Kind::model, shown.path, object);
        if (!shown.model) return shown.path.empty() ? no_path("model", object) : void();
        std::vector<std::string> animations;
        if (!shown.animation.empty())
            for (const Model::Animation& animation : shown.model->animations) animations.push_back(animation.name);
        if (!shown.animation.empty() &&
            std::find(animations.begin(), animations.end(), shown.animation) == animations.end())
            add(warning("unknown-animation", fmt::format("Its model has no animation {}.", in_quotes(shown.animation)),
                        animations.empty() ? "Remove \"animation\"."
                                           : fmt::format("Choose one of: {}.", fmt::join(animations, ", "))),
                object);
        const std::vector<std::string>& variants = shown.model->variants;
        if (!shown.variant.empty() && find_variant(*shown.model, shown.variant) == variants.size())
            add(warning("unknown-variant", fmt::format("Its model has no variant {}.", in_quotes(shown.variant)),
                        variants.empty() ? "Remove \"variant\"."
                                         : fmt::format("Choose one of: {}.", fmt::join(variants, ", "))),
                object);
        if (!models_seen_.insert(shown.model.get()).second) return;
        for (const std::string& text : shown.model->warnings)
            add(warning("model-warning", text, "The rest of the model is shown."), object);
        if (!shown.path.empty() && has_marks(*shown.model))
            add(warning("model-has-marks",
                        fmt::format("{} marks portals or spaces, which a \"model\" ignores.", in_quotes(shown.path)),
                        "Show the file with \"level\" instead."),
                object);
    }

    void sound(const Sound& source, ObjectId object) {
        if (source.path.empty()) return source.file.empty() ? no_path("sound", object) : void();
        const std::filesystem::path file = resolve_path(document_.folder, source.path);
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

/// Checks what only the whole scene shows, with every instance in place.
class SceneCheck {
public:
    SceneCheck(const Level::State& level, ProblemList& found) : level_(level), scene_(level.scene()), found_(found) {}

    void instances() {
        std::set<std::string> said;
        for (const auto& [row, instance] : level_.instances) {
            if (!scene_.contains(instance.owner)) continue;
            if (instance.error && said.insert(instance.error->message).second)
                add(problem_from(*instance.error, {}), instance.owner);
            if (instance.document && instance.document->failure && instance.document->failure->line == 0 &&
                said.insert(instance.key).second) {
                Problem problem = *instance.document->failure;
                if (problem.message.find(problem.file) == std::string::npos)
                    problem.message.insert(0, problem.file + ": ");
                add(std::move(problem), instance.owner);
            }
            if (instance.document || !instance.asked.enabled || instance.asked.stream_within == 0) continue;
            absent_ids_.insert(instance.id);
            for (const auto& renamed : instance.asked.links)
                absent_links_.insert(level_.outer_link(instance, renamed.first));
        }
    }

    void portals() {
        std::vector<ObjectId> lonely;
        for (const std::vector<ObjectId>& ends : portals_by_link(scene_)) {
            const std::string& link = scene_.get<Portal>(ends.front())->link;
            if (ends.size() == 1 && !absent_links_.contains(link) && !names_absent_member(link))
                lonely.push_back(ends.front());
            if (ends.size() > 2) crowded(link, ends);
        }
        for (const ObjectId portal : lonely) alone(portal, lonely);
        const std::shared_ptr<const Topology> topology = scene_.topology();
        for (OpeningIndex index = 0; index < topology->openings().size(); ++index)
            if ((*topology)[index].partner < index) compare((*topology)[index], topology->exit_of(index));
    }

    void agents() {
        for (const ObjectId object : scene_.with<Agent>())
            if (const std::string& target = scene_.get<Agent>(object)->target;
                !target.empty() && !scene_.find(target) && !names_absent_member(target))
                add(warning("unknown-target", fmt::format("Its target {} is not an object.", in_quotes(target)),
                            "Write an object's id."),
                    object);
    }

    void walls() {
        for (const BlockedOpening& blocked : blocked_openings(scene_))
            add(warning(
                    "portal-faces-wall",
                    fmt::format("Its front, which is +Z, looks straight into {}.", in_quotes(scene_.id(blocked.wall))),
                    "Turn it half round, or move it onto the surface."),
                blocked.portal);
    }

    void lights() {
        for (WhiteOut& each : white_outs(scene_)) add(std::move(each.problem), each.seen_from);
    }

    void registered() {
        for (const LevelCheck& check : level_.options.checks)
            for (const Finding& finding : check(scene_)) {
                Problem problem = problem_from(finding.error, level_.own->path);
                problem.severity = finding.severity;
                if (scene_.contains(finding.object))
                    add(std::move(problem), finding.object);
                else
                    found_.add(std::move(problem));
            }
    }

private:
    void add(Problem problem, ObjectId object) {
        const Instance* holder = level_.instance_holding(object);
        const Document& document = level_.document_of(object);
        problem.file = document.path;
        problem.object = scene_.id(object);
        const std::size_t prefix = holder != nullptr ? std::min(holder->id.size() + 1, problem.object.size()) : 0;
        problem.line = document.listing(document.scene.find(problem.object.substr(prefix))).line;
        found_.add(std::move(problem));
    }

    /// Whether a name belongs to an instance that streaming has not loaded.
    bool names_absent_member(const std::string& name) const {
        for (std::size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1))
            if (absent_ids_.contains(name.substr(0, slash))) return true;
        return false;
    }

    /// Another lone portal whose link is nearly the same is probably the other end, misspelt.
    void alone(ObjectId portal, const std::vector<ObjectId>& lonely) {
        const std::string& link = scene_.get<Portal>(portal)->link;
        std::vector<std::string_view> others;
        for (std::size_t index = 0; index < lonely.size() && lonely.size() <= ProblemList::most_of_a_kind; ++index)
            if (lonely[index] != portal) others.emplace_back(scene_.get<Portal>(lonely[index])->link);
        const std::string_view nearest = nearest_word(link, others);
        add(warning("portal-alone",
                    fmt::format("No other enabled, visible portal has the link {}, so it opens on nothing.",
                                in_quotes(link)),
                    nearest.empty()
                        ? "Give a second portal that link, or make it a mirror."
                        : fmt::format(
                              "Give a second portal that link; the nearest without a partner is {}, where this is {}.",
                              spelt_out(nearest), spelt_out(link))),
            portal);
    }

    void crowded(const std::string& link, const std::vector<ObjectId>& ends) {
        std::vector<std::string> names;
        for (std::size_t index = 0; index < ends.size() && index < 8; ++index)
            names.push_back(in_quotes(scene_.id(ends[index])));
        add(warning("portal-crowded",
                    fmt::format("{} portals have the link {}, so none of them opens: {}{}.", ends.size(),
                                in_quotes(link), fmt::join(names, ", "), ends.size() > names.size() ? " and more" : ""),
                    "Give each pair a link of its own."),
            ends.back());
    }

    void compare(const Opening& opening, const Opening& partner) {
        const dvec2 ratio = opening.half_size * opening.scale / partner.half_size;
        if (opening.shape == partner.shape && glm::all(glm::lessThan(glm::abs(ratio - 1.0), dvec2(1e-4)))) return;
        const auto outline = [](const Opening& each) {
            return fmt::format("{} of {:g} by {:g} m",
                               each.shape == OpeningShape::ellipse ? "an ellipse" : "a rectangle", each.half_size.x * 2,
                               each.half_size.y * 2);
        };
        add(warning("portal-size-mismatch",
                    fmt::format("It is {}, and its partner {} is {}.", outline(opening),
                                in_quotes(scene_.id(partner.portal)), outline(partner)),
                    opening.resize ? "Give both one shape and the same proportions."
                                   : "Give both one shape and size, or set \"resize\" to scale what crosses."),
            opening.portal);
    }

    const Level::State& level_;
    const Scene& scene_;
    ProblemList& found_;
    std::set<std::string> absent_ids_;
    std::set<std::string> absent_links_;
};

} // namespace

std::vector<Problem> Level::problems() const {
    std::vector<Problem> all = state_->own->problems.listed();
    std::erase_if(all,
                  [&](const Problem& problem) { return !problem.object.empty() && !scene().find(problem.object); });
    ProblemList found;
    FileCheck(*state_->own, own_materials(), found).run();
    for (const auto& [key, document] : state_->documents) {
        if (document->failure && document->failure->line > 0) all.push_back(*document->failure);
        for (Problem& problem : document->problems.listed()) all.push_back(std::move(problem));
        FileCheck(*document, document->scene.material_names(), found).run();
    }
    SceneCheck check(*state_, found);
    check.instances();
    check.portals();
    check.agents();
    for (Problem& problem : found.listed()) all.push_back(std::move(problem));
    return all;
}

std::vector<Problem> Level::check() const {
    std::vector<Problem> all = problems();
    ProblemList found;
    SceneCheck check(*state_, found);
    check.walls();
    check.lights();
    check.registered();
    for (Problem& problem : found.listed()) all.push_back(std::move(problem));
    return all;
}

} // namespace fold
