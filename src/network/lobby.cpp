#include "network/lobby.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace fold::network {
namespace {

constexpr std::size_t max_waiting_inputs = 60;
/// Inputs kept in hand against a late packet, and the ticks over which a larger store must have gone unused.
constexpr std::size_t spare_inputs = 2;
constexpr std::uint32_t review_ticks = 60;

/// A client sends one packet a tick, and one for each key that goes down or up.
constexpr double packets_per_second = 240;
constexpr double packet_burst = 600;
constexpr double hello_seconds = 5;
constexpr double farewell_seconds = 3;
constexpr std::size_t max_news = 1024;

Refusal wrong_token() {
    return {"wrong-token", "The join token is wrong or missing. Ask whoever runs the server for it."};
}

} // namespace

void InputQueue::add(const Inputs& inputs) {
    std::uint32_t number = inputs.first;
    for (const Input& input : inputs.inputs) {
        if (number > last_added_) {
            waiting_.emplace_back(number, input);
            last_added_ = number;
        }
        ++number;
    }
    while (waiting_.size() > max_waiting_inputs) skip_one();
}

void InputQueue::skip_one() {
    assert(waiting_.size() >= 2);
    // A step can go missing unnoticed. A turn or a jump cannot.
    const Input skipped = waiting_.front().second;
    waiting_.pop_front();
    Input& next = waiting_.front().second;
    next.look_degrees += skipped.look_degrees;
    next.jump = next.jump || skipped.jump;
}

Input InputQueue::take() {
    least_waiting_ = std::min(least_waiting_, waiting_.size());
    if (++ticks_ % review_ticks == 0) {
        for (std::size_t extra = least_waiting_; extra > spare_inputs + 1; --extra) skip_one();
        least_waiting_ = SIZE_MAX;
    }
    if (waiting_.empty()) return {};
    last_taken_ = waiting_.front().first;
    const Input input = waiting_.front().second;
    waiting_.pop_front();
    return input;
}

Lobby::Lobby(Host host, Rules rules) : host_(std::move(host)), rules_(std::move(rules)) {
    if (const Result<> roomy = host_.check_buffer(); !roomy) tell(roomy.error());
}

void Lobby::receive(double seconds) {
    now_ += seconds;
    for (auto& [peer, connection] : connections_)
        connection.allowance = std::min(connection.allowance + seconds * packets_per_second, packet_burst);
    for (const Host::Event& event : host_.poll()) {
        if (event.kind == Host::Event::Kind::connected)
            connections_[event.peer] = {.deadline = now_ + hello_seconds, .allowance = packet_burst};
        const auto found = connections_.find(event.peer);
        if (found == connections_.end()) continue;
        Connection& connection = found->second;
        if (event.kind == Host::Event::Kind::received && !connection.closing)
            unseal(event.peer, connection, event.bytes);
        if (event.kind != Host::Event::Kind::disconnected) continue;
        if (connection.player != 0) tell({"left", fmt::format("Player {} left.", connection.player)});
        remove_player(connection);
        connections_.erase(found);
    }
    std::erase_if(connections_, [&](const auto& entry) {
        const bool overdue = entry.second.player == 0 && entry.second.deadline < now_;
        if (overdue) host_.abandon(entry.first);
        return overdue;
    });
}

void Lobby::unseal(Host::Peer peer, Connection& connection, std::string_view bytes) {
    if (!connection.seal) return read(peer, connection, bytes);
    const std::optional<std::string> opened = connection.seal->open(bytes);
    if (opened)
        read(peer, connection, *opened);
    else if (!connection.seal->is_proven())
        refuse(peer, connection, wrong_token());
    else if (connection.seal->has_lost_a_packet())
        refuse(peer, connection, {"altered-packet", "A packet that had to reach the server was altered on its way."});
}

