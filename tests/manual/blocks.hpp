#pragma once

#include "support/process.hpp"

#include <gmock/gmock.h>

namespace fold::test {

/// The text of a block that the build has taken from the manual, by a name such as "PAGE-1.inc".
inline std::string block_text(const std::string& name) {
    std::string text = contents(std::filesystem::path(BLOCKS_FOLDER) / name);
    if (text.empty()) throw std::runtime_error("The manual has no block " + name);
    return text;
}

/// Works in a scratch folder, since examples name their files with no folder.
class InScratchFolder : public testing::Test {
protected:
    InScratchFolder() { std::filesystem::current_path(folder.path()); }
    ~InScratchFolder() override { std::filesystem::current_path(repository); }

    const std::filesystem::path repository = std::filesystem::current_path();
    ScratchFolder folder;
};

} // namespace fold::test
