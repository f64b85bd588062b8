#include <foldspace/editing/plans.hpp>

#include "editing/placing.hpp"
#include "scene/erased.hpp"
#include "scene/hierarchy.hpp"

#include <foldspace/editing/brushes.hpp>
#include <foldspace/editing/workspace.hpp>

#include <algorithm>
#include <set>

namespace fold::editing {
namespace {

constexpr double wire_reach_pixels = 5;

void add_loop(Wire& wire, std::span<const dvec3> corners) {
    for (std::size_t at = 0; at < corners.size(); ++at)
        wire.ends.insert(wire.ends.end(), {corners[at], corners[(at + 1) % corners.size()]});
}

void add_box_edges(Wire& wire, const dmat4& space_from_box, const Bounds& box) {
    const auto corner = [&](int bits) {
        return transform_point(space_from_box, glm::mix(box.low, box.high, glm::bvec3(bits & 1, bits & 2, bits & 4)));
    };
    for (int bits = 0; bits < 8; ++bits)
        for (const int axis : {1, 2, 4})
            if ((bits & axis) == 0) wire.ends.insert(wire.ends.end(), {corner(bits), corner(bits | axis)});
}

void add_brush_edges(Wire& wire, const Scene& scene, const Brush& brush) {
    if (brush.shape == BrushShape::room && brush.points.empty()) {
        for (const double wall : {0.0, brush.thickness})
            add_box_edges(wire, scene.pose(wire.object).space_from_local,
                          {-brush.size / 2.0 - wall, brush.size / 2.0 + wall});
        return;
    }
    // Two sides share each edge, and run along it in opposite ways.
    constexpr dvec3 no_edge_is_square_to_this{0.8313, 0.5117, 0.2171};
    for (const BrushSide& side : sides_of(scene, wire.object)) {
        for (std::size_t at = 0; at < side.corners.size(); ++at) {
            const dvec3& next = side.corners[(at + 1) % side.corners.size()];
            if (glm::dot(next - side.corners[at], no_edge_is_square_to_this) > 0)
                wire.ends.insert(wire.ends.end(), {side.corners[at], next});
        }
    }
}

bool has_a_place_to_show(const Scene& scene, ObjectId object) {
    return std::ranges::any_of(component_records(), [&](const Record* record) {
        const bool only_holds = record->type->type == typeid(Space) || record->type->type == typeid(RigidFrame) ||
                                record->type->type == typeid(LevelInstance);
        return !only_holds && find_component(scene, object, *record->type) != nullptr;
    });
}

Bounds pixel_bounds(const Plan& plan, const Bounds& bounds) {
    Bounds pixels;
    for (const dvec3& corner : {bounds.low, bounds.high}) pixels.add(dvec3(plan.pixel_of(corner), 0));
    return pixels;
}

double pixels_to_wire(const Plan& plan, const Wire& wire, const dvec2& pixel) {
    double nearest = wire.ends.empty() ? glm::distance(plan.pixel_of(wire.bounds.low), pixel) / 2 : infinity;
    for (std::size_t at = 0; at < wire.ends.size(); at += 2) {
        const dvec2 from = plan.pixel_of(wire.ends[at]);
        const dvec2 along = plan.pixel_of(wire.ends[at + 1]) - from;
        const double share = glm::dot(pixel - from, along) / std::max(glm::dot(along, along), 1e-12);
        nearest = std::min(nearest, glm::distance(pixel, from + along * std::clamp(share, 0.0, 1.0)));
    }
    return nearest;
}

} // namespace

dmat3 Plan::axes() const {
    if (side == PlanSide::top) return {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    return side == PlanSide::front ? dmat3(1) : dmat3({0, 0, -1}, {0, 1, 0}, {1, 0, 0});
}

dvec2 Plan::pixel_of(const dvec3& point) const {
    const dvec3 seen = (point - centre.position) * axes();
    return size / 2.0 + dvec2(seen.x, -seen.y) / pixel_metres;
}

dvec3 Plan::point_at(const dvec2& pixel) const {
    const dvec2 offset = (pixel - size / 2.0) * pixel_metres;
    return centre.position + axes() * dvec3(offset.x, -offset.y, 0);
}

Ray Plan::ray(const dvec2& pixel) const {
    constexpr double far_in_front = 1e5;
    return {{point_at(pixel) + axes()[2] * far_in_front, centre.space}, -axes()[2]};
}

void Plan::zoom(const dvec2& pixel, double factor) {
    const dvec3 held = point_at(pixel);
    pixel_metres = std::clamp(pixel_metres * factor, 1e-4, 1e4);
    centre.position += held - point_at(pixel);
}

void Plan::frame(const Bounds& bounds) {
    constexpr double with_margin = 1.5;
    constexpr double least_metres = 4;
    if (bounds.empty()) return;
    centre.position = bounds.centre();
    const dvec2 scales = glm::max(glm::abs(dvec2(bounds.size() * axes())) * with_margin, least_metres) / size;
    pixel_metres = std::max(scales.x, scales.y);
}

std::optional<Wire> wire_of(const Scene& scene, ObjectId object) {
    if (!has_a_place_to_show(scene, object)) return std::nullopt;
    const Pose pose = scene.pose(object);
    Wire wire{object, pose.space};
    if (const auto* brush = scene.get<Brush>(object)) {
        add_brush_edges(wire, scene, *brush);
    } else if (scene.get<Portal>(object) != nullptr) {
        const Opening rim = portal_outline(scene, object);
        add_loop(wire, outline_corners(rim.space_from_opening, rim.half_size, rim.shape));
        wire.ends.insert(wire.ends.end(), {rim.centre(), rim.centre() + rim.normal() * rim.half_size.x});
    } else if (const Bounds box = own_bounds(scene, object); !box.empty()) {
        add_box_edges(wire, pose.space_from_local, box);
    }
    for (const dvec3& end : wire.ends) wire.bounds.add(end);
    if (wire.ends.empty()) wire.bounds.add(pose.place().position);
    return wire;
}

void Wireframe::update(const Scene& scene) {
    if (std::exchange(identity_, scene.identity()) != scene.identity()) {
        feed_ = scene.subscribe();
        wires_.clear();
    }
    std::set<std::uint32_t> rows;
    for (const RowChange& change : feed_.take().rows) {
        const ObjectId object = scene.at_row(change.row);
        if (!rows.insert(change.row).second || !object || (change.kinds & RowChange::moved) == 0) continue;
        for (const ObjectId below : subtree_of(scene, object)) rows.insert(below.row);
    }
    for (const std::uint32_t row : rows) {
        const ObjectId object = scene.at_row(row);
        wires_.erase(row);
        if (auto wire = object && scene.in_world(object) ? wire_of(scene, object) : std::nullopt)
            wires_.emplace(row, std::move(*wire));
    }
}

ObjectId Wireframe::pick(const Scene& scene, const Plan& plan, const dvec2& pixel) const {
    ObjectId best;
    std::pair best_rank{true, infinity};
    for (const auto& [row, wire] : wires_) {
        const Bounds pixels = pixel_bounds(plan, wire.bounds);
        const dvec2 outside = glm::max(dvec2(pixels.low) - pixel, pixel - dvec2(pixels.high));
        const double gap = std::max(outside.x, outside.y);
        if (wire.space != plan.centre.space || gap > 2 * wire_reach_pixels) continue;
        const bool misses_edges = pixels_to_wire(plan, wire, pixel) > wire_reach_pixels;
        const std::pair rank{misses_edges, glm::length(pixels.size())};
        const ObjectId object = selectable(scene, wire.object);
        if (!object || (misses_edges && gap > 0) || rank >= best_rank) continue;
        best = object;
        best_rank = rank;
    }
    return best;
}

std::vector<ObjectId> Wireframe::within(const Scene& scene, const Plan& plan, const dvec2& corner,
                                        const dvec2& other) const {
    return wholly_inside(scene, [&](ObjectId object) -> std::optional<bool> {
        const auto wire = wires_.find(object.row);
        if (wire == wires_.end() || wire->second.space != plan.centre.space) return std::nullopt;
        const Bounds pixels = pixel_bounds(plan, wire->second.bounds);
        return is_between(dvec2(pixels.low), corner, other) && is_between(dvec2(pixels.high), corner, other);
    });
}

SpaceMap map_of_spaces(const Scene& scene) {
    const std::shared_ptr<const Topology> topology = scene.topology();
    SpaceMap map;
    std::unordered_map<SpaceId, std::size_t> node_of;
    std::vector<int> heights;
    const auto place = [&](SpaceId space, int column) {
        if (!node_of.emplace(space, map.nodes.size()).second) return;
        heights.resize(std::max(heights.size(), static_cast<std::size_t>(column) + 1));
        map.nodes.push_back({space, {column, heights[static_cast<std::size_t>(column)]++}});
    };
    std::optional<int> first_apart;
    std::size_t searched = 0;
    for (const SpaceId start : scene.spaces()) {
        place(start, first_apart.value_or(0));
        for (; searched < map.nodes.size(); ++searched)
            for (const OpeningIndex entry : topology->openings_in(map.nodes[searched].space))
                place(topology->exit_of(entry).space, map.nodes[searched].cell.x + 1);
        if (!first_apart) first_apart = static_cast<int>(heights.size());
    }

    std::map<std::pair<std::size_t, std::size_t>, std::vector<ObjectId>> between;
    for (const ObjectId portal : scene.with<Portal>()) {
        if (!scene.in_world(portal) || !scene.get<Portal>(portal)->enabled || scene.get<Portal>(portal)->mirror)
            continue;
        const std::size_t here = node_of.at(scene.space(portal));
        const OpeningIndex entry = topology->find(portal);
        if (entry == no_opening) {
            ++map.nodes[here].loose_ends;
            continue;
        }
        const std::size_t there = node_of.at(topology->exit_of(entry).space);
        if (std::pair(here, entry) < std::pair(there, (*topology)[entry].partner))
            between[{here, there}].push_back(portal);
    }
    for (auto& [ends, portals] : between) map.links.push_back({ends.first, ends.second, std::move(portals)});
    return map;
}

} // namespace fold::editing