void Lobby::read(Host::Peer peer, Connection& connection, std::string_view bytes) {
    if (--connection.allowance < 0)
        return refuse(
            peer, connection,
            {"too-many-packets", fmt::format("The client sent over {} packets a second.", packets_per_second)});
    if (bytes.size() > max_packet_bytes)
        return refuse(peer, connection,
                      {"packet-too-large", fmt::format("The client sent a packet of {} bytes, and the limit is {}.",
                                                       bytes.size(), max_packet_bytes)});
    const std::optional<Message> message = decode(bytes);
    if (message && connection.player == 0 && std::holds_alternative<Hello>(*message))
        greet(peer, connection, std::get<Hello>(*message));
    else if (message && connection.player != 0 && std::holds_alternative<Inputs>(*message))
        players_.at(connection.player).add(std::get<Inputs>(*message));
    else if (message && connection.player != 0 && std::holds_alternative<Deed>(*message))
        players_.at(connection.player).deeds.push_back(std::get<Deed>(*message).text);
    else
        refuse(peer, connection, {"malformed-packet", "The client sent a packet that is malformed or out of turn."});
}

void Lobby::greet(Host::Peer peer, Connection& connection, const Hello& hello) {
    if (hello.version != protocol_version)
        return refuse(peer, connection,
                      {"wrong-version", fmt::format("The server speaks version {} of the protocol, and the client "
                                                    "version {}. Use one version of Foldspace for both.",
                                                    protocol_version, hello.version)});
    if (rules_.token.empty() && !hello.share.empty())
        return refuse(peer, connection,
                      {"wrong-token", "The server has no join token, so it cannot encrypt. Join it without one."});
    if (!rules_.token.empty() && !connection.seal) return exchange_keys(peer, connection, hello);
    if (hello.level != rules_.level)
        return refuse(
            peer, connection,
            {"wrong-level",
             "The client's level differs from the server's. Give both the same level, instances and models."});
    if (players_.size() >= rules_.max_players)
        return refuse(peer, connection,
                      {"server-full",
                       fmt::format("The server is full, at {} of {} players.", players_.size(), rules_.max_players)});
    connection.player = ++last_player_;
    players_[connection.player] = {};
    peers_[connection.player] = peer;
    send(peer, connection, Welcome{connection.player}, Host::Delivery::reliable);
    tell({"joined", fmt::format("Player {} joined.", connection.player)});
}

void Lobby::exchange_keys(Host::Peer peer, Connection& connection, const Hello& hello) {
    const KeyExchange exchange(rules_.token, KeyExchange::Side::server);
    connection.seal = exchange.finish(hello.share);
    if (!connection.seal) return refuse(peer, connection, wrong_token());
    send(peer, connection, Hello{.share = exchange.share()}, Host::Delivery::reliable);
}

/// A client that has not proved its token could open nothing.
void Lobby::send(Host::Peer peer, Connection& connection, const Message& message, Host::Delivery delivery) {
    const bool is_sealed = connection.seal && connection.seal->is_proven();
    host_.send(peer, is_sealed ? connection.seal->close(encode(message), delivery) : encode(message), delivery);
}

void Lobby::refuse(Host::Peer peer, Connection& connection, const Refusal& refusal) {
    tell({refusal.code, connection.player == 0
                            ? "A client was refused. " + refusal.reason
                            : fmt::format("Player {} was dropped. {}", connection.player, refusal.reason)});
    remove_player(connection);
    connection.closing = true;
    connection.deadline = now_ + farewell_seconds;
    send(peer, connection, refusal, Host::Delivery::reliable);
    host_.close(peer);
}

void Lobby::remove_player(Connection& connection) {
    players_.erase(connection.player);
    peers_.erase(connection.player);
    connection.player = 0;
}

void Lobby::send(std::uint32_t player, const Message& message) {
    const bool must_arrive = std::holds_alternative<Edits>(message);
    const Host::Peer peer = peers_.at(player);
    send(peer, connections_.at(peer), message, must_arrive ? Host::Delivery::reliable : Host::Delivery::unreliable);
}

void Lobby::tell(Error news) {
    if (news_.size() == max_news) news_.erase(news_.begin());
    news_.push_back(std::move(news));
}

std::vector<Error> Lobby::take_news() {
    return std::exchange(news_, {});
}

} // namespace fold::network
