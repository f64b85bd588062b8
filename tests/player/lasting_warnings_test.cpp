#include "game/lasting_warnings.hpp"

#include <gmock/gmock.h>

namespace fold::test {
namespace {

TEST(LastingWarnings, OneThatPassesIsNeverShownEvenBesideOneThatLasts) {
    using Warnings = std::vector<std::string>;
    game::LastingWarnings lasting;
    for (int frame = 1; frame < game::LastingWarnings::frames_to_last; ++frame)
        EXPECT_EQ(lasting.among(Warnings{"full"}), Warnings{});
    EXPECT_EQ(lasting.among(Warnings{"full"}), Warnings{"full"});
    EXPECT_EQ(lasting.among(Warnings{"grown", "full"}), Warnings{"full"});
    EXPECT_EQ(lasting.among(Warnings{}), Warnings{});
    EXPECT_EQ(lasting.among(Warnings{"full"}), Warnings{});
}

} // namespace
} // namespace fold::test
