#include "blocks.hpp"

#include <sstream>

namespace fold::test {
namespace {

TEST(Blocks, EachOneIsUsedByATest) {
    std::string sources;
    for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/manual"))
        if (entry.is_regular_file()) sources += contents(entry.path());
    std::size_t count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(BLOCKS_FOLDER)) {
        const std::string name = entry.path().filename();
        const bool is_included = sources.find('/' + name) != std::string::npos;
        const bool is_read = sources.find("block_text(\"" + name) != std::string::npos;
        EXPECT_TRUE(is_included || is_read) << "Nothing in tests/manual uses " << name << ":\n" << block_text(name);
        ++count;
    }
    EXPECT_GT(count, 20U);
}

/// These lines need an installed library. `scripts/check_install` builds both examples with one.
TEST(Blocks, TheLinesThatFindTheLibraryAreThoseOfTheExamples) {
    const std::string built = contents("examples/minimal/CMakeLists.txt") + contents("examples/game/CMakeLists.txt");
    std::istringstream lines(block_text("library-1.inc"));
    for (std::string line; std::getline(lines, line);) EXPECT_THAT(built, testing::HasSubstr(line + '\n'));
}

} // namespace
} // namespace fold::test
