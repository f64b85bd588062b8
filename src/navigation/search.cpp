#include "navigation/search.hpp"

#include "navigation/doorways.hpp"
#include "navigation/guide.hpp"
#include "navigation/islands.hpp"

#include <fmt/core.h>

#include <cmath>
#include <queue>
#include <utility>

// A* over beams of straight lines, not over polygons. A beam leaves the last point where the walk turned, and narrows
// at each gate. An opening is one more gate, across which the beam's origin is mapped. So the walk found is already
// straight through every opening, and it is the shortest, which a search between the middles of edges does not promise.
namespace fold::navigation {
namespace {

constexpr std::size_t max_nodes = 4'000'000;
/// Past either of these, it is worth building some tiles to learn whether the goal is walled in.
constexpr std::size_t usual_nodes = 32'768;
constexpr std::size_t usual_tiles = 32;
constexpr std::size_t largest_island_tiles = 64;
/// In tiles, how far round a place the next search may go: from where this one gave up, from a goal that has moved, and
/// over the goal's island. Each allows for the neighbours that a tile's links need.
constexpr int next_try_reach = 3;
constexpr int moving_goal_reach = 2;
constexpr int island_reach = 7;
constexpr std::size_t frontier_tiles = 16;
/// A tile's triangles are gathered on the search's own thread.
constexpr int most_prepared_tiles = 16;
/// A beam narrower than this is rounding error.
constexpr double least_width = 10 * touching;
constexpr std::uint32_t no_node = UINT32_MAX;

struct Node {
    enum class Kind : std::uint8_t { beam, turn, goal };

    Kind kind = Kind::turn;
    std::uint32_t parent = no_node;
    Cell* cell = nullptr;
    Gate* gate = nullptr; ///< The one by which it came into its cell, if any.
    dvec2 origin{0};      ///< In the cell's mesh.
    double distance = 0;  ///< From the start to the origin.
    /// A beam's part of its gate. For a turn, `left` is the normal of the side that it may turn to, or zero for any.
    dvec2 left{0};
    dvec2 right{0};
};

/// The points of a cell that a node sees, if nothing is in the way.
struct Wedge {
    dvec2 origin{0};
    std::array<HalfPlane, 3> sides{};

    Interval part_of(const dvec2& start, const dvec2& end) const {
        Interval part;
        for (const HalfPlane& side : sides) part.keep_inside(side, start, end);
        return part;
    }
};

dvec2 carried(const Gate& gate, const dvec2& point) {
    if (gate.far_ends == gate.ends) return point;
    const dvec2 along = (gate.ends[1] - gate.ends[0]) / gate.length;
    const dvec2 far_along = (gate.far_ends[1] - gate.far_ends[0]) / gate.length;
    const dvec2 offset = point - gate.ends[0];
    return gate.far_ends[0] + glm::dot(offset, along) * far_along +
           glm::dot(offset, left_of(along)) * left_of(far_along);
}

bool lies_on(const Gate& gate, const dvec2& point) {
    const dvec2 offset = point - gate.ends[0];
    const double along = glm::dot(offset, left_of(gate.forward));
    return std::abs(glm::dot(offset, gate.forward)) <= touching && along >= -2 * touching &&
           along <= gate.length + 2 * touching;
}

/// The part of a segment that a barrier hides.
Interval shadow_on(const Barrier& barrier, const Wedge& wedge, const dvec2& start, const dvec2& end) {
    const HalfPlane front = left_of(barrier.start, barrier.end);
    Interval ahead;
    ahead.keep_inside(wedge.sides[2], barrier.start, barrier.end, least_width);
    if (front.height_of(wedge.origin) < touching / 100 || ahead.empty()) return {0, -1};
    Interval shadow;
    shadow.keep_inside({front.origin, -front.normal}, start, end, touching);
    shadow.keep_inside(left_of(wedge.origin, glm::mix(barrier.start, barrier.end, ahead.low)), start, end, 0);
    shadow.keep_inside(left_of(glm::mix(barrier.start, barrier.end, ahead.high), wedge.origin), start, end, 0);
    return shadow;
}

bool sees(const Wedge& wedge, const Cell& cell, const dvec2& point) {
    return std::all_of(wedge.sides.begin(), wedge.sides.end(),
                       [&](const HalfPlane& side) { return side.height_of(point) >= -least_width; }) &&
           std::all_of(cell.barriers.begin(), cell.barriers.end(),
                       [&](const Barrier& barrier) { return shadow_on(barrier, wedge, point, point).empty(); });
}

class Search {
public:
    Search(Atlas& atlas, const PathQuery& query)
        : atlas_(atlas), query_(query), call_(atlas.call()), guide_(atlas, query) {}

