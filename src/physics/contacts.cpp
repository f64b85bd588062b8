// What each body touches at the start of a step.
#include "physics/state.hpp"

#include <algorithm>
#include <utility>

namespace fold {
namespace {

using namespace physics;
using collision::Piece;
using collision::SweptBox;
using collision::Touch;
using Point = collision::Patch::Point;

constexpr double default_friction = 0.5;
/// A touch begins within this distance, and lasts until the contact margin is passed.
constexpr double touch_distance = 1e-3;
/// A body is crushed by what has come this far into it, or by half its inner radius, and is still coming.
constexpr double crush_depth = 0.02;
/// Of a crusher's own advance, the least by which it gets deeper. Each body in a row that is crushed takes a share.
constexpr double least_crush_share = 0.05;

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

/// Whether a joint keeps a body from touching an object.
bool tied_apart(const RigidBody& body, const RigidBody* other, ObjectId object) {
    return std::ranges::any_of(body.ties, [&](const Tie* tie) {
        if (tie->lets_ends_touch() || tie->def.to.empty()) return false;
        if (other == nullptr) return tie->other == object;
        return other != &body && (tie->body == other || tie->other_body == other);
    });
}

bool clear_of(const Side& side, const Opening& opening) {
    return std::ranges::all_of(side.shapes,
                               [&](const Convex& shape) { return collision::wholly_in_front(shape, opening); });
}

/// Finds one body's contacts. It changes nothing but that body's list, so several may run at once.
class ContactSearch {
public:
    void run(RigidBody& body, const CollisionWorld& world) {
        world_ = &world;
        body.contacts.clear();
        body.gravity = collision::gravity_at(*world_, body.now.centre);
        if (!body.shape.solid) return;
        still_crushing_.clear();
        for (const Side& side : body.sides) add_solids(body, side);
        body.crushers = still_crushing_;
        if (body.sides.size() > 1)
            for (Contact& beyond : body.contacts)
                for (Contact& own : body.contacts)
                    if (own.side == body.sides.data() && beyond.side != own.side) join_halves(own, beyond);
        for (const Neighbour& neighbour : body.neighbours) add_pair(body, neighbour);
        for (Contact& contact : body.contacts)
            contact.closing = -glm::dot(contact.velocity_at(contact.patch.deepest().position), contact.patch.normal);
    }

private:
    void add_solids(RigidBody& body, const Side& side) {
        const SweptBox box = SweptBox::still(side.bounds);
        pieces_.clear();
        touches_.clear();
        collision::gather_pieces(*world_, side.space, box, {.layers = body.shape.layers, .bodies = false}, pieces_);
        if (pieces_.empty()) return;
        collision::cut_pieces(*world_, side.space, side.cuts, box, Traveller::body, pieces_);
        collision::find_touches(side.shapes, pieces_, body.margin * side.scale, side.cuts, touches_);
        for (const Touch& touch : touches_) {
            const std::optional<collision::Traits> traits = collision::traits_of(*world_, touch.object);
            if (!traits || traits->carrier == body.object || tied_apart(body, nullptr, touch.object)) continue;
            if (std::ranges::count(body.crushers, touch.object) != 0) {
                if (std::ranges::count(still_crushing_, touch.object) == 0) still_crushing_.push_back(touch.object);
                continue;
            }
            const double friction = std::max<double>(traits->friction.value_or(default_friction), 0);
            const double restitution = std::min<double>(traits->restitution.value_or(0), 1);
            body.contacts.push_back(
                {&body, &side, nullptr, nullptr, collision::velocity_of(*world_, touch.object, touch.part), touch.patch,
                 std::sqrt(body.friction * friction), std::max(body.restitution, restitution), touch.object});
        }
    }

    /// Fills `cuts_` with the planes that may hide where two sides touch, the first side's first. Returns how many are
    /// its own.
    std::size_t choose_cuts(const Side& side, const Side& other_side) {
        cuts_.clear();
        // Two bodies in one doorway are whole to each other.
        const auto add = [&](const Side& cut_side, const Side& opposite) {
            for (const Opening* cut : cut_side.cuts)
                if (std::ranges::count(opposite.cuts, cut) == 0 && !clear_of(opposite, *cut)) cuts_.push_back(cut);
        };
        add(side, other_side);
        const std::size_t own = cuts_.size();
        add(other_side, side);
        return own;
    }

