#include "collision/straddle.hpp"

#include <algorithm>

namespace fold::collision {
namespace {

/// A shape that slants toward an opening reaches it long before its centre does. Openings are looked for this many of
/// the shape's own sizes ahead.
constexpr double look_ahead = 16;

/// The part of a sweep that one copy of the shape makes in one space.
struct Leg {
    Convex shape; ///< At t = 0.
    SpaceId space;
    dvec3 step;
    double begin = 0;
    double end = 0;
    std::vector<const Opening*> cuts;
    Route route;
    dvec3 centre{0}; ///< What crosses openings, at t = 0.
};

/// As `Topology::first_crossing`, among the openings that are near.
std::optional<Crossing> next_crossing(const CollisionWorld& world, const Leg& leg, double end, Traveller traveller,
                                      OpeningIndex exit) {
    const Topology& topology = world.topology();
    const SweptBox line{leg.centre + leg.begin * leg.step, dvec3(0), leg.step, end - leg.begin};
    std::optional<Crossing> first;
    for (const OpeningIndex index : openings_near(world, leg.space, line)) {
        const Opening& opening = topology[index];
        const double approach = -glm::dot(leg.step, opening.normal());
        if (approach <= 0) continue;
        const double t = opening.height_of(leg.centre) / approach;
        if (t < leg.begin - 1e-12 || t >= end || !topology.may_enter(index, exit, traveller)) continue;
        const dvec3 offset = leg.centre - opening.centre() + t * leg.step;
        if (!opening.outline_holds(dvec2(transform_vector(opening.opening_from_space, offset)))) continue;
        end = std::max(t, leg.begin);
        first = Crossing{index, end};
    }
    return first;
}

struct Sweep {
    const CollisionWorld& world;
    const QueryFilter& filter;
    TimedSweep* timed;
    std::optional<SweepHit> first;

    void meet(const Leg& leg, const Piece& piece, const dvec3& velocity, bool arrived) {
        if (timed != nullptr && std::ranges::count(timed->ignored, piece.object) != 0) return;
        const dvec3 shift = timed != nullptr ? velocity * timed->seconds : dvec3(0);
        Convex shape = leg.shape;
        if (arrived) shape.centre += shift;
        // Of two things met at once, such as the walls on each side of an opening, the one on the shorter route wins.
        const double tie = first && first->hit.route.entries.size() < leg.route.entries.size() ? 1e-5 : 0;
        const double length = std::max(glm::length(leg.step), 1e-9);
        const double end = first ? std::min(leg.end, first->hit.t - tie / length) : leg.end;
        const auto impact = cast(shape, leg.step - shift, leg.begin, end, piece.shape);
        if (!impact) return;
        const auto hides = [&](const Opening* cut) {
            return cut && cut->height_of(impact->gap.point) < -flush_distance;
        };
        if (hides(piece.cut) || std::any_of(leg.cuts.begin(), leg.cuts.end(), hides)) return;
        const dmat3 start_from_end =
            glm::transpose(dmat3(leg.route.end_from_start)) / (leg.route.scale * leg.route.scale);
        SweepHit met{{piece.object, {impact->gap.point, leg.space}, impact->gap.normal, impact->t, 0, leg.route},
                     start_from_end * velocity,
                     start_from_end * impact->gap.normal * leg.route.scale,
                     piece.part};
        if (timed != nullptr && (impact->t == 0 || timed->goes_on))
            timed->touched.push_back(std::move(met));
        else if (!first || impact->t < first->hit.t)
            first = std::move(met);
    }

    void run(const Leg& leg) {
        const Bounds bounds = leg.shape.bounds();
        const double slack = 1e-6 + (timed != nullptr ? timed->slack : 0);
        const SweptBox box{bounds.centre() + leg.begin * leg.step, bounds.size() / 2.0 + slack, leg.step,
                           leg.end - leg.begin};
        std::vector<Piece> pieces;
        if (timed == nullptr || timed->meets_world) gather_pieces(world, leg.space, box, filter, pieces);
        cut_pieces(world, leg.space, leg.cuts, box, filter.traveller, pieces);
        for (const Piece& piece : pieces)
            meet(leg, piece, velocity_of(world, piece.object, piece.part).at(box.origin), true);
        if (timed == nullptr || !timed->more) return;
        pieces.clear();
        std::vector<dvec3> velocities;
        timed->more(leg.space, box, pieces, velocities);
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            std::vector<Piece> parts{pieces[index]};
            cut_pieces(world, leg.space, leg.cuts, box, filter.traveller, parts);
            for (const Piece& part : parts) meet(leg, part, velocities[index], false);
        }
    }

    /// The leg of the shape's stand-in beyond an opening.
    Leg beyond(const Leg& leg, const Opening& entry) const {
        const Topology& topology = world.topology();
        const Opening& exit = topology[entry.partner];
        return {leg.shape.mapped(entry.exit_from_entry, entry.scale),
                exit.space,
                transform_vector(entry.exit_from_entry, leg.step),
                leg.begin,
                leg.end,
                {&exit},
                topology.extend(leg.route, exit.partner),
                transform_point(entry.exit_from_entry, leg.centre)};
    }
};

} // namespace

std::optional<SweepHit> sweep_shape(const CollisionWorld& world, const Convex& shape, SpaceId space, const dvec3& step,
                                    const QueryFilter& filter, TimedSweep* timed) {
    const Topology& topology = world.topology();
    const double length = glm::length(step);
    if (length == 0 && (timed == nullptr || timed->slack == 0)) return std::nullopt;
    const dvec3 centre = timed != nullptr ? timed->centre.value_or(shape.centre) : shape.centre;
    const double size = glm::length(shape.bounds().size()) + glm::distance(centre, shape.centre);
    const double ahead = length > 0 ? 1 + look_ahead * size / length : 1;
    Sweep sweep{world, filter, timed};
    const ObjectId straddled = timed != nullptr ? timed->straddled : ObjectId{};
    Leg leg{.shape = shape, .space = space, .step = step, .centre = centre};
    for (OpeningIndex exit = no_opening;;) {
        const Ray ray{{leg.centre, leg.space}, leg.step};
        const auto crossing = next_crossing(world, leg, ahead, filter.traveller, exit);
        const Opening* entry = crossing ? &topology[crossing->entry] : nullptr;
        leg.end = crossing ? std::min(crossing->t, 1.0) : 1;
        const std::size_t from_exit = leg.cuts.size();
        if (exit == no_opening)
            find_straddled(world, ray.origin, {&shape, 1}, 0, straddled, leg.cuts, filter.traveller);
        if (entry != nullptr && std::find(leg.cuts.begin(), leg.cuts.end(), entry) == leg.cuts.end())
            leg.cuts.push_back(entry);
        sweep.run(leg);
        const bool at_limit = static_cast<int>(leg.route.entries.size()) >= filter.depth;
        for (std::size_t index = from_exit; index < leg.cuts.size() && !at_limit; ++index)
            sweep.run(sweep.beyond(leg, *leg.cuts[index]));
        if (sweep.first || entry == nullptr || crossing->t >= 1) return sweep.first;
        if (at_limit) return SweepHit{{entry->portal, ray.at(leg.end), entry->normal(), leg.end, 0, leg.route}};
        leg = sweep.beyond(leg, *entry);
        leg.begin = crossing->t;
        exit = entry->partner;
    }
}

} // namespace fold::collision
