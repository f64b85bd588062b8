#include "core/file_draft.hpp"
#include "core/files.hpp"

#include "support/process.hpp"
#include <gmock/gmock.h>

namespace fold::test {
namespace {

std::vector<std::string> names_in(const ScratchFolder& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
        names.push_back(entry.path().filename());
    return names;
}

TEST(FileDraft, WhatAKilledProcessLeftIsGoneAfterTheNextWrite) {
    const ScratchFolder folder;
    Process([&] {
        const FileDraft draft(folder.path(), FileDraft::Naming::at_once);
        draft.write("half");
        return std::raise(SIGKILL);
    }).wait();
    ASSERT_THAT(names_in(folder), testing::ElementsAre(".foldspace-0.part"));
    ASSERT_TRUE(write_file(folder.path() / "next", "whole"));
    EXPECT_THAT(names_in(folder), testing::ElementsAre("next"));
}

TEST(FileDraft, OneThatIsStillBeingWrittenIsLeftAlone) {
    const ScratchFolder folder;
    FileDraft slow(folder.path(), FileDraft::Naming::at_once);
    slow.write("slow");
    ASSERT_TRUE(write_file(folder.path() / "quick", "quick"));
    slow.replace(folder.path() / "slow");
    EXPECT_EQ(contents(folder.path() / "slow"), "slow");
    EXPECT_THAT(names_in(folder), testing::UnorderedElementsAre("slow", "quick"));
}

TEST(FileDraft, TheFileKeepsItsPermissions) {
    using std::filesystem::perms;
    const ScratchFolder folder;
    const std::filesystem::path file = folder.write("private", "old");
    permissions(file, perms::owner_read | perms::owner_write);
    ASSERT_TRUE(write_file(file, "new"));
    EXPECT_EQ(status(file).permissions(), perms::owner_read | perms::owner_write);
}

} // namespace
} // namespace fold::test