    Result<std::vector<Leg>> run(const Spot& start) {
        if (marooned(atlas_, query_, start, 1)) return {};
        if (query_.max_visited_tiles != SIZE_MAX) prepare_round_goal(moving_goal_reach);
        nodes_.reserve(usual_nodes);
        for (Cell* cell : start.cells) push({.cell = cell, .origin = plan(start.position)});
        bool looked_wider = false;
        TileCount visited;
        while (!open_.empty() && !atlas_.failed()) {
            if (!looked_wider || query_.max_visited_tiles != SIZE_MAX) visited.add(*nodes_[open_.top().node].cell);
            if (visited.count() > query_.max_visited_tiles) return give_up();
            if (!looked_wider) {
                looked_wider = nodes_.size() > usual_nodes || visited.count() > usual_tiles;
                if (looked_wider && marooned(atlas_, query_, start, largest_island_tiles)) return {};
            }
            if (nodes_.size() > max_nodes)
                return fail("path-too-far",
                            fmt::format("The search gave up after {} steps. Ask for a nearer place.", max_nodes));
            const std::uint32_t index = open_.top().node;
            open_.pop();
            switch (nodes_[index].kind) {
            case Node::Kind::beam: shine(index); break;
            case Node::Kind::turn: turn(index); break;
            case Node::Kind::goal: return legs_to(index);
            }
        }
        return {};
    }

private:
    /// Whoever limits a search will ask again. This has workers build the nearest tiles round some cells by then.
    void prepare_round(std::span<Cell* const> cells, int farthest) {
        for (int reach = 1; reach <= farthest; ++reach)
            for (const Cell* cell : cells)
                if (cell->kind == Cell::Kind::polygon) cell->mesh->prepare_round(cell->tile, reach, may_prepare_);
    }

    void prepare_round_goal(int farthest) { prepare_round(locate(atlas_, query_.to, query_.scale).cells, farthest); }

    tl::unexpected<Error> give_up() {
        std::vector<Cell*> frontier;
        TileCount tiles;
        for (; tiles.count() < frontier_tiles && !open_.empty(); open_.pop()) {
            Cell* cell = nodes_[open_.top().node].cell;
            tiles.add(*cell);
            if (tiles.count() > frontier.size()) frontier.push_back(cell);
        }
        prepare_round(frontier, next_try_reach);
        prepare_round_goal(island_reach);
        return fail("path-unfinished", "The search needs to cover more tiles of the navigation mesh than it may.");
    }

    std::uint32_t add(const Node& node) {
        nodes_.push_back(node);
        return static_cast<std::uint32_t>(nodes_.size() - 1);
    }

    const Guide::Directions& directions(WalkMesh& mesh) {
        if (&mesh != last_mesh_) last_directions_ = &guide_.directions(mesh);
        last_mesh_ = &mesh;
        return *last_directions_;
    }

    void push(const Node& node) {
        // A threshold leads one way, so a beam in it needs no ranking until it comes out.
        if (node.kind == Node::Kind::beam && node.cell->kind == Cell::Kind::threshold_out) return shine(add(node));
        const Guide::Directions& to_goal = directions(*node.cell->mesh);
        const bool committed = node.cell->kind == Cell::Kind::threshold_in && node.cell->goal_of != call_;
        const Doorway* only = committed ? node.cell->doorway : nullptr;
        double rest = 0;
        if (node.kind == Node::Kind::beam) rest = Guide::bound(to_goal, only, node.origin, node.left, node.right);
        if (node.kind == Node::Kind::turn) rest = Guide::bound(to_goal, only, node.origin, node.origin, node.origin);
        if (rest < infinity) open_.push({node.distance + rest, add(node)});
    }

    void link(Cell& cell) {
        if (cell.kind != Cell::Kind::threshold_in) return cell.mesh->link(cell);
        if (cell.search == call_) return;
        cell.search = call_;
        cell.gates.clear();
        const Opening& entry = atlas_.topology()[cell.doorway->opening];
        const double scale = cell.mesh->scale() * entry.scale;
        if (!entry.admits(Traveller::body) || !is_walkable_scale(scale)) return;
        for (WalkMesh* beyond : atlas_.meshes(atlas_.topology()[entry.partner].space, scale))
            join_exit(cell, entry, *beyond);
    }

