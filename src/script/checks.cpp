// What can be known of scripts and connections without running a game.
#include "level/running/members.hpp"
#include "level/spelling.hpp"
#include "script/api/values.hpp"
#include "script/rules.hpp"
#include "script/tweens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <foldspace/level/fields.hpp>
#include <foldspace/runtime/checks.hpp>
#include <foldspace/script/scripts.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "bad-connection": A connection has a wrong event, key, value or function.
// Error "unknown-property": A level sets a property that the script's `properties` table lacks.

namespace fold {
namespace {

/// What a script's file defines, found by running its top level in an empty world.
struct Definitions {
    std::optional<Error> syntax_fault;
    std::optional<Error> fault;
    Data properties;
    std::vector<std::string> functions;
};

Definitions definitions_of(const Script& script) {
    Level level;
    World world(level);
    const std::filesystem::path file = script.file.empty() ? script.path : script.file;
    script::Rules rules(level, world, file.parent_path());
    const ObjectId object = level.scene().create({.id = "script"}).value();
    (void)level.scene().set(object, Script{.path = file, .file = file, .stock = script.stock, .source = script.source});
    rules.attach(object);
    const std::shared_ptr<script::Ruled> one = rules.ruled(object);
    if (!one || one->file == nullptr) return {};
    Definitions found{.syntax_fault = one->file->fault,
                      .fault = one->file->fault ? one->file->fault : rules.first_fault};
    if (found.fault) return found;

    lua_State* lua = rules.sandbox.main();
    lua_rawgeti(lua, LUA_REGISTRYINDEX, one->globals);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING) continue;
        if (lua_isfunction(lua, -1)) found.functions.emplace_back(script::text_at(lua, -2));
        if (script::text_at(lua, -2) == "properties")
            found.properties = script::data_of(script::to_json(lua, -1, script::Spelling::lenient));
    }
    std::ranges::sort(found.functions);
    return found;
}

std::string hint_among(std::string_view word, const std::vector<std::string>& known, const std::string& otherwise) {
    const std::string hint = likely_meant(word, {known.begin(), known.end()});
    return hint.empty() ? " " + otherwise : hint;
}

class RuleCheck {
public:
    explicit RuleCheck(const Scene& scene) : scene_(scene) {}

    std::vector<Finding> run() {
        for (const ObjectId object : scene_.with<Script>()) check_script(object, *scene_.get<Script>(object));
        for (const ObjectId object : scene_.with<Connections>())
            for (const Connection& connection : scene_.get<Connections>(object)->connections)
                check_connection(object, connection);
        for (const ObjectId object : scene_.with<Tweens>())
            for (const Tween& tween : scene_.get<Tweens>(object)->tweens)
                if (const Result<> sound = script::check_tween(scene_, object, tween); !sound)
                    add(object, "bad-tween", "A tween cannot run. " + sound.error().message);
        return std::move(findings_);
    }

private:
    const Definitions& definitions(const Script& script) {
        const std::string key = script.path.empty() ? name_of(script.stock) + script.source.name : script.file;
        const auto known = definitions_.find(key);
        return known != definitions_.end() ? known->second : definitions_[key] = definitions_of(script);
    }

    void add(ObjectId object, const char* code, std::string message, Severity severity = Severity::error) {
        findings_.push_back({{code, std::move(message)}, severity, object});
    }

    void check_script(ObjectId object, const Script& script) {
        if (script.path.empty() && script.source.text.empty() && script.stock == StockScript::none)
            return add(object, "no-path", "Its \"script\" names no file. Give it a \"path\".", Severity::warning);
        const Definitions& defined = definitions(script);
        // The level has reported a file that is missing. A top level that fails here may only need the real world.
        if (defined.syntax_fault && defined.syntax_fault->code != "missing-file" && reported_.insert(&defined).second)
            findings_.push_back({*defined.syntax_fault, Severity::error, object});
        const std::vector<std::string> known = defined.properties.keys();
        for (const std::string& key : known.empty() ? known : script.properties.keys())
            if (std::ranges::find(known, key) == known.end())
                add(object, "unknown-property",
                    fmt::format("Its script has no property {}.{}", in_quotes(key),
                                hint_among(key, known, "Remove it, or add it to the script's properties.")),
                    Severity::warning);
    }

    void check_connection(ObjectId object, const Connection& connection) {
        if (!script::event_named(connection.event))
            add(object, "bad-connection",
                fmt::format("There is no event {}.{}", in_quotes(connection.event),
                            hint_among(connection.event, event_names(),
                                       fmt::format("Choose one of: {}.", fmt::join(event_names(), ", ")))));
        if (connection.set.size() == 0 && connection.send.empty())
            add(object, "bad-connection", "A connection does nothing. Give it \"set\" or \"send\".", Severity::warning);
        const ObjectId target = connection.target.empty() ? object : scene_.find(connection.target);
        for (const std::string& key : connection.set.keys()) check_key(object, target, key, connection.set[key]);
        if (target && !connection.send.empty()) check_function(object, target, connection.send);
    }

    /// Sets the key on a stand-in for the target.
    void check_key(ObjectId object, ObjectId target, const std::string& key, const Data& value) {
        const script::KeyPath path = script::split_key(key);
        const bool is_component = find_record(path.front()) != nullptr;
        const std::optional<std::string> present = component_json(scene_, target, path.front());
        const ObjectId stand_in = trial_.scene().create({}).value();
        if (present) (void)set_component_json(trial_.scene(), stand_in, path.front(), *present);
        const Result<> set = script::write_key(trial_, {}, {stand_in}, path, script::json_of(value));
        (void)trial_.scene().destroy(stand_in);

        // Files and parents are the real level's.
        const auto is_code = [&](const char* code) { return !set && set.error().code == code; };
        if (is_code("unknown-key") || is_code("wrong-type") || is_code("bad-value"))
            add(object, "bad-connection",
                fmt::format("A connection cannot set {}: {}", in_quotes(key), set.error().message));
        else if (target && is_component && !present && path.size() > 1)
            add(object, "bad-connection",
                fmt::format("A connection sets {}, which would give {} a new {}. Check its target.", in_quotes(key),
                            in_quotes(scene_.id(target)), in_quotes(path.front())),
                Severity::warning);
    }

    void check_function(ObjectId object, ObjectId target, const std::string& function) {
        const auto* script = scene_.get<Script>(target);
        if (script != nullptr && definitions(*script).fault) return;
        const std::vector<std::string> known =
            script != nullptr ? definitions(*script).functions : std::vector<std::string>();
        if (std::ranges::find(known, function) != known.end()) return;
        add(object, "bad-connection",
            fmt::format("A connection sends {}, and {} has no such function.{}", in_quotes(function),
                        in_quotes(scene_.id(target)),
                        hint_among(function, known, "Give it a script that defines one.")));
    }

    const Scene& scene_;
    Level trial_;
    std::map<std::string, Definitions> definitions_;
    std::set<const Definitions*> reported_;
    std::vector<Finding> findings_;
};

} // namespace

Result<Data> default_properties(const Script& script) {
    const Definitions defined = definitions_of(script);
    if (defined.fault) return fail(*defined.fault);
    return defined.properties;
}

std::vector<std::string> event_names() {
    std::vector<std::string> names;
    for (const script::EventInfo& event : script::event_infos) names.emplace_back(event.name);
    return names;
}

std::vector<LevelCheck> game_checks() {
    std::vector<LevelCheck> checks = system_checks();
    checks.emplace_back([](const Scene& scene) { return RuleCheck(scene).run(); });
    return checks;
}

} // namespace fold
