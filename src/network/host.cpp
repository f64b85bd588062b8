#include "network/host.hpp"

#include <enet/enet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <unordered_map>
#include <utility>

// Error "bad-address": A network address or port cannot be read or found.

namespace fold::network {
namespace {

/// Each peer adds to these, so that a quarter of a second of its packets can wait and then be read at once.
constexpr std::size_t events_a_poll = 4096;
constexpr std::size_t events_a_poll_a_peer = 16;
/// The kernel counts about 1 KiB for the smallest datagram, and grants twice what is asked for, up to its limit.
constexpr int buffer_bytes_a_peer = 8 << 10;
constexpr int least_granted_bytes_a_peer = 2 << 10;
/// ENet gathers a packet before anyone can judge it. It never acknowledges a larger one, so its sender times out.
constexpr std::size_t max_gathered_bytes = 1 << 20;
/// Long enough for a client to compile its shaders.
constexpr std::uint32_t least_timeout_ms = 45'000;
constexpr std::uint32_t greatest_timeout_ms = 60'000;

Result<ENetAddress> resolve(const std::string& name, std::uint16_t port) {
    ENetAddress address{.port = port};
    if (name.empty() || enet_address_set_host(&address, name.c_str()) != 0)
        return fail("bad-address", fmt::format("\"{}\" is neither an IPv4 address nor a name for one.", name));
    return address;
}

} // namespace

struct Host::State {
    ENetHost* host;
    std::unordered_map<Peer, ENetPeer*> peers;
    std::vector<Peer> by_slot;
    Peer last_peer = 0;
    std::uint64_t received = 0;
    std::uint64_t sent = 0;

    explicit State(ENetHost* opened) : host(opened), by_slot(opened->peerCount) {
        host->maximumPacketSize = max_gathered_bytes;
        host->maximumWaitingData = max_gathered_bytes;
        const int bytes = std::max<int>(wanted_buffer_bytes(), ENET_HOST_RECEIVE_BUFFER_SIZE);
        enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, bytes);
        enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, bytes);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        for (const auto& [name, peer] : peers) enet_peer_disconnect_now(peer, 0);
        enet_host_destroy(host);
    }

    int wanted_buffer_bytes() const { return static_cast<int>(host->peerCount) * buffer_bytes_a_peer; }

    ENetPeer* find(Peer peer) const {
        const auto found = peers.find(peer);
        return found == peers.end() ? nullptr : found->second;
    }

    Event take(const ENetEvent& event) {
        Peer& peer = by_slot[event.peer->incomingPeerID];
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            peer = ++last_peer;
            peers[peer] = event.peer;
            enet_peer_timeout(event.peer, 0, least_timeout_ms, greatest_timeout_ms);
            // Otherwise ENet discards unreliable packets whenever the round trip varies, as it does with the frame
            // rate.
            event.peer->packetThrottleDeceleration = 0;
            return {Event::Kind::connected, peer};
        }
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            peers.erase(peer);
            return {Event::Kind::disconnected, std::exchange(peer, 0)};
        }
        const std::unique_ptr<ENetPacket, decltype(&enet_packet_destroy)> packet(event.packet, enet_packet_destroy);
        return {Event::Kind::received, peer, std::string(packet->data, packet->data + packet->dataLength)};
    }
};

Host::Host(std::unique_ptr<State> state) : state_(std::move(state)) {}
Host::Host(Host&&) noexcept = default;
Host& Host::operator=(Host&&) noexcept = default;
Host::~Host() = default;

Result<Host> Host::listen(const std::string& address, std::uint16_t port, std::size_t max_peers) {
    enet_initialize();
    const auto resolved = resolve(address, port);
    if (!resolved) return fail(resolved.error());
    ENetHost* host = enet_host_create(&*resolved, max_peers, 1, 0, 0);
    if (host == nullptr)
        return fail("cannot-listen", fmt::format("Cannot listen on {}:{}: {}. Choose another port or address.", address,
                                                 port, std::strerror(errno)));
    return Host(std::make_unique<State>(host));
}

Result<Host> Host::connect(const std::string& address, std::uint16_t port) {
    enet_initialize();
    const auto resolved = resolve(address, port);
    if (!resolved) return fail(resolved.error());
    ENetHost* host = enet_host_create(nullptr, 1, 1, 0, 0);
    if (host == nullptr) return fail("cannot-connect", fmt::format("Cannot open a socket: {}.", std::strerror(errno)));
    auto state = std::make_unique<State>(host);
    if (enet_host_connect(host, &*resolved, 1, 0) == nullptr)
        return fail("cannot-connect", fmt::format("Cannot start a connection to {}:{}.", address, port));
    return Host(std::move(state));
}

std::uint16_t Host::port() const {
    return state_->host->address.port;
}

bool Host::on_loopback() const {
    return ENET_NET_TO_HOST_32(state_->host->address.host) >> 24 == 127;
}

Result<> Host::check_buffer() const {
    int granted = 0;
    socklen_t size = sizeof granted;
    getsockopt(state_->host->socket, SOL_SOCKET, SO_RCVBUF, &granted, &size);
    const int enough_for = granted / least_granted_bytes_a_peer;
    if (std::cmp_greater_equal(enough_for, state_->host->peerCount)) return {};
    return fail("small-receive-buffer",
                fmt::format("The system's limit on a socket's buffer suits about {} players, and inputs may be lost "
                            "with more. As root, run: sysctl -w net.core.rmem_max={} net.core.wmem_max={}",
                            enough_for, state_->wanted_buffer_bytes(), state_->wanted_buffer_bytes()));
}

std::vector<Host::Event> Host::poll() {
    std::vector<Event> events;
    const std::size_t most = events_a_poll + events_a_poll_a_peer * state_->host->peerCount;
    for (std::size_t round = 0; round < most; ++round) {
        ENetEvent event{};
        const std::uint32_t datagrams_before = state_->host->totalReceivedPackets;
        const int status = enet_host_service(state_->host, &event, 0);
        // ENet also returns no event after 256 datagrams that were only pings and acknowledgements.
        if (status == 0 && state_->host->totalReceivedPackets == datagrams_before) break;
        // An error is one datagram's, such as one too long to read, and those behind it must still be served.
        if (status > 0) events.push_back(state_->take(event));
    }
    state_->received += std::exchange(state_->host->totalReceivedData, 0);
    state_->sent += std::exchange(state_->host->totalSentData, 0);
    return events;
}

void Host::send(Peer peer, std::string_view bytes, Delivery delivery) {
    ENetPeer* target = state_->find(peer);
    if (target == nullptr) return;
    ENetPacket* packet =
        enet_packet_create(bytes.data(), bytes.size(), delivery == Delivery::reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (packet != nullptr && enet_peer_send(target, 0, packet) != 0) enet_packet_destroy(packet);
}

void Host::flush() {
    enet_host_flush(state_->host);
}

void Host::close(Peer peer) {
    if (ENetPeer* target = state_->find(peer)) enet_peer_disconnect_later(target, 0);
}

void Host::abandon(Peer peer) {
    ENetPeer* target = state_->find(peer);
    if (target == nullptr) return;
    enet_peer_disconnect_now(target, 0);
    state_->by_slot[target->incomingPeerID] = 0;
    state_->peers.erase(peer);
}

std::uint64_t Host::bytes_received() const {
    return state_->received;
}

std::uint64_t Host::bytes_sent() const {
    return state_->sent;
}

} // namespace fold::network