    void shine(std::uint32_t index) {
        const Node& node = nodes_[index];
        const HalfPlane beyond = left_of(node.gate->far_ends[1], node.gate->far_ends[0]);
        spread(index, {node.origin, {left_of(node.origin, node.right), left_of(node.left, node.origin), beyond}});
    }

    /// Spreads from a point into every cell that touches it.
    void turn(std::uint32_t index) {
        if (const Node& node = nodes_[index]; node.gate != nullptr) {
            const std::size_t end = glm::distance(node.origin, node.gate->far_ends[0]) < node.gate->length / 2 ? 0 : 1;
            if (node.distance > node.gate->reached[end] + least_width) return;
        }
        fan_.assign(1, index);
        std::size_t joins = 0;
        for (std::size_t next = 0; next < fan_.size(); ++next) {
            const Node node = nodes_[fan_[next]];
            link(*node.cell);
            for (Gate& gate : node.cell->gates) {
                if (!lies_on(gate, node.origin)) continue;
                joins += node.cell->kind == Cell::Kind::polygon && gate.target->kind == Cell::Kind::polygon ? 1 : 0;
                if (std::any_of(fan_.begin(), fan_.end(),
                                [&](std::uint32_t other) { return nodes_[other].cell == gate.target; }))
                    continue;
                const dvec2 origin = carried(gate, node.origin);
                fan_.push_back(add({Node::Kind::turn, fan_[next], gate.target, &gate, origin, node.distance,
                                    carried(gate, node.origin + node.left) - origin}));
            }
        }
        // Polygons that close in a ring leave nothing to turn round, as at the corner of a tile.
        if (joins == 2 * fan_.size() && nodes_[index].gate != nullptr) return;
        for (const std::uint32_t member : fan_) {
            const Node& node = nodes_[member];
            spread(member, {node.origin, {HalfPlane{node.origin, node.left}}});
        }
    }

    void spread(std::uint32_t index, const Wedge& wedge) {
        const Node node = nodes_[index];
        Cell& cell = *node.cell;
        link(cell);
        const dvec2 goal = directions(*cell.mesh).goal;
        if (cell.goal_of == call_ && sees(wedge, cell, goal))
            push({Node::Kind::goal, index, &cell, nullptr, goal, node.distance + glm::distance(node.origin, goal)});
        for (Post& post : cell.posts) {
            const double distance = node.distance + glm::distance(node.origin, post.position);
            const bool from_behind = post.seen_from.height_of(node.origin) <= 0;
            const bool reached_sooner = post.search == call_ && distance >= post.turned - touching;
            if (from_behind || reached_sooner || !sees(wedge, cell, post.position)) continue;
            post.search = call_;
            post.turned = distance;
            push({Node::Kind::turn, index, post.target, nullptr, post.position, distance});
        }
        for (Gate& gate : cell.gates) {
            const double ahead = glm::dot(gate.ends[0] - node.origin, gate.forward);
            if (ahead > touching)
                pass_unhidden(index, wedge, gate, wedge.part_of(gate.ends[0], gate.ends[1]), cell.barriers);
            else if (ahead >= -touching && !lies_on(gate, node.origin))
                graze(index, wedge, gate);
        }
    }

    /// A gate in line with the origin lets no beam through, but the walk may turn at its nearer end.
    void graze(std::uint32_t index, const Wedge& wedge, Gate& gate) {
        const std::size_t end =
            glm::distance(wedge.origin, gate.ends[0]) < glm::distance(wedge.origin, gate.ends[1]) ? 0 : 1;
        if (gate.turns[end] && sees(wedge, *nodes_[index].cell, gate.ends[end])) turn_at(index, gate, end, false);
    }

    void pass_unhidden(std::uint32_t index, const Wedge& wedge, Gate& gate, const Interval& part,
                       std::span<const Barrier> barriers) {
        if (part.empty()) return;
        if (barriers.empty()) return pass(index, gate, part);
        const Interval shadow = shadow_on(barriers.front(), wedge, gate.ends[0], gate.ends[1]);
        if (shadow.empty()) return pass_unhidden(index, wedge, gate, part, barriers.subspan(1));
        if (shadow.low > 0)
            pass_unhidden(index, wedge, gate, {part.low, std::min(part.high, shadow.low)}, barriers.subspan(1));
        if (shadow.high < 1)
            pass_unhidden(index, wedge, gate, {std::max(part.low, shadow.high), part.high}, barriers.subspan(1));
    }

