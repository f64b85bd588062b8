// How many substeps an island needs. A row is as stiff as its own mass and the substep allow, so a light body under a
// heavy load sags, and a tall stack buckles, unless the substeps are shorter. Loose heaps need few.
#include "physics/solver.hpp"

#include <cmath>
#include <numeric>

namespace fold::physics {
namespace {

constexpr int least_substeps = 2;
constexpr int least_substeps_with_joints = 8;
constexpr int most_substeps = 32;
/// Times the root of the load over the mass that bears it, this many substeps keep the sag under half a millimetre.
constexpr double substeps_for_load = 0.8;
/// For each storey of a stack of crates whose reach is `crate_reach`. Smaller ones buckle sooner.
constexpr double substeps_a_storey = 0.5;
constexpr double crate_reach = 0.4;
/// How many points the passes of half a substep may visit in all: so many, and more with joints or bounces, for unequal
/// masses, and for each metre a second of an impact.
constexpr double visits = 40;
constexpr double visits_if_delicate = 96;
constexpr double visits_for_unequal_masses = 32;
constexpr double visits_for_speed = 6;
constexpr std::uint32_t least_tall_storeys = 5;
constexpr double least_striking_speed = 2;
constexpr std::size_t most_buried_each = 2;
/// A heavy body that strikes a light one needs so many times more, or it would leave with a kick.
constexpr double most_impact_gain = 8;
constexpr double most_visits = 16384;
constexpr int most_rounds = 2048;
constexpr std::uint32_t unreached = UINT32_MAX;

/// Which bodies of an island touch or are tied, and how many steps each is from something that does not give way.
class Structure {
public:
    void survey(const Island& island) {
        bodies_ = island.bodies;
        storeys_.assign(bodies_.size(), unreached);
        starts_.assign(bodies_.size() + 2, 0);
        order_.clear();
        visit_links(island, [&](std::uint32_t from, std::uint32_t /*to*/) { ++starts_[from + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        links_.resize(starts_.back());
        visit_links(island, [&](std::uint32_t from, std::uint32_t to) { links_[starts_[from + 1]++] = to; });
        for (std::size_t next = 0; next < order_.size(); ++next)
            for (const std::uint32_t above : links_of(order_[next])) reach(above, storeys_[order_[next]] + 1);
    }

    std::uint32_t height() const { return order_.empty() ? 0 : storeys_[order_.back()]; }

    /// The most that a body bears, itself included, over its own mass.
    double greatest_load() {
        loads_.assign(bodies_.size(), 0);
        double greatest = 1;
        for (std::size_t next = order_.size(); next-- > 0;) {
            const std::uint32_t index = order_[next];
            loads_[index] += bodies_[index]->def.mass + borne_by(*bodies_[index]);
            greatest = std::max(greatest, loads_[index] / bodies_[index]->def.mass);
            const auto is_lower = [&](std::uint32_t other) { return storeys_[other] < storeys_[index]; };
            const auto bearers = static_cast<double>(std::ranges::count_if(links_of(index), is_lower));
            for (const std::uint32_t other : links_of(index))
                if (is_lower(other)) loads_[other] += loads_[index] / bearers;
        }
        return greatest;
    }

    /// The greatest ratio between the masses at the two ends of a link.
    double inequality() const {
        double greatest = 1;
        for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
            double heaviest = borne_by(*bodies_[index]);
            for (const std::uint32_t other : links_of(index)) heaviest = std::max(heaviest, bodies_[other]->def.mass);
            greatest = std::max(greatest, heaviest / bodies_[index]->def.mass);
        }
        return greatest;
    }

private:
    /// The mass of those who stand on it, and of what would weigh as much as the forces on it.
    static double borne_by(const RigidBody& body) {
        constexpr double usual_gravity = 9.81;
        double mass = 0;
        for (const Push& push : body.pushes)
            mass += push.mass > 0 ? push.mass : glm::length(push.force) / usual_gravity;
        return mass;
    }

    template <class Visit>
    void visit_links(const Island& island, const Visit& visit) {
        const auto link = [&](const RigidBody* body, const RigidBody* other) {
            if (other == nullptr) return reach(body->index, 1);
            visit(body->index, other->index);
            visit(other->index, body->index);
        };
        for (const RigidBody* body : island.bodies)
            for (const Contact& contact : body->contacts) link(contact.body, contact.other);
        for (const Tie* tie : island.ties) link(tie->body, tie->other_body);
    }

    void reach(std::uint32_t index, std::uint32_t storey) {
        if (storeys_[index] != unreached) return;
        storeys_[index] = storey;
        order_.push_back(index);
    }

    std::span<const std::uint32_t> links_of(std::uint32_t index) const {
        return {links_.data() + starts_[index], links_.data() + starts_[index + 1]};
    }

    std::span<RigidBody* const> bodies_;
    std::vector<std::uint32_t> storeys_;
    std::vector<std::uint32_t> order_; ///< From the ground up.
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> links_;
    std::vector<double> loads_;
};

} // namespace

Effort effort_for(const Island& island) {
    double points = 2 * static_cast<double>(island.ties.size());
    double least_reach = infinity;
    std::size_t buried = 0;
    double fastest = 0;
    double resizing = 1;
    bool delicate = !island.ties.empty();
    for (const RigidBody* body : island.bodies) {
        least_reach = std::min(least_reach, body->shape.reach * body->now.scale);
        points += static_cast<double>(body->pushes.size());
        for (const Contact& contact : body->contacts) {
            points += static_cast<double>(contact.patch.count);
            fastest = std::max(fastest, contact.closing / body->now.scale);
            delicate = delicate || contact.restitution > 0;
            if (contact.other == nullptr) continue;
            buried += contact.patch.deepest().distance < -contact_margin * body->now.scale ? 1 : 0;
            const double ratio = contact.side->scale / contact.other_side->scale;
            resizing = std::max({resizing, ratio, 1 / ratio});
        }
    }
    if (points == 0) return {least_substeps, 0};
    // Bodies that are in each other form no structure, and no effort would make one of them.
    if (buried > most_buried_each * island.bodies.size()) return {least_substeps, 1};

    thread_local Structure structure;
    structure.survey(island);
    // Through a resizing opening, a body feels as heavy as the square of the scale.
    const double inequality = structure.inequality() * resizing * resizing;
    const double for_load = substeps_for_load * std::sqrt(std::max(structure.greatest_load(), inequality));
    const double smallness = std::clamp(std::sqrt(crate_reach / least_reach), 1.0, 3.0);
    const double for_height = std::floor(substeps_a_storey * (structure.height() - 1.0) * smallness);
    const double least = island.ties.empty() ? least_substeps : least_substeps_with_joints;
    const double substeps = std::clamp<double>(std::ceil(std::max(for_load, for_height)), least, most_substeps);
    const double for_masses = visits_for_unequal_masses * (inequality - 1) * std::clamp(fastest, 1.0, most_impact_gain);
    const double wanted = (delicate ? visits_if_delicate : visits) + for_masses + visits_for_speed * fastest;
    const double rounds = std::min(wanted, most_visits) / points;
    return {static_cast<int>(substeps), static_cast<int>(std::clamp<double>(rounds, 1, most_rounds)),
            structure.height() >= least_tall_storeys, fastest > least_striking_speed};
}

} // namespace fold::physics
