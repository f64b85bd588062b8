#include "joining.hpp"

#include <fmt/core.h>

#include <charconv>
#include <thread>

namespace fold::player {

Result<Client> join(Scene& scene, const std::string& server, const std::string& token) {
    const std::size_t colon = server.find(':');
    ClientDef def{.address = server.substr(0, colon), .token = token};
    if (colon != std::string::npos) {
        const char* end = server.data() + server.size();
        const std::from_chars_result read = std::from_chars(server.data() + colon + 1, end, def.port);
        if (read.ec != std::errc() || read.ptr != end || def.port == 0)
            return fail(
                "bad-address",
                fmt::format("\"{}\" is not HOST or HOST:PORT, with an IPv4 host and a port from 1 to 65535.", server));
    }
    Result<Client> client = Client::connect(scene, def);
    constexpr std::chrono::duration<double> pause(0.005);
    while (client && client->number() == 0) {
        std::this_thread::sleep_for(pause);
        if (const Result<> advanced = client->advance(pause.count()); !advanced) return fail(advanced.error());
    }
    if (client) fmt::print(stderr, "Joined {}:{} as player {}\n", def.address, def.port, client->number());
    return client;
}

} // namespace fold::player
