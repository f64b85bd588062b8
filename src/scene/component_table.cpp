#include "scene/component_table.hpp"

#include "core/failure.hpp"
#include "scene/field_values.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <foldspace/scene/animation_components.hpp>
#include <foldspace/scene/components.hpp>
#include <foldspace/scene/declaration.hpp>
#include <foldspace/scene/effect_components.hpp>
#include <foldspace/scene/interface_components.hpp>
#include <foldspace/scene/rule_components.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <set>

// Error "bad-components": A library of components cannot be loaded, or registers none.
// Error "bad-declaration": A component's declaration has a mistake, such as an enum with no words.

namespace fold {
namespace {

/// The keys that an object has besides its components.
constexpr std::array reserved_keys{"id", "name", "parent", "position", "rotation", "scale", "visible", "data"};

constexpr std::size_t field_type_count = static_cast<std::size_t>(FieldType::data) + 1;

struct RecordLists {
    std::vector<const Record*> all;
    std::array<std::vector<const Record*>, field_type_count> by_field_type;
};

/// This is the process's one table, since a type is the same in every scene. It only grows, and readers take no lock:
/// each addition makes new lists, and the old ones stay.
class ComponentTable {
public:
    ComponentTable() {
        lists_.emplace_back();
        add_all(detail::WorldComponents{});
        add_all(detail::AnimationComponents{});
        add_all(detail::SimulationComponents{});
        add_all(detail::RuleComponents{});
        add_all(detail::InterfaceComponents{});
        add_all(detail::EffectComponents{});
    }

    const RecordLists& lists() const { return *newest_.load(std::memory_order_acquire); }

    Result<> add(Record record) {
        const std::scoped_lock lock(adding_);
        for (const Record* known : lists_.back().all) {
            if (known->type->type == record.type->type) return {};
            if (known->key == record.key) return key_taken(record.key);
        }
        if (std::ranges::find(reserved_keys, record.key) != reserved_keys.end()) return key_taken(record.key);
        const Record& added = records_.emplace_back(std::move(record));
        RecordLists longer = lists_.back();
        longer.all.push_back(&added);
        for (std::size_t type = 0; type < field_type_count; ++type)
            if (has_field(added, static_cast<FieldType>(type))) longer.by_field_type[type].push_back(&added);
        newest_.store(&lists_.emplace_back(std::move(longer)), std::memory_order_release);
        return {};
    }

private:
    template <class... Types>
    void add_all(detail::TypeList<Types...> /*types*/) {
        (value_or_throw(add(detail::record_of<Types>())), ...);
    }

    static tl::unexpected<Error> key_taken(const std::string& key) {
        return fail("duplicate-component", fmt::format("The key \"{}\" is taken. Give the component another.", key));
    }

    std::mutex adding_;
    std::deque<Record> records_;
    std::deque<RecordLists> lists_;
    std::atomic<const RecordLists*> newest_;
};

ComponentTable& component_table() {
    static ComponentTable table;
    return table;
}

/// What is wrong with a field's declaration, or null.
const char* fault_of(const Field& field, const Record& record) {
    const bool is_name = field.type == FieldType::file || field.type == FieldType::material ||
                         field.type == FieldType::object || field.type == FieldType::link;
    if (field.key.empty()) return "has no key";
    if (field.offset >= record.bytes || field.loaded_offset >= record.bytes)
        return "is not a member of the struct; name members as it->member";
    if (is_name && field.storage != Storage::text) return "names something, and must then be a std::string";
    if (field.loaded != Loaded::nothing && field.type != FieldType::file) return "is loaded, and needs names_file";
    if (field.loaded != Loaded::nothing && field.optional) return "is loaded, and cannot then be optional";
    if (field.extent && field.storage != Storage::dvec3) return "is an extent, and must then be a dvec3";
    if (field.storage == Storage::choice && field.choices.empty()) return "is an enum, and needs one_of";
    return nullptr;
}

Result<> check_declaration(const Record& record, const std::string& component) {
    std::set<std::string_view> keys;
    for (const Field& field : record.fields) {
        const char* fault = keys.insert(field.key).second ? fault_of(field, record) : "is declared twice";
        if (fault != nullptr)
            return fail("bad-declaration", fmt::format("The field \"{}\" of \"{}\" {}.", field.key, component, fault));
        if (field.record)
            if (Result<> inner = check_declaration(*field.record, component); !inner) return inner;
    }
    if (record.has_shorthand && record.fields.empty())
        return fail("bad-declaration", fmt::format("\"{}\" has a shorthand, and no field for it.", component));
    return {};
}

} // namespace

std::span<const Record* const> component_records() {
    return component_table().lists().all;
}

std::span<const Record* const> records_with(FieldType type) {
    return component_table().lists().by_field_type.at(static_cast<std::size_t>(type));
}

const Record* find_record(std::string_view key) {
    for (const Record* record : component_records())
        if (record->key == key) return record;
    return nullptr;
}

const Record* find_record(const detail::ComponentType& type) {
    const std::span<const Record* const> records = component_records();
    for (const Record* record : records)
        if (record->type == &type) return record;
    // A program built with hidden symbols has a `ComponentType` of its own for the same type.
    for (const Record* record : records)
        if (record->type->type == type.type) return record;
    return nullptr;
}

const Record& material_record() {
    static const Record record = detail::record_of<Material>();
    return record;
}

const Record& environment_record() {
    return *find_record(detail::component_type<Space>());
}

Result<> detail::register_record(Record record) {
    if (record.key.empty()) return fail("bad-declaration", "A component has no key. Call it.component in its declare.");
    if (Result<> sound = check_declaration(record, record.key); !sound) return sound;
    return component_table().add(std::move(record));
}

Result<> load_components(std::filesystem::path library) {
    if (const char* named = std::getenv("FOLDSPACE_COMPONENTS"); library.empty() && named != nullptr) library = named;
    if (library.empty()) return {};
    // A bare name would be looked for among the system's libraries.
    const std::filesystem::path file = std::filesystem::path(".") / library;
    if (::dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr) return {};
    const std::size_t before = component_records().size();
    if (::dlopen(file.c_str(), RTLD_NOW) == nullptr)
        return fail("bad-components", fmt::format("{}. Name a shared library that links Foldspace.", ::dlerror()));
    if (component_records().size() == before)
        return fail("bad-components",
                    fmt::format("{} registered no component. Call register_component outside any function, and see "
                                "that it succeeds.",
                                library.string()));
    return {};
}

} // namespace fold