    void add_pair(RigidBody& lister, const Neighbour& neighbour) {
        RigidBody* body = &lister;
        RigidBody* other = neighbour.other;
        const Side* side = &body->sides[neighbour.side];
        const Side* other_side = &other->sides[neighbour.other_side];
        if (!other->shape.solid || (body->shape.layers & other->shape.layers) == 0 || tied_apart(*body, other, {}))
            return;
        // Two bodies in one doorway are neighbours on both its sides, and meet on the lister's own.
        if (neighbour.side != 0 && std::ranges::count(other_side->cuts, side->cuts[0]) != 0) return;
        if (body == other && meets_itself_twice(*body, neighbour.other_side)) return;

        // The one that is cut comes first, since the other may be the wall that the opening is on.
        std::size_t own_cuts = choose_cuts(*side, *other_side);
        if (own_cuts == 0 && !cuts_.empty()) {
            std::swap(body, other);
            std::swap(side, other_side);
            own_cuts = cuts_.size();
        }
        pieces_.clear();
        touches_.clear();
        for (const Convex& shape : other_side->shapes)
            if (other_side->shapes.size() == 1 || overlaps(shape.bounds(), grown(side->bounds, other->margin)))
                pieces_.push_back({.shape = shape, .object = other->object});
        if (own_cuts > 0)
            collision::cut_pieces(*world_, side->space, std::span(cuts_).first(own_cuts), SweptBox::still(side->bounds),
                                  Traveller::body, pieces_);
        collision::find_touches(side->shapes, pieces_, margin_between(*body, *side, *other, *other_side), cuts_,
                                touches_);
        const double friction = std::sqrt(body->friction * other->friction);
        const double restitution = std::max(body->restitution, other->restitution);
        for (const Touch& touch : touches_)
            lister.contacts.push_back(
                {body, side, other, other_side, {}, touch.patch, friction, restitution, neighbour.other->object});
    }

    /// A body that is in both ends of one opening has a stand-in for each, which show the same meeting.
    static bool meets_itself_twice(const RigidBody& body, std::uint32_t stand_in) {
        const auto& entries = body.sides[0].cuts;
        return std::count(entries.begin(), entries.begin() + stand_in - 1, body.sides[stand_in].cuts[0]) != 0;
    }

    /// How near two bodies must be to count. Those that fall side by side need look no further than those at rest.
    static double margin_between(const RigidBody& body, const Side& side, const RigidBody& other,
                                 const Side& other_side) {
        const auto swing_of = [](const RigidBody& one, const Side& its) {
            return glm::length(one.now.spin) * one.shape.swing() * one.now.scale * its.scale;
        };
        const double closing =
            glm::distance(body.velocity_at(side, side.centre), other.velocity_at(other_side, other_side.centre)) +
            swing_of(body, side) + swing_of(other, other_side);
        const double scale = std::max(body.now.scale * side.scale, other.now.scale * other_side.scale);
        return std::min(contact_margin * scale + closing * dt,
                        body.margin * side.scale + other.margin * other_side.scale);
    }

    const CollisionWorld* world_ = nullptr;
    std::vector<Piece> pieces_;
    std::vector<Touch> touches_;
    std::vector<const Opening*> cuts_;
    std::vector<ObjectId> still_crushing_;
};

void note_touches(RigidBody& body, std::vector<Touching>& now) {
    using Kind = PhysicsEvent::Kind;
    now.clear();
    for (const Contact& contact : body.contacts) {
        const Touching touching{contact.touched};
        const Point& point = contact.patch.deepest();
        const bool known = std::ranges::binary_search(body.touching, touching);
        if (!known && point.distance >= touch_distance && contact.impulse <= 0) continue;
        now.push_back(touching);
        if (known) continue;
        const auto begun = std::ranges::find(body.events, contact.touched, &PhysicsEvent::other);
        if (begun != body.events.end())
            begun->impulse += contact.impulse;
        else
            body.events.push_back({Kind::touch_began,
                                   body.object,
                                   contact.touched,
                                   {point.position, contact.side->space},
                                   std::max(contact.closing, 0.0),
                                   0,
                                   contact.impulse});
    }
    for (const Touching& old : body.touching)
        if (old.trigger) now.push_back(old);
    std::ranges::sort(now);
    now.erase(std::unique(now.begin(), now.end()), now.end());
    if (now == body.touching) return;
    for (const Touching& old : body.touching)
        if (!std::ranges::binary_search(now, old))
            body.events.push_back({Kind::touch_ended, body.object, old.other, body.now.centre});
    body.touching = now;
}

/// A body that has nowhere to go stays where it is, and what is pressing on it passes through.
void note_crushes(RigidBody& body) {
    body.overlap = 0;
    for (const Contact& contact : body.contacts) {
        if (contact.other != nullptr) continue;
        const Point& point = contact.patch.deepest();
        const double scale = body.now.scale * contact.side->scale;
        body.overlap = std::max(body.overlap, -std::min(point.distance, contact.final_gap) / contact.side->scale);
        const double advance = glm::dot(contact.surface.at(point.position), contact.patch.normal) * dt;
        const bool deep = -contact.final_gap > std::min(crush_depth, body.shape.inner_radius / 2) * scale;
        const bool deepening = advance > 1e-9 && point.distance - contact.final_gap > least_crush_share * advance;
        if (!deep || !deepening || point.distance > 0 || std::ranges::count(body.crushers, contact.touched) != 0)
            continue;
        body.crushers.push_back(contact.touched);
        body.events.push_back({PhysicsEvent::Kind::crushed, body.object, contact.touched, body.now.centre, advance / dt,
                               0, contact.impulse});
    }
}

} // namespace

void physics::find_contacts(std::span<RigidBody* const> bodies, const CollisionWorld& world) {
    thread_local ContactSearch search;
    for (RigidBody* body : bodies) search.run(*body, world);
}

void physics::review_contacts(std::span<RigidBody* const> bodies) {
    thread_local std::vector<Touching> scratch;
    for (RigidBody* body : bodies) {
        note_touches(*body, scratch);
        note_crushes(*body);
    }
}

} // namespace fold
