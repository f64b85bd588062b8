#pragma once

#include "support/random.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <deque>

namespace fold::test {

/// Carries one client's datagrams to a server and back on loopback, each 100 ms late, and loses one in twenty.
class BadLink {
public:
    BadLink(std::uint16_t server_port, unsigned seed) : server_(loopback(server_port)), random_(seed) {
        sockaddr_in own = loopback(0);
        socklen_t size = sizeof own;
        if (bind(socket_, general(own), size) != 0 || getsockname(socket_, general(own), &size) != 0)
            throw std::runtime_error("cannot open a socket on loopback");
        port = ntohs(own.sin_port);
    }
    BadLink(const BadLink&) = delete;
    BadLink& operator=(const BadLink&) = delete;
    ~BadLink() { close(socket_); }

    void pump() {
        const auto now = std::chrono::steady_clock::now();
        std::array<char, 4096> block{};
        sockaddr_in from{};
        socklen_t from_size = sizeof from;
        for (ssize_t size = 0;
             (size = recvfrom(socket_, block.data(), block.size(), 0, general(from), &from_size)) > 0;) {
            const bool from_server = from.sin_port == server_.sin_port;
            if (!from_server) client_ = from;
            if (random_.below(20) == 0)
                ++lost;
            else
                waiting_.push_back({now + std::chrono::milliseconds(100),
                                    from_server ? client_ : server_,
                                    {block.data(), block.data() + size}});
        }
        for (; !waiting_.empty() && waiting_.front().due <= now; waiting_.pop_front()) {
            Datagram& next = waiting_.front();
            sendto(socket_, next.bytes.data(), next.bytes.size(), 0, general(next.to), sizeof next.to);
        }
    }

    std::uint16_t port = 0;
    int lost = 0;

private:
    struct Datagram {
        std::chrono::steady_clock::time_point due;
        sockaddr_in to;
        std::string bytes;
    };

    static sockaddr_in loopback(std::uint16_t at) {
        return {.sin_family = AF_INET, .sin_port = htons(at), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    }
    static sockaddr* general(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

    int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    sockaddr_in server_;
    sockaddr_in client_{};
    Random random_;
    std::deque<Datagram> waiting_;
};

} // namespace fold::test
