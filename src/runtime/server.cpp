#include "network/interest.hpp"
#include "network/lobby.hpp"
#include "physics/visitors.hpp"
#include "runtime/edit_stream.hpp"
#include "runtime/serving.hpp"
#include "scene/loading.hpp"

#include <foldspace/scene/animation_components.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/rule_components.hpp>

#include <fmt/core.h>

namespace fold {
namespace {

static_assert(Server::tick_seconds == network::tick_seconds);

constexpr double longest_advance = 0.25;
constexpr std::size_t most_players = 1024;
/// Room for those who are still to be admitted or refused.
constexpr std::size_t spare_connections = 16;
/// Players get their snapshots in groups, each on its own tick, so that no tick is far longer than the others.
constexpr std::uint32_t players_a_group = 32;
/// Something this near above a moving object is sent relative to it.
constexpr double riding_height = 4;

struct Guest {
    Character character;
    network::Interest interest;
    ObjectId object; ///< None unless the level has rules.
};

} // namespace

struct Server::State {
    SharedScene shared;
    World world;
    network::Lobby lobby;
    double interest_distance;
    std::map<std::uint32_t, Guest> guests;
    double unspent = 0;
    std::uint64_t ticks = 0;
    std::function<void(ServedTick&)> rules;
    std::optional<EditSender> edits;
    std::vector<Error> messages;

    void follow_lobby() {
        std::erase_if(guests, [&](const auto& guest) {
            if (lobby.players().contains(guest.first)) return false;
            const Unrecorded unrecorded(world.scene());
            (void)world.scene().destroy(guest.second.object);
            return true;
        });
        for (const auto& [number, inputs] : lobby.players()) {
            if (guests.contains(number)) continue;
            send_edits({});
            world.respawn();
            guests[number].character = *world.character();
            if (edits)
                for (const network::Edits& part : edits->whole_story()) lobby.send(number, part);
        }
    }

    /// Gives the rules a player's object, and what befell it in a step.
    void show_to_rules(std::uint32_t number, const Character& before, const CharacterStep& step, ServedTick& served) {
        Scene& scene = world.scene();
        Guest& guest = guests.at(number);
        const Unrecorded unrecorded(scene);
        if (!scene.contains(guest.object))
            guest.object = scene.create({.id = fresh_id(scene, fmt::format("player-{}", number))}).value_or(ObjectId{});
        const Character& after = guest.character;
        (void)scene.set_runtime_pose(guest.object,
                                     {feet_pose(after, world.player()), after.straddles, after.crossings});
        const physics::Visit visit{guest.object, world.player(), before, after, step, true};
        for (const PhysicsEvent& event : follow_character(world.physics(), world.collision(), visit, tick_seconds))
            served.events.push_back(event);
    }

    Result<> tick() {
        if (Result<> advanced = world.advance(tick_seconds); !advanced) return advanced;
        const Scene& scene = world.scene();
        const bool has_rules = rules && !(scene.with<Script>().empty() && scene.with<Connections>().empty() &&
                                          scene.with<Tweens>().empty());
        ServedTick served{.events = {world.events().begin(), world.events().end()}};
        for (auto& [number, guest] : guests) {
            network::InputQueue& queue = lobby.players().at(number);
            std::vector<std::string> told = std::exchange(queue.deeds, {});
            const CharacterInput input = from_wire(queue.take());
            const Character before = guest.character;
            const CharacterStep step = step_character(guest.character, world.player(), input, tick_seconds,
                                                      world.collision(), world.player_object());
            world.physics().push(step, tick_seconds);
            if (number == guests.begin()->first) world.place_character(guest.character, step.route.end_from_start);
            if (!has_rules) continue;
            show_to_rules(number, before, step, served);
            served.players.push_back({number, guest.object, &guest.character, input.move, std::move(told)});
        }
        if (has_rules) rules(served);
        ++ticks;
        send_edits(served.messages);
        send_snapshots();
        return {};
    }

    void send_edits(const std::vector<Error>& from_rules) {
        constexpr std::size_t most_messages = 1024;
        std::vector<std::string> said;
        for (const Error& message : from_rules) {
            if (message.code == "said")
                said.push_back(message.message);
            else if (messages.size() < most_messages)
                messages.push_back(message);
        }
        if (!edits) return;
        for (const network::Edits& part : edits->take_news(said))
            for (const auto& [number, guest] : guests) lobby.send(number, part);
    }

    /// A client shows moving frames at its own, later time. What rides one would trail it if it were sent in the space.
    ObjectId ridden_by(const Place& centre, ObjectId object) {
        const Scene& scene = world.scene();
        if (scene.with<Motion>().empty()) return {};
        const dvec3 gravity = scene.environment(centre.space).gravity;
        if (gravity == dvec3(0)) return {};
        const auto hit = world.collision().cast_ray({centre, glm::normalize(gravity)}, riding_height,
                                                    {.bodies = false, .ignore = object, .depth = 0});
        for (ObjectId under = hit ? hit->object : ObjectId{}; under && !scene.get<Space>(under);
             under = scene.parent(under))
            if (scene.get<Motion>(under) != nullptr) return under;
        return {};
    }

