#include <foldspace/level/level.hpp>

#include "level/checks/blocked_openings.hpp"
#include "scene/names.hpp"
#include "scene/openings.hpp"

#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>

#include <algorithm>

namespace fold {
namespace {

struct Fix {
    std::string label;
    std::function<Result<>(Scene&)> apply;
};

/// The level's own portals that share a portal's link, in order.
std::vector<ObjectId> own_ends(const Scene& scene, ObjectId portal, std::size_t& all) {
    for (std::vector<ObjectId>& ends : portals_by_link(scene)) {
        if (std::find(ends.begin(), ends.end(), portal) == ends.end()) continue;
        all = ends.size();
        std::erase_if(ends, [&](ObjectId end) { return static_cast<bool>(scene.instance_of(end)); });
        return std::move(ends);
    }
    return {};
}

Result<> change_portal(Scene& scene, ObjectId object, const std::function<void(Portal&)>& change) {
    Portal portal = *scene.get<Portal>(object);
    change(portal);
    return scene.set(object, portal);
}

Result<> add_partner(Scene& scene, ObjectId object) {
    const Portal portal = *scene.get<Portal>(object);
    Transform beside = scene.transform(object);
    constexpr double widths_apart = 1.5;
    beside.position += beside.rotation * dvec3(widths_apart * portal.width * beside.scale.x, 0, 0);
    return scene.create({.id = fresh_id(scene, scene.id(object)), .parent = scene.parent(object), .transform = beside})
        .and_then([&](ObjectId partner) { return scene.set(partner, portal); });
}

Result<> turn_round(Scene& scene, ObjectId object) {
    Transform turned = scene.transform(object);
    turned.rotation *= dquat(0, 0, 1, 0);
    return scene.set_transform(object, turned);
}

Result<> unbury(Scene& scene, ObjectId object) {
    const std::vector<BlockedOpening> blocked = blocked_openings(scene);
    const auto buried = std::ranges::find(blocked, object, &BlockedOpening::portal);
    if (buried == blocked.end()) return {};
    const dmat4 pose = scene.pose(object).space_from_local;
    const dvec3 out = glm::normalize(dvec3(pose[2])) * buried->depth;
    return set_pose(scene, object, to_matrix({out}) * pose).map([](const Edited&) {});
}

std::optional<Fix> thin_the_crowd(const Scene& scene, ObjectId object) {
    std::size_t all = 0;
    const std::vector<ObjectId> ends = own_ends(scene, object, all);
    if (all < 3 || ends.empty()) return std::nullopt;
    if (all == 3 || ends.size() == 1)
        return Fix{"Disable " + scene.id(ends.back()), [last = ends.back()](Scene& edited) {
                       return change_portal(edited, last, [](Portal& portal) { portal.enabled = false; });
                   }};
    return Fix{"Give the last pair a link of its own", [ends](Scene& edited) {
                   const std::string link = fresh_link(edited, edited.get<Portal>(ends.back())->link);
                   const auto relink = [&](Portal& portal) { portal.link = link; };
                   return change_portal(edited, ends.back(), relink).and_then([&] {
                       return change_portal(edited, ends[ends.size() - 2], relink);
                   });
               }};
}

std::optional<Fix> match_partner(const Scene& scene, ObjectId object) {
    const std::shared_ptr<const Topology> topology = scene.topology();
    OpeningIndex index = topology->find(object);
    if (index != no_opening && scene.instance_of(object)) index = (*topology)[index].partner;
    if (index == no_opening || scene.instance_of((*topology)[index].portal)) return std::nullopt;
    const Opening opening = (*topology)[index];
    const Opening partner = topology->exit_of(index);
    return Fix{"Make " + scene.id(opening.portal) + " match its partner", [=](Scene& edited) {
                   const dvec2 stretch = partner.half_size / (opening.half_size * opening.scale);
                   return change_portal(edited, opening.portal, [&](Portal& portal) {
                       portal.width *= stretch.x;
                       portal.height *= stretch.y;
                       portal.shape = partner.shape;
                   });
               }};
}

std::optional<Fix> add_missing_material(const Scene& scene, ObjectId object) {
    std::optional<Fix> fix;
    for_each_name(scene, object, FieldType::material, [&](const Field&, const std::string& name) {
        if (!fix && !scene.material(name))
            fix = Fix{"Add the material", [name](Scene& edited) { return edited.set_material(name, {}); }};
    });
    return fix;
}

std::optional<Fix> fix_for(const Scene& scene, const Problem& problem) {
    const ObjectId object = scene.find(problem.object);
    if (!object) return std::nullopt;
    const bool is_portal = scene.get<Portal>(object) != nullptr;
    if (is_portal && problem.code == "portal-crowded") return thin_the_crowd(scene, object);
    if (is_portal && problem.code == "portal-size-mismatch") return match_partner(scene, object);
    if (scene.instance_of(object)) return std::nullopt;
    if (is_portal && problem.code == "portal-alone")
        return Fix{"Add the other end", [=](Scene& edited) { return add_partner(edited, object); }};
    if (is_portal && problem.code == "portal-faces-wall")
        return Fix{"Turn it round", [=](Scene& edited) { return turn_round(edited, object); }};
    if (is_portal && problem.code == "portal-buried")
        return Fix{"Move it to the surface", [=](Scene& edited) { return unbury(edited, object); }};
    if (problem.code == "unknown-material") return add_missing_material(scene, object);
    return std::nullopt;
}

} // namespace

std::optional<std::string> quick_fix_label(const Scene& scene, const Problem& problem) {
    const std::optional<Fix> fix = fix_for(scene, problem);
    return fix ? std::optional(fix->label) : std::nullopt;
}

Result<> quick_fix(Scene& scene, const Problem& problem) {
    const std::optional<Fix> fix = fix_for(scene, problem);
    if (!fix) return fail("no-fix", "This problem has no quick fix. " + problem.cure);
    Transaction transaction(scene, fix->label);
    Result<> applied = fix->apply(scene);
    if (applied) transaction.commit();
    return applied;
}

} // namespace fold
