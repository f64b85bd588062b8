#include "network/secrecy.hpp"
#include "runtime/edit_stream.hpp"
#include "runtime/prediction.hpp"
#include "runtime/replicas.hpp"

#include <foldspace/runtime/client.hpp>

#include <fmt/core.h>

// Error "altered-packet": A packet that had to arrive was altered or removed on its way, so the connection ends.

namespace fold {
namespace {

using network::Host;

constexpr double longest_frame = 0.25;
constexpr double joining_seconds = 10;

/// A server's words go to a terminal, which must not obey them.
std::string without_controls(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](char byte) { return byte < ' ' || byte > '~'; }, '?');
    return text;
}

} // namespace

struct Client::State {
    State(Scene& scene, ClientDef given, Host opened)
        : def(std::move(given)), host(std::move(opened)), shared(scene),
          world(scene, {.player = true, .bodies = false, .walks = false}), replicas(scene, shared, world.player()) {}

    ClientDef def;
    Host host;
    SharedScene shared;
    World world;
    Replicas replicas;
    Prediction prediction;
    Level* level = nullptr;
    EditReceiver edits;
    std::vector<Error> messages;

    Host::Peer server = 0;
    std::optional<network::KeyExchange> exchange;
    std::optional<network::Seal> seal;
    std::uint32_t number = 0;
    bool placed = false;
    double waited = 0;
    std::optional<Error> failure;

    void give_up(std::string code, std::string_view why) {
        if (!failure) failure = {std::move(code), fmt::format("{}:{}: {}", def.address, def.port, why)};
    }

    void give_up_waiting() {
        give_up("no-server", "No server answered. Check that it is running, and its address and port.");
    }

    void send(const network::Message& message, Host::Delivery delivery) {
        host.send(server, seal ? seal->close(encode(message), delivery) : encode(message), delivery);
    }

    void say_hello() {
        const bool needs_keys = !def.token.empty() && !seal;
        if (needs_keys) exchange.emplace(def.token, network::KeyExchange::Side::client);
        send(needs_keys ? network::Hello{.share = exchange->share()} : network::Hello{.level = shared.fingerprint()},
             Host::Delivery::reliable);
    }

    /// Until the server has proved that it has the token, it may only send its share or refuse.
    void read_unproven(std::string_view bytes) {
        const std::optional<network::Message> message = network::decode(bytes);
        const network::Message* known = message ? &*message : nullptr;
        if (const auto* refusal = std::get_if<network::Refusal>(known))
            return give_up(without_controls(refusal->code), without_controls(refusal->reason));
        const auto* hello = std::get_if<network::Hello>(known);
        if (hello == nullptr || seal) return;
        seal = exchange->finish(hello->share);
        if (seal) say_hello();
    }

    void unseal(std::string_view bytes, std::optional<network::OwnState>& newest) {
        if (!exchange) return read(bytes, newest);
        const std::optional<std::string> opened = seal ? seal->open(bytes) : std::nullopt;
        if (opened)
            read(*opened, newest);
        else if (!seal || !seal->is_proven())
            read_unproven(bytes);
        else if (seal->has_lost_a_packet())
            give_up("altered-packet", "A packet that had to arrive was altered on its way. Join again.");
    }

    void receive() {
        std::optional<network::OwnState> newest;
        for (const Host::Event& event : host.poll()) {
            if (event.kind == Host::Event::Kind::connected) {
                server = event.peer;
                say_hello();
            } else if (event.kind == Host::Event::Kind::received) {
                unseal(event.bytes, newest);
            } else if (server == 0) {
                give_up_waiting();
            } else {
                give_up("disconnected", "The server has closed or cannot be reached.");
            }
        }
        if (!newest) return;
        const std::optional<Character> character = shared.from_wire(*newest);
        if (!character) return give_up("malformed-packet", "The server named a space that the level does not have.");
        replicas.note_time(newest->time);
        prediction.correct(world, *character, newest->time, newest->last_input);
        placed = true;
    }

    void read(std::string_view bytes, std::optional<network::OwnState>& newest) {
        const std::optional<network::Message> message = network::decode(bytes);
        const network::Message* known = message ? &*message : nullptr;
        if (const auto* refusal = std::get_if<network::Refusal>(known))
            give_up(without_controls(refusal->code), without_controls(refusal->reason));
        else if (const auto* welcome = std::get_if<network::Welcome>(known))
            number = welcome->player;
        else if (const auto* own = std::get_if<network::OwnState>(known))
            newest = *own;
        else if (const auto* sightings = std::get_if<network::Sightings>(known))
            replicas.add(*sightings);
        else if (const auto* departures = std::get_if<network::Departures>(known))
            replicas.remove(*departures);
        else if (const auto* part = std::get_if<network::Edits>(known))
            take_edits(*part);
        else
            give_up("malformed-packet", "The server sent a packet that is malformed.");
    }

    void take_edits(const network::Edits& part) {
        const Result<bool> applied = level != nullptr ? edits.add(part, *level, shared, messages) : false;
        if (!applied) return give_up(applied.error().code, without_controls(applied.error().message));
        if (*applied) replicas.follow_edits();
    }

    Result<> run_frame(double seconds, const CharacterInput& input) {
        if (const auto inputs = prediction.advance(world, seconds, input)) send(*inputs, Host::Delivery::unreliable);
        prediction.show(world, seconds);
        replicas.show(seconds);
        // The frame that the world's systems see ends at the predicted time.
        world.scene().set_time(world.scene().time() - seconds);
        return world.advance(seconds);
    }
};

Client::Client(std::unique_ptr<State> state) : state_(std::move(state)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Result<Client> Client::connect(Scene& scene, const ClientDef& def) {
    if (def.token.size() > network::max_text_bytes)
        return fail("bad-token", fmt::format("A join token has at most {} bytes.", network::max_text_bytes));
    auto host = Host::connect(def.address, def.port);
    if (!host) return fail(host.error());
    return Client(std::make_unique<State>(scene, def, std::move(*host)));
}

Result<Client> Client::connect(Level& level, const ClientDef& def) {
    Result<Client> client = connect(level.scene(), def);
    if (client) client->state_->level = &level;
    return client;
}

void Client::tell_rules(const std::string& input) {
    if (number() != 0 && input.size() <= network::max_part_bytes)
        state_->send(network::Deed{input}, Host::Delivery::reliable);
}

std::vector<Error> Client::take_messages() {
    std::vector<Error> messages = std::exchange(state_->messages, {});
    for (Error& message : state_->world.take_messages()) messages.push_back(std::move(message));
    return messages;
}

Result<> Client::advance(double seconds, const CharacterInput& input) {
    if (!(seconds >= 0)) return fail("bad-time", fmt::format("A client cannot advance by {} seconds.", seconds));
    State& state = *state_;
    seconds = std::min(seconds, longest_frame);
    if (!state.failure) state.receive();
    if (number() == 0) state.waited += seconds;
    if (state.waited > joining_seconds) state.give_up_waiting();
    const Result<> ran = !state.failure && number() != 0 ? state.run_frame(seconds, input) : Result<>();
    state.host.flush();
    return state.failure ? fail(*state.failure) : ran;
}

std::uint32_t Client::number() const {
    return state_->placed ? state_->number : 0;
}

World& Client::world() {
    return state_->world;
}

std::map<std::uint32_t, ObjectId> Client::others() const {
    return state_->replicas.players();
}

double Client::corrected_distance() const {
    return state_->prediction.corrected_distance();
}

Client::Traffic Client::traffic() const {
    return {state_->host.bytes_received(), state_->host.bytes_sent()};
}

} // namespace fold
