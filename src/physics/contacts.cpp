// What each body touches at the start of a step.
#include "core/jobs.hpp"
#include "physics/state.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace fold {
namespace {

using namespace physics;
using collision::Piece;
using collision::SweptBox;
using collision::Touch;
using Point = collision::Patch::Point;

constexpr double default_friction = 0.5;
/// Two bodies that each overlap this many others pass through each other. Without a limit, bodies that start in one
/// place would take memory by the square of their number.
constexpr std::uint32_t max_crowding = 48;
/// A touch begins within this distance, and lasts until the contact margin is passed.
constexpr double touch_distance = 1e-3;
/// Fewer pairs are not worth waking another thread for.
constexpr std::size_t pairs_a_job = 128;

/// Something that a body is near or in.
struct Near {
    std::uint32_t row = 0; ///< Of the body that lists it.
    Touching touching;
    bool begins = false;
    Place place;
    double speed = 0;
};

/// Where one surface runs on through an opening, the points that the cut added on each side are dropped. They would
/// share the load with the body's real corners, and friction would then differ from that on an uncut floor.
void join_halves(Contact& own, Contact& beyond) {
    const Side& side = *beyond.side;
    if (glm::dot(side.side_from_own * own.patch.normal, beyond.patch.normal) < flush_cosine * side.scale) return;
    // The rims on the two sides are two surfaces, face to face.
    if (std::abs(glm::dot(beyond.patch.normal, side.cuts[0]->normal())) > flush_cosine) return;
    const auto coincide = [&](const Point& near, const Point& far) {
        const dvec3 mapped = side.centre + side.side_from_own * (near.position - own.side->centre);
        return glm::distance(mapped, far.position) < 2 * flush_distance;
    };
    std::vector<Point> near;
    std::vector<Point> far(beyond.patch.span().begin(), beyond.patch.span().end());
    for (const Point& point : own.patch.span())
        if (std::erase_if(far, [&](const Point& other) { return coincide(point, other); }) == 0) near.push_back(point);
    if (near.empty() || far.empty()) return;
    own.patch.choose(near);
    beyond.patch.choose(far);
}

/// Finds where two bodies touch. It changes nothing but the encounters, so several may run at once.
class PairSearch {
public:
    explicit PairSearch(const Topology& topology) : topology_(topology) {}

    void run(Encounter& encounter) {
        auto& [body, side, other, other_side, found] = encounter;
        found.clear();
        if (!body->shape.solid || !other->shape.solid || (body->shape.layers & other->shape.layers) == 0) return;
        // The one that is cut comes first, since the other may be the wall that the opening is on.
        if (side->cuts.empty() && !other_side->cuts.empty()) {
            std::swap(body, other);
            std::swap(side, other_side);
        }
        pieces_.clear();
        for (const Convex& shape : other_side->shapes) pieces_.push_back({.shape = shape, .object = other->object});
        if (!side->cuts.empty())
            collision::cut_pieces(topology_, side->space, side->cuts, SweptBox::still(side->bounds), Traveller::body,
                                  pieces_);
        cuts_.assign(side->cuts.begin(), side->cuts.end());
        cuts_.insert(cuts_.end(), other_side->cuts.begin(), other_side->cuts.end());
        const double margin = std::max(body->margin * side->scale, other->margin * other_side->scale);
        for (const Convex& shape : side->shapes) collision::find_touches(shape, pieces_, margin, cuts_, found);
    }

private:
    const Topology& topology_;
    std::vector<Piece> pieces_;
    std::vector<const Opening*> cuts_;
};

class ContactSearch {
public:
    ContactSearch(Physics::State& state, const CollisionWorld& world) : state_(state), world_(world) {}

    void add_surroundings(RigidBody& body) {
        const std::size_t first = state_.contacts.size();
        for (const Side& side : body.sides) {
            if (body.shape.solid) add_solids(body, side);
            if (collision::has_triggers(world_)) add_triggers(body, side);
        }
        const std::span<Contact> added = std::span(state_.contacts).subspan(first);
        for (Contact& beyond : added)
            for (Contact& own : added)
                if (own.side == body.sides.data() && beyond.side != own.side) join_halves(own, beyond);
    }

