#include "network/secrecy.hpp"

#include <gmock/gmock.h>

namespace fold {
namespace {

using network::KeyExchange, network::Seal;
using testing::HasSubstr, testing::Not;

constexpr auto must_arrive = network::Host::Delivery::reliable;
constexpr auto may_be_lost = network::Host::Delivery::unreliable;

std::pair<Seal, Seal> ends_with_tokens(const std::string& clients, const std::string& servers) {
    const KeyExchange client(clients, KeyExchange::Side::client);
    const KeyExchange server(servers, KeyExchange::Side::server);
    return {client.finish(server.share()).value(), server.finish(client.share()).value()};
}

TEST(Secrecy, OnlyTheOtherEndOfTheSameConnectionOpensAPacket) {
    auto [client, server] = ends_with_tokens("sésame", "sésame");
    const std::string sealed = client.close("to the north gate", must_arrive);
    EXPECT_THAT(sealed, Not(HasSubstr("north")));
    EXPECT_FALSE(client.open(sealed));
    EXPECT_FALSE(ends_with_tokens("sésame", "sésame").second.open(sealed));
    EXPECT_FALSE(server.is_proven());
    EXPECT_EQ(server.open(sealed), "to the north gate");
    EXPECT_TRUE(server.is_proven());
    EXPECT_EQ(client.open(server.close("", may_be_lost)), "");

    auto [guesser, keeper] = ends_with_tokens("sesame", "sésame");
    EXPECT_FALSE(keeper.open(guesser.close("hello", must_arrive)));
}

TEST(Secrecy, AReplayedShortenedOrAlteredPacketIsDroppedAndDoesNoHarm) {
    auto [client, server] = ends_with_tokens("word", "word");
    const std::string first = client.close("first", may_be_lost);
    const std::string second = client.close("second", may_be_lost);
    for (std::size_t bit = 0; bit < 8 * second.size(); ++bit) {
        std::string altered = second;
        altered[bit / 8] = static_cast<char>(altered[bit / 8] ^ (1 << bit % 8));
        ASSERT_FALSE(server.open(altered)) << bit;
        ASSERT_FALSE(server.open(second.substr(0, bit / 8)));
    }
    EXPECT_EQ(server.open(second), "second");
    EXPECT_FALSE(server.open(second));
    EXPECT_FALSE(server.open(first));
    EXPECT_FALSE(server.has_lost_a_packet());
}

TEST(Secrecy, AGapAmongPacketsThatMustArriveIsNoticed) {
    auto [client, server] = ends_with_tokens("word", "word");
    client.close("taken out", must_arrive);
    EXPECT_FALSE(server.open(client.close("next", must_arrive)));
    EXPECT_TRUE(server.has_lost_a_packet());
}

TEST(Secrecy, AShareThatWouldFixTheKeyIsRefused) {
    const KeyExchange server("word", KeyExchange::Side::server);
    for (const std::string& share : {std::string(32, '\0'), std::string(32, '\xff'), std::string("short")})
        EXPECT_FALSE(server.finish(share));
    EXPECT_NE(server.share(), KeyExchange("word", KeyExchange::Side::server).share());
}

} // namespace
} // namespace fold
