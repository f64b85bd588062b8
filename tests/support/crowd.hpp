#pragma once

#include "must.hpp"
#include "network/host.hpp"
#include "runtime/shared_scene.hpp"

#include <foldspace/runtime/server.hpp>

#include <sys/resource.h>

namespace fold::test {

/// A player that speaks the protocol over a socket of its own, but runs no world, so that a thousand cost little.
struct Bot {
    network::Host host;
    network::Host::Peer server = 0;
    bool admitted = false;
    std::uint32_t last_sent = 0;
    std::uint32_t last_taken = 0; ///< By the server, as it last said.

    void send(const network::Input& input) {
        host.send(server, network::encode(network::Inputs{++last_sent, {input}}), network::Host::Delivery::unreliable);
        host.flush();
    }

    void receive(std::uint64_t level) {
        for (const network::Host::Event& event : host.poll()) {
            if (event.kind == network::Host::Event::Kind::connected) {
                server = event.peer;
                host.send(server, network::encode(network::Hello{.level = level}), network::Host::Delivery::reliable);
                host.flush();
            }
            if (const std::optional<network::Message> message = network::decode(event.bytes)) note(*message);
        }
    }

    void note(const network::Message& message) {
        admitted = admitted || std::holds_alternative<network::Welcome>(message);
        if (const auto* own = std::get_if<network::OwnState>(&message)) last_taken = own->last_input;
    }
};

/// Bots that have joined a server on loopback.
class Crowd {
public:
    Crowd(Server& server, std::size_t count) : level_(SharedScene(server.world().scene()).fingerprint()) {
        rlimit files{};
        getrlimit(RLIMIT_NOFILE, &files);
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
        constexpr int most_rounds = 100'000;
        for (int round = 0; bots.size() < count; ++round) {
            Bot bot{network::Host::connect("127.0.0.1", server.port()).value()};
            for (; !bot.admitted; ++round) {
                if (round > most_rounds) throw std::runtime_error("a bot was not admitted");
                bot.receive(level_);
                must(server.advance(0));
            }
            bots.push_back(std::move(bot));
        }
        receive();
        must(server.advance(0));
    }

    void receive() {
        for (Bot& bot : bots) bot.receive(level_);
    }

    std::vector<Bot> bots;

private:
    std::uint64_t level_;
};

} // namespace fold::test