    void add_pair(const Encounter& encounter) {
        const auto& [body, side, other, other_side, found] = encounter;
        const double friction = std::sqrt(body->friction * other->friction);
        const double restitution = std::max(body->restitution, other->restitution);
        for (const Touch& touch : found)
            add({body, side, other, other_side, {}, touch.patch, friction, restitution}, other->object);
    }

    void report_changes() {
        std::stable_sort(near_.begin(), near_.end(), [](const Near& a, const Near& b) {
            return std::tie(a.row, a.touching, b.begins) < std::tie(b.row, b.touching, a.begins);
        });
        using Kind = PhysicsEvent::Kind;
        auto next = near_.begin();
        std::vector<Touching> now;
        for (RigidBody* body : state_.awake) {
            now.clear();
            for (; next != near_.end() && next->row == body->object.row; ++next) {
                const bool known = std::binary_search(body->touching.begin(), body->touching.end(), next->touching);
                if ((!known && !next->begins) || (!now.empty() && now.back() == next->touching)) continue;
                now.push_back(next->touching);
                if (!known)
                    state_.report({next->touching.trigger ? Kind::trigger_entered : Kind::touch_began, body->object,
                                   next->touching.other, next->place, next->speed});
            }
            if (now == body->touching) continue;
            for (const Touching& old : body->touching)
                if (!std::binary_search(now.begin(), now.end(), old))
                    state_.report({old.trigger ? Kind::trigger_left : Kind::touch_ended, body->object, old.other,
                                   body->now.centre});
            body->touching = now;
        }
    }

private:
    void gather(const Side& side, const QueryFilter& filter) {
        const SweptBox box = SweptBox::still(side.bounds);
        pieces_.clear();
        collision::gather_pieces(world_, side.space, box, filter, pieces_);
        collision::cut_pieces(world_.topology(), side.space, side.cuts, box, Traveller::body, pieces_);
    }

    const std::vector<Touch>& touches(const Side& side, collision::Cuts cuts, double margin) {
        touches_.clear();
        for (const Convex& shape : side.shapes) collision::find_touches(shape, pieces_, margin, cuts, touches_);
        return touches_;
    }

    void add_solids(RigidBody& body, const Side& side) {
        gather(side, {.layers = body.shape.layers, .bodies = false});
        for (const Touch& touch : touches(side, side.cuts, body.margin * side.scale)) {
            const std::optional<collision::Traits> traits = collision::traits_of(world_, touch.object);
            if (!traits || traits->carrier == body.object) continue;
            const double friction = std::max<double>(traits->friction.value_or(default_friction), 0);
            const double restitution = std::min<double>(traits->restitution.value_or(0), 1);
            add({&body, &side, nullptr, nullptr, collision::velocity_of(world_, touch.object), touch.patch,
                 std::sqrt(body.friction * friction), std::max(body.restitution, restitution)},
                touch.object);
        }
    }

    void add_triggers(const RigidBody& body, const Side& side) {
        gather(side, {.targets = Targets::triggers, .layers = body.shape.layers, .ignore = body.object});
        for (const Touch& touch : touches(side, side.cuts, 0))
            near_.push_back({body.object.row, {touch.object, true}, true, body.now.centre});
    }

    void add(const Contact& contact, ObjectId other) {
        state_.contacts.push_back(contact);
        contact.body->has_contact = true;
        if (contact.other != nullptr) contact.other->has_contact = true;
        const Point& point = contact.patch.deepest();
        const double speed = -glm::dot(contact.velocity_at(point.position), contact.patch.normal);
        ObjectId lister = contact.body->object;
        if (contact.other != nullptr && other < lister) std::swap(lister, other);
        near_.push_back({lister.row,
                         {other},
                         point.distance < touch_distance + std::max(speed, 0.0) * Physics::step_seconds,
                         {point.position, contact.side->space},
                         std::max(speed, 0.0)});
    }