    network::Census take_census() {
        const Scene& scene = world.scene();
        network::Census census{.time = scene.time()};
        const auto add = [&](network::Name name, ObjectId object, const RuntimePose& pose, const dvec3& centre) {
            if (name == network::no_name) return;
            const ObjectId ridden = ridden_by({centre, pose.pose.space}, object);
            census.add(shared.sight(name, pose, centre, ridden), {centre, pose.pose.space});
        };
        for (const ObjectId object : scene.with<Body>()) {
            const std::optional<BodyState> body = world.physics().body(object);
            const RuntimePose* pose = scene.runtime_pose(object);
            if (!body || pose == nullptr) continue;
            const dmat4 shown_from_stepped = pose->pose.space_from_local * inverse_affine(body->pose.space_from_local);
            add(shared.name_of(object), object, *pose, transform_point(shown_from_stepped, body->centre.position));
        }
        for (const ObjectId object : scene.with<Agent>()) {
            const RuntimePose* pose = scene.runtime_pose(object);
            if (pose == nullptr || !scene.in_world(object) || scene.get<Body>(object) != nullptr) continue;
            const double waist =
                scene.get<Agent>(object)->height / 2 / std::max(std::abs(scene.transform(object).scale.y), 1e-9);
            add(shared.name_of(object), object, *pose, transform_point(pose->pose.space_from_local, {0, waist, 0}));
        }
        for (const auto& [number, guest] : guests) {
            const Character& character = guest.character;
            add(network::first_player + number, world.player_object(),
                {feet_pose(character, world.player()), character.straddles, character.crossings},
                character.centre.position);
        }
        return census;
    }

    void send_snapshots() {
        const auto is_due = [&](const auto& guest) {
            return (ticks + (guest.first - 1) / players_a_group) % network::ticks_per_snapshot == 0;
        };
        if (std::none_of(guests.begin(), guests.end(), is_due)) return;
        const network::Census census = take_census();
        const std::size_t most = network::sightings_a_snapshot(guests.size());
        for (auto& numbered : guests) {
            if (!is_due(numbered)) continue;
            auto& [number, guest] = numbered;
            network::OwnState own = shared.to_wire(guest.character);
            own.time = census.time;
            own.last_input = lobby.players().at(number).last_taken();
            lobby.send(number, own);
            const Vicinity vicinity(world.collision().topology(), guest.character.centre,
                                    interest_distance * guest.character.scale);
            for (const network::Message& message :
                 guest.interest.report(census, vicinity, network::first_player + number, most))
                lobby.send(number, message);
        }
    }
};

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

Result<Server> Server::open(Scene& scene, const ServerDef& def) {
    if (def.max_players < 1 || def.max_players > most_players || !(def.interest_distance > 0) ||
        def.token.size() > network::max_text_bytes)
        return fail(
            "bad-server",
            fmt::format(
                "A server takes from 1 to {} players, an interest distance above 0, and a token of at most {} bytes.",
                most_players, network::max_text_bytes));
    auto host = network::Host::listen(def.address, def.port, def.max_players + spare_connections);
    if (!host) return fail(host.error());
    SharedScene shared(scene);
    network::Lobby lobby(std::move(*host), {shared.fingerprint(), def.token, def.max_players});
    return Server(std::make_unique<State>(State{std::move(shared), World(scene, {.player = true, .walks = false}),
                                                std::move(lobby), def.interest_distance}));
}

Result<> Server::advance(double seconds) {
    if (!(seconds >= 0)) return fail("bad-time", fmt::format("A server cannot advance by {} seconds.", seconds));
    State& state = *state_;
    state.lobby.receive(std::min(seconds, Physics::max_seconds));
    state.follow_lobby();
    state.unspent += std::min(seconds, longest_advance);
    for (; state.unspent > tick_seconds - 1e-9; state.unspent -= tick_seconds)
        if (Result<> ticked = state.tick(); !ticked) return ticked;
    state.lobby.host().flush();
    return {};
}

std::uint16_t Server::port() const {
    return state_->lobby.host().port();
}

bool Server::on_loopback() const {
    return state_->lobby.host().on_loopback();
}

World& Server::world() {
    return state_->world;
}

std::vector<Participant> Server::players() const {
    std::vector<Participant> players;
    for (const auto& [number, guest] : state_->guests) players.push_back({number, guest.character});
    return players;
}

std::vector<Error> Server::take_messages() {
    std::vector<Error> messages = state_->lobby.take_news();
    for (Error& message : state_->world.take_messages()) messages.push_back(std::move(message));
    for (Error& message : std::exchange(state_->messages, {})) messages.push_back(std::move(message));
    return messages;
}

void add_rules(Server& server, std::function<void(ServedTick&)> rules) {
    Server::State& state = server.state();
    state.rules = std::move(rules);
    state.edits.emplace(state.world.scene(), state.shared);
}

} // namespace fold
