#include "topology/limits.hpp"
#include "topology/moves.hpp"

#include <foldspace/topology/topology.hpp>

#include <cassert>
#include <cmath>

namespace fold {
namespace {

void join(Opening& entry, const Opening& exit) {
    entry.scale = entry.resize ? exit.half_size.y / entry.half_size.y : 1;
    const dvec3 flip = (entry.mirror ? dvec3(1, 1, -1) : dvec3(-1, 1, -1)) * entry.scale;
    entry.opening_from_space = inverse_affine(entry.space_from_opening);
    entry.exit_from_entry = exit.space_from_opening * to_matrix({.scale = flip}) * entry.opening_from_space;
}

} // namespace

bool Opening::outline_holds(const dvec2& point, double margin) const {
    const dvec2 half = half_size + margin;
    if (half.x <= 0 || half.y <= 0) return false;
    const dvec2 across = glm::abs(point / half);
    return shape == OpeningShape::ellipse ? glm::dot(across, across) <= 1 : across.x <= 1 && across.y <= 1;
}

bool Opening::in_plane(const dvec3& point, const dvec3& face_normal) const {
    return std::abs(glm::dot(face_normal, normal())) > flush_cosine && std::abs(height_of(point)) <= flush_distance;
}

bool Opening::admits(Traveller traveller) const {
    switch (traveller) {
    case Traveller::sight: return enterable;
    case Traveller::light: return enterable && passes_light;
    case Traveller::body: return enterable && passes_bodies && !mirror;
    case Traveller::sound: return enterable && !mirror;
    }
    return false;
}

struct Topology::Tables {
    struct Lookup {
        std::vector<std::vector<OpeningIndex>> by_space;
        std::unordered_map<ObjectId, OpeningIndex> by_portal;
    };

    std::shared_ptr<const Lookup> lookup;
    std::weak_ptr<const Tables> before_moves;
    std::vector<OpeningIndex> moved;
};

Topology::Topology(std::vector<Opening> openings) : openings_(std::move(openings)) {
    auto lookup = std::make_shared<Tables::Lookup>();
    lookup->by_portal.reserve(openings_.size());
    for (OpeningIndex index = 0; index < openings_.size(); ++index) {
        Opening& opening = openings_[index];
        const Opening& partner = openings_.at(opening.partner);
        assert(partner.partner == index);
        opening.mirror = opening.partner == index;
        opening.passes_light = opening.passes_light && partner.passes_light;
        opening.passes_bodies = opening.passes_bodies && partner.passes_bodies;
        opening.resize = opening.resize || partner.resize;
        join(opening, partner);
        if (opening.space.slot >= lookup->by_space.size()) lookup->by_space.resize(opening.space.slot + 1);
        lookup->by_space[opening.space.slot].push_back(index);
        lookup->by_portal.emplace(opening.portal, index);
    }
    tables_ = std::make_shared<Tables>(Tables{.lookup = std::move(lookup)});
}

Topology Moves::apply(const Topology& before, std::span<const OpeningMove> moves) {
    Topology after = before;
    Topology::Tables tables{.lookup = before.tables_->lookup, .before_moves = before.tables_};
    for (const OpeningMove& move : moves) {
        Opening& opening = after.openings_[move.index];
        opening.space_from_opening = move.space_from_opening;
        opening.half_size = move.half_size;
    }
    for (const OpeningMove& move : moves) {
        Opening& opening = after.openings_[move.index];
        Opening& partner = after.openings_[opening.partner];
        join(opening, partner);
        join(partner, opening);
        tables.moved.insert(tables.moved.end(), {move.index, opening.partner});
    }
    after.tables_ = std::make_shared<Topology::Tables>(std::move(tables));
    return after;
}

bool Moves::connect(const Topology& one, const Topology& other) {
    return one.tables_ && other.tables_ && one.tables_->lookup == other.tables_->lookup;
}

std::optional<std::span<const OpeningIndex>> Moves::between(const Topology& one, const Topology& other) {
    if (!connect(one, other)) return std::nullopt;
    if (one.tables_->before_moves.lock() == other.tables_) return one.tables_->moved;
    if (other.tables_->before_moves.lock() == one.tables_) return other.tables_->moved;
    return std::nullopt;
}

std::span<const OpeningIndex> Topology::openings_in(SpaceId space) const {
    if (!tables_ || space.slot >= tables_->lookup->by_space.size()) return {};
    return tables_->lookup->by_space[space.slot];
}

OpeningIndex Topology::find(ObjectId portal) const {
    if (!tables_) return no_opening;
    const auto found = tables_->lookup->by_portal.find(portal);
    return found == tables_->lookup->by_portal.end() ? no_opening : found->second;
}

bool Topology::may_enter(OpeningIndex entry, OpeningIndex exit, Traveller traveller) const {
    const Opening& opening = openings_[entry];
    return opening.admits(traveller) &&
           (exit == no_opening || !openings_[exit].in_plane(opening.centre(), opening.normal()));
}

std::optional<Crossing> Topology::first_crossing(const Ray& ray, double begin, double end, Traveller traveller,
                                                 OpeningIndex exit) const {
    std::optional<Crossing> first;
    for (const OpeningIndex index : openings_in(ray.origin.space)) {
        const Opening& opening = openings_[index];
        const double approach = -glm::dot(ray.direction, opening.normal());
        if (approach <= 0) continue;
        const double t = opening.height_of(ray.origin.position) / approach;
        if (t < begin - 1e-12 || t >= end || !may_enter(index, exit, traveller)) continue;
        const dvec3 offset = ray.origin.position - opening.centre() + t * ray.direction;
        if (!opening.outline_holds(dvec2(transform_vector(opening.opening_from_space, offset)))) continue;
        end = std::max(t, begin);
        first = Crossing{index, end};
    }
    return first;
}

std::vector<Stretch> Topology::follow(const Ray& ray, double end, Traveller traveller, int depth) const {
    std::vector<Stretch> stretches{{.ray = ray, .end = end}};
    while (true) {
        Stretch& last = stretches.back();
        const auto crossing = first_crossing(last.ray, last.begin, end, traveller, last.exit);
        if (!crossing) break;
        last.end = crossing->t;
        last.entry = crossing->entry;
        if (static_cast<int>(stretches.size()) > depth) break;
        const Opening& entry = openings_[crossing->entry];
        const Ray beyond{{transform_point(entry.exit_from_entry, last.ray.origin.position), exit_of(last.entry).space},
                         transform_vector(entry.exit_from_entry, last.ray.direction)};
        stretches.push_back({.ray = beyond, .begin = crossing->t, .end = end, .exit = entry.partner});
    }
    return stretches;
}

Route Topology::move(Pose& pose, const dvec3& step, Traveller traveller) const {
    const std::vector<Stretch> stretches = follow({pose.place(), step}, 1, traveller, max_crossings_in_a_step);
    Route route;
    for (std::size_t index = 0; index + 1 < stretches.size(); ++index)
        route = extend(std::move(route), stretches[index].entry);
    const Place end = stretches.back().ray.at(stretches.back().end);
    pose = {route.end_from_start * pose.space_from_local, end.space};
    pose.space_from_local[3] = dvec4(end.position, 1);
    return route;
}

Route Topology::extend(Route route, OpeningIndex entry) const {
    route.entries.push_back(entry);
    route.end_from_start = openings_[entry].exit_from_entry * route.end_from_start;
    route.scale *= openings_[entry].scale;
    return route;
}

} // namespace fold
