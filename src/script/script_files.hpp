#pragma once

#include "script/lua/sandbox.hpp"

#include <foldspace/scene/rule_components.hpp>

#include <filesystem>
#include <map>

namespace fold::script {

/// A Lua file, compiled once for all that use it.
struct ScriptFile {
    std::string name;      ///< Its path, or "stock/NAME.lua".
    std::string text;      ///< Of one that is not on disk.
    int chunk = LUA_NOREF; ///< In the registry. None if it has never compiled.
    std::optional<Error> fault;
    Account account;
    std::filesystem::file_time_type written;
};

class ScriptFiles {
public:
    explicit ScriptFiles(Sandbox& sandbox) : sandbox_(sandbox) {}

    /// Null for a script that names none. A file keeps its address.
    ScriptFile* of(const Script& script);
    ScriptFile& at(const std::string& path, std::string_view text = {});
    /// Compiles again the files that have changed on disk, and returns them. One that fails keeps its old chunk.
    std::vector<ScriptFile*> take_in_changes();

private:
    void compile(ScriptFile& file);

    Sandbox& sandbox_;
    std::map<std::string, ScriptFile> files_;
};

} // namespace fold::script
