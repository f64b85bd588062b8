// A definition file for the Lua language server, from the declarations of the bindings, events and components.
#include "script/api/bindings.hpp"
#include "script/events.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <foldspace/level/fields.hpp>
#include <foldspace/script/scripts.hpp>

#include <cctype>

namespace fold {
namespace {

/// The tables and values that the bindings take and give.
constexpr std::string_view plain_types = R"(---@meta
-- Foldspace's API for scripts. `foldspace annotations` makes this file.

---@class Vector
---@field x number
---@field y number
---@field z number
---@field w number? A colour's alpha.
---@operator add(Numbers): Vector
---@operator sub(Numbers): Vector
---@operator mul(Numbers|number): Vector
---@operator div(Numbers|number): Vector
---@operator unm: Vector
local Vector = {}

---@class Rotation
---@operator mul(Rotation): Rotation
---@operator mul(Vector): Vector
local Rotation = {}

---@alias Numbers Vector|number[]|{x: number, y: number, z: number}
---@alias Turn Rotation|Numbers Three numbers are degrees, and four a quaternion.

---@class Place
---@field space string
---@field position Vector

---@class Pose: Place
---@field rotation Rotation
---@field forward Vector Its -Z.
---@field scale number

---@alias Where Object|string|Place|{space: string?, position: Numbers, rotation: Turn?, scale: number?}
---@alias Volume {shape: "sphere"|"capsule"|"box"|nil, size: Numbers|number|nil}

---@class QueryOptions
---@field reach? number Metres, for a ray.
---@field ignore? Object It and its descendants are left out.
---@field bodies? boolean False leaves bodies out.
---@field layers? integer
---@field depth? integer How many openings are followed.
---@field targets? "solid"|"drawn"|"triggers"
---@field traveller? "sight"|"light"|"body"|"sound" Which openings are followed.

---@class Hit: Place
---@field object Object
---@field normal Vector
---@field direction Vector The query's, in the hit's space.
---@field distance number
---@field route {portals: Object[], scale: number, rotation: Rotation} The openings entered, and their map.

---@class ClipOptions
---@field fade? number Seconds over which it takes over. The default is 0.
---@field speed? number Below 0 it plays from its end.
---@field loop? boolean The default is true.
---@field part? string The node that it moves, with its descendants, over what the rest is playing.
---@field weight? number On a part, how much of what lies under it is replaced.

---@alias ClipState {clip: string, offset: number, length: number, speed: number, paused: boolean, finished: boolean}

---@class TweenOptions
---@field easing? "linear"|"in"|"out"|"in_out"|"back"|"bounce"|"elastic" The default is in_out.
---@field repeats? "never"|"loop"|"to_and_fro"
---@field delay? number Seconds to wait first.
---@field name? string What the event tweened is given.
---@field from? table<string, number|Numbers|Turn> Where keys start.
---@field material? string A material whose keys they are, in place of the object's.
---@field environment? boolean Whether they are the root environment's keys.

---@class SoundOptions
---@field gain? number
---@field pitch? number From 0.125 to 8.
---@field range? number Metres.
---@field loop? boolean It then lasts until it is stopped.
---@field fade_in? number Seconds.
---@field fade_out? number Seconds before its end.
---@field offset? number Seconds into the file.
---@field bus? string

---@class World
---@field time number Seconds since this level began.
---@field environment Environment That of the root space.
---@field camera Object? What the picture is taken from, in place of the player's eye.
---@field data any A copy of the `data` at the top of the level's file.
world = {}

rotation = {}

---@type table<any, any> One table for all scripts. Saves keep it, and it passes from level to level.
game = {}

---@type table<string, function> The functions that the program provides.
host = {}
)";

constexpr std::string_view object_keys = R"(
---@class Object
---@field id string
---@field name string
---@field parent Object?
---@field position Numbers|Vector Relative to the parent.
---@field rotation Turn|Vector Degrees about X, Y and Z.
---@field scale Numbers|Vector|number
---@field visible boolean
---@field data any
---@field state table<any, any> The script's own table, which saves keep.
---@field properties table<string, any> The level's values for this object, over the script's defaults.
)";