    void refresh(Gate& gate) const {
        if (gate.search == call_) return;
        gate.search = call_;
        gate.reached = gate.turned = {infinity, infinity};
    }

    void pass(std::uint32_t index, Gate& gate, const Interval& part) {
        const dvec2 origin = nodes_[index].origin;
        const double before = nodes_[index].distance;
        const double at_low = before + glm::distance(origin, glm::mix(gate.ends[0], gate.ends[1], part.low));
        const double at_high = before + glm::distance(origin, glm::mix(gate.ends[0], gate.ends[1], part.high));
        // If walking along the gate from one end is shorter to the beam's far side, it is shorter to all of it.
        refresh(gate);
        if (gate.reached[0] + part.high * gate.length < at_high - least_width ||
            gate.reached[1] + (1 - part.low) * gate.length < at_low - least_width)
            return;
        gate.reached[0] = std::min(gate.reached[0], at_low + part.low * gate.length);
        gate.reached[1] = std::min(gate.reached[1], at_high + (1 - part.high) * gate.length);

        if (gate.turns[0] && part.low * gate.length < least_width) turn_at(index, gate, 0, true);
        if (gate.turns[1] && (1 - part.high) * gate.length < least_width) turn_at(index, gate, 1, true);
        if ((part.high - part.low) * gate.length < least_width) return;
        push({Node::Kind::beam, index, gate.target, &gate, carried(gate, origin), before,
              glm::mix(gate.far_ends[0], gate.far_ends[1], part.high),
              glm::mix(gate.far_ends[0], gate.far_ends[1], part.low)});
    }

    /// `outward` keeps to the side that the beam itself does not reach.
    void turn_at(std::uint32_t index, Gate& gate, std::size_t end, bool outward) {
        const Node& node = nodes_[index];
        const double distance = node.distance + glm::distance(node.origin, gate.ends[end]);
        refresh(gate);
        if (distance >= gate.turned[end] - touching) return;
        gate.turned[end] = distance;
        gate.reached[end] = std::min(gate.reached[end], distance);
        const dvec2 corner = gate.far_ends[end];
        const double away_from_beam = end == 0 ? -1 : 1;
        const dvec2 side = outward ? left_of(carried(gate, node.origin), corner).normal * away_from_beam : dvec2(0);
        push({Node::Kind::turn, index, gate.target, &gate, corner, distance, side});
    }

    std::vector<Leg> legs_to(std::uint32_t goal) const {
        std::vector<Leg> legs;
        dvec2 to = nodes_[goal].origin;
        for (std::uint32_t index = nodes_[goal].parent; index != no_node; index = nodes_[index].parent) {
            const Node& node = nodes_[index];
            Leg leg{node.cell, node.origin, to, node.kind == Node::Kind::turn};
            to = node.origin;
            if (node.gate != nullptr) {
                const auto& ends = node.gate->far_ends;
                if (node.kind == Node::Kind::beam) {
                    const HalfPlane line = left_of(ends[0], ends[1]);
                    const double before = line.height_of(node.origin);
                    leg.from =
                        glm::mix(node.origin, leg.to, before / std::max(before - line.height_of(leg.to), before));
                }
                to = glm::mix(node.gate->ends[0], node.gate->ends[1], nearest_along(ends[0], ends[1], leg.from));
            }
            legs.push_back(leg);
        }
        std::reverse(legs.begin(), legs.end());
        return legs;
    }

    struct Ranked {
        double length;
        std::uint32_t node;

        bool operator<(const Ranked& other) const { return length > other.length; }
    };

    Atlas& atlas_;
    const PathQuery& query_;
    std::uint64_t call_;
    Guide guide_;
    WalkMesh* last_mesh_ = nullptr;
    const Guide::Directions* last_directions_ = nullptr;
    std::vector<Node> nodes_;
    std::priority_queue<Ranked> open_;
    std::vector<std::uint32_t> fan_;
    int may_prepare_ = most_prepared_tiles;
};

} // namespace

Result<std::vector<Leg>> search(Atlas& atlas, const PathQuery& query) {
    const Spot start = locate(atlas, query.from, query.scale);
    if (start.cells.empty()) return {};
    return Search(atlas, query).run(start);
}

} // namespace fold::navigation