    Physics::State& state_;
    const CollisionWorld& world_;
    std::vector<Piece> pieces_;
    std::vector<Touch> touches_;
    std::vector<Near> near_;
};

} // namespace

void Physics::State::find_pairs(CollisionWorld& world) {
    const collision::Disturbances disturbed = collision::take_disturbances(world);
    for (const collision::Disturbances::Region& region : disturbed.regions) wake_within(region.space, region.bounds);
    awake.clear();
    pairs.clear();
    const auto add_awake = [&](RigidBody& body) {
        body.pair_count = 0;
        body.paired = body.has_contact = body.unsettled = false;
        if (body.topology != collision::shared_topology(world)) place(body, world);
        awake.push_back(&body);
    };
    for (RigidBody* body : bodies) {
        if (disturbed.everywhere) body->wake();
        if (!body->asleep && !body->lost) add_awake(*body);
    }
    std::vector<std::uint32_t> items;
    for (std::size_t next = 0; next < awake.size(); ++next) {
        RigidBody& body = *awake[next];
        body.paired = true;
        for (std::uint32_t index = 0; index < body.sides.size(); ++index) {
            const Side& side = body.sides[index];
            items.clear();
            trees[side.space.slot].collect(SweptBox::still(side.bounds), items);
            // The trees' shapes depend on their history, and the result must not.
            std::sort(items.begin(), items.end());
            for (const std::uint32_t item : items) {
                RigidBody& other = *by_row[item / max_sides];
                const auto overlapping = [&] {
                    if (item % max_sides >= other.sides.size()) return false;
                    const Side& other_side = other.sides[item % max_sides];
                    return other_side.space == side.space && overlaps(side.bounds, other_side.bounds);
                };
                if ((other.paired && !other.asleep) || !overlapping()) continue;
                if (other.asleep) {
                    other.wake();
                    add_awake(other);
                    if (!overlapping()) continue;
                }
                if (std::min(body.pair_count, other.pair_count) >= max_crowding) {
                    warn_once("crowded-bodies", "Some bodies each overlap more than 48 others, and pass through the "
                                                "rest. Start them further apart.");
                    continue;
                }
                ++body.pair_count;
                ++other.pair_count;
                const std::uint32_t own = body.object.row * max_sides + index;
                pairs.emplace_back(std::min(own, item), std::max(own, item));
            }
        }
    }
    std::sort(pairs.begin(), pairs.end());
    const auto by_rows = [](const RigidBody* a, const RigidBody* b) { return a->object < b->object; };
    if (!std::is_sorted(awake.begin(), awake.end(), by_rows)) std::sort(awake.begin(), awake.end(), by_rows);
}

void Physics::State::find_encounters(const CollisionWorld& world) {
    encounters.resize(pairs.size());
    parallel_for((pairs.size() + pairs_a_job - 1) / pairs_a_job, [&](std::size_t job) {
        PairSearch search(world.topology());
        const std::size_t end = std::min((job + 1) * pairs_a_job, pairs.size());
        for (std::size_t index = job * pairs_a_job; index < end; ++index) {
            const auto [first, second] = pairs[index];
            Encounter& encounter = encounters[index];
            encounter.body = by_row[first / max_sides].get();
            encounter.side = &encounter.body->sides[first % max_sides];
            encounter.other = by_row[second / max_sides].get();
            encounter.other_side = &encounter.other->sides[second % max_sides];
            search.run(encounter);
        }
    });
}

void Physics::State::find_contacts(const CollisionWorld& world) {
    find_encounters(world);
    contacts.clear();
    // They are listed in one order, so the result does not depend on the threads.
    ContactSearch search(*this, world);
    std::size_t pair = 0;
    for (RigidBody* body : awake) {
        search.add_surroundings(*body);
        for (; pair < pairs.size() && pairs[pair].first / max_sides == body->object.row; ++pair)
            search.add_pair(encounters[pair]);
    }
    search.report_changes();
}

} // namespace fold
