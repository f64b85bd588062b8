// Finds what is wrong with a level as it stands.
#include "level/checks/blocked_openings.hpp"
#include "level/checks/file_check.hpp"
#include "level/checks/white_out.hpp"
#include "level/spelling.hpp"
#include "level/state.hpp"
#include "scene/names.hpp"
#include "scene/openings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

// Error "portal-buried": A portal is inside a solid.
// Error "portal-crowded": More than two portals share a link, so none of them opens.
// Error "portal-size-mismatch": Two partners differ in shape or size.
// Error "unknown-target": A component names an object that does not exist.

namespace fold {
namespace {

constexpr std::size_t most_ends_named = 8;
/// The share by which partners may differ in size.
constexpr double size_tolerance = 1e-4;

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

    void targets() {
        for (const ObjectId object : objects_naming(scene_, FieldType::object))
            for_each_name(scene_, object, FieldType::object, [&](const Field& field, const std::string& id) {
                if (scene_.find(id) || names_absent_member(id)) return;
                add(warning("unknown-target", fmt::format("Its {} {} is not an object.", field.key, in_quotes(id)),
                            "Write an object's id."),
                    object);
            });
    }

    void walls() {
        for (const BlockedOpening& blocked : blocked_openings(scene_))
            if (blocked.depth > 0)
                add(warning("portal-buried",
                            fmt::format("It is {:.3g} m deep inside {}.", blocked.depth,
                                        in_quotes(scene_.id(blocked.wall))),
                            "Move it onto the surface."),
                    blocked.portal);
            else
                add(warning("portal-faces-wall",
                            fmt::format("Its front, which is +Z, looks straight into {}.",
                                        in_quotes(scene_.id(blocked.wall))),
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
        for (std::size_t index = 0; index < ends.size() && index < most_ends_named; ++index)
            names.push_back(in_quotes(scene_.id(ends[index])));
        for (const ObjectId end : ends)
            add(warning("portal-crowded",
                        fmt::format("{} portals have the link {}, so none of them opens: {}{}.", ends.size(),
                                    in_quotes(link), fmt::join(names, ", "),
                                    ends.size() > names.size() ? " and more" : ""),
                        "Give each pair a link of its own."),
                end);
    }

    void compare(const Opening& opening, const Opening& partner) {
        const dvec2 ratio = opening.half_size * opening.scale / partner.half_size;
        if (opening.shape == partner.shape && glm::all(glm::lessThan(glm::abs(ratio - 1.0), dvec2(size_tolerance))))
            return;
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
    check_document(*state_->own, own_materials(), found);
    for (const auto& [key, document] : state_->documents) {
        if (document->failure && document->failure->line > 0) all.push_back(*document->failure);
        for (Problem& problem : document->problems.listed()) all.push_back(std::move(problem));
        check_document(*document, document->scene.material_names(), found);
    }
    SceneCheck check(*state_, found);
    check.instances();
    check.portals();
    check.targets();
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