std::vector<std::string_view> split_list(std::string_view list) {
    std::vector<std::string_view> items;
    while (!list.empty()) {
        const std::size_t end = std::min(list.find("; "), list.size());
        items.push_back(list.substr(0, end));
        list.remove_prefix(std::min(end + 2, list.size()));
    }
    return items;
}

std::string class_named(std::string_view key) {
    std::string name;
    for (std::size_t at = 0; at < key.size(); ++at)
        if (key[at] != '_') name += at == 0 || key[at - 1] == '_' ? static_cast<char>(std::toupper(key[at])) : key[at];
    return name;
}

class AnnotationWriter {
public:
    std::string write() {
        out_ = plain_types;
        add_class("Material", "", material_fields());
        add_class("Environment", "", environment_fields());
        std::string components;
        for (const ComponentInfo& kind : component_kinds()) {
            if (kind.free_form) continue;
            const std::string name = class_named(kind.key) + "Component";
            add_class(name, kind.description, kind.fields);
            components += fmt::format("---@field {} {} It is nil if the object has none.\n", kind.key, name);
        }
        out_ += fmt::format("{}{}local Object = {{}}\n", object_keys, components);
        for (const auto bindings : script::all_bindings())
            for (const script::Binding& binding : bindings)
                add_function(binding.name, binding.parameters, binding.results, binding.help);
        out_ += "\n-- The functions that a script may define.\n";
        for (const script::EventInfo& event : script::event_infos)
            out_ += fmt::format("\n---{}\n---@alias on_{} fun({})\n", event.help, event.name,
                                fmt::join(split_list(fmt::format("self: Object; {}", event.parameters)), ", "));
        return std::move(out_);
    }

private:
    std::string type_of(const FieldInfo& field, const std::string& owner) {
        switch (field.type) {
        case FieldType::boolean: return "boolean";
        case FieldType::integer: return "integer";
        case FieldType::number: return "number";
        case FieldType::vector2:
        case FieldType::vector3:
        case FieldType::color:
        case FieldType::color_alpha: return "Numbers|Vector";
        case FieldType::choice: return fmt::format("\"{}\"", fmt::join(field.choices, "\"|\""));
        case FieldType::object: return "string|Object";
        case FieldType::list:
            return fmt::format("({})[]", type_of(field.fields.front(), owner + class_named(field.key)));
        case FieldType::group: {
            if (field.fields.front().key == "path") return add_class("Texture", "", field.fields) + "|string";
            return add_class(owner + class_named(field.key), "", field.fields);
        }
        case FieldType::links:
        case FieldType::graph:
        case FieldType::parameters:
        case FieldType::data: return "any";
        default: return "string";
        }
    }

    std::string add_class(const std::string& name, const std::string& help, std::span<const FieldInfo> fields) {
        if (out_.find(fmt::format("---@class {}\n", name)) != std::string::npos) return name;
        std::string lines;
        for (const FieldInfo& field : fields)
            lines += fmt::format("---@field {}? {} {}\n", field.key, type_of(field, name), field.description);
        out_ += fmt::format("\n{}---@class {}\n{}", help.empty() ? "" : "---" + help + "\n", name, lines);
        return name;
    }

    void add_function(std::string_view name, std::string_view parameters, std::string_view results, const char* help) {
        out_ += fmt::format("\n---{}\n", help);
        std::vector<std::string_view> names;
        for (const std::string_view parameter : split_list(parameters)) {
            const std::size_t colon = parameter.find(": ");
            out_ += fmt::format("---@param {} {}\n", parameter.substr(0, colon), parameter.substr(colon + 2));
            names.push_back(parameter.substr(0, parameter.find_first_of("?:")));
        }
        for (const std::string_view result : split_list(results)) out_ += fmt::format("---@return {}\n", result);
        out_ += fmt::format("function {}({}) end\n", name, fmt::join(names, ", "));
    }

    std::string out_;
};

} // namespace

std::string lua_annotations() {
    return AnnotationWriter().write();
}

} // namespace fold
