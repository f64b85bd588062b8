#include "script/script_files.hpp"

#include "core/files.hpp"
#include "scene/component_table.hpp"

#include <fmt/core.h>
#include <foldspace/script/scripts.hpp>

#include <algorithm>

namespace fold {
namespace script {
namespace {

constexpr std::uintmax_t max_script_bytes = std::uintmax_t{16} << 20;

std::filesystem::file_time_type time_written(const std::string& path) {
    std::error_code absent;
    return std::filesystem::last_write_time(path, absent);
}

std::string stock_path(StockScript stock) {
    return fmt::format("stock/{}.lua", name_of(stock));
}

} // namespace

ScriptFile* ScriptFiles::of(const Script& script) {
    if (!script.path.empty()) return &at(script.file.empty() ? script.path : script.file);
    if (!script.source.text.empty()) return &at(script.source.name, script.source.text);
    return script.stock != StockScript::none ? &at(stock_path(script.stock), stock_text(script.stock)) : nullptr;
}

ScriptFile& ScriptFiles::at(const std::string& path, std::string_view text) {
    const auto [found, is_new] = files_.try_emplace(text.empty() ? path : "=" + path);
    if (is_new) {
        found->second = {.name = std::filesystem::path(path).lexically_normal(), .text = std::string(text)};
        compile(found->second);
    }
    return found->second;
}

void ScriptFiles::compile(ScriptFile& file) {
    const Sandbox::Break unlimited(sandbox_);
    if (file.text.empty()) file.written = time_written(file.name);
    const Result<std::string> text = file.text.empty() ? read_file(file.name, max_script_bytes) : file.text;
    lua_State* lua = sandbox_.main();
    const Result<> compiled =
        text.and_then([&](const std::string& all) { return sandbox_.compile(lua, file.name, all); });
    sandbox_.forgive_time();
    file.fault = compiled ? std::nullopt : std::optional(compiled.error());
    if (!compiled) return;
    luaL_unref(lua, LUA_REGISTRYINDEX, file.chunk);
    file.chunk = luaL_ref(lua, LUA_REGISTRYINDEX);
}

std::vector<ScriptFile*> ScriptFiles::take_in_changes() {
    std::vector<ScriptFile*> changed;
    for (auto& [path, file] : files_) {
        if (!file.text.empty() || time_written(file.name) == file.written) continue;
        compile(file);
        changed.push_back(&file);
    }
    return changed;
}

} // namespace script

const std::string& name_of(StockScript stock) {
    const std::vector<Field>& fields = find_record("script")->fields;
    return std::ranges::find(fields, "stock", &Field::key)->choices.at(static_cast<std::size_t>(stock));
}

std::string_view stock_text(StockScript stock) {
    return script::embedded_lua(script::stock_path(stock));
}

} // namespace fold
