#pragma once

#include <foldspace/assets/model.hpp>
#include <foldspace/core/result.hpp>
#include <foldspace/scene/record.hpp>

#include <filesystem>
#include <optional>

/// A component is declared once, by a static function of its struct. From that follow reading and saving, the schema,
/// checks of its values, files and names, instances, renaming, the clipboard, `inspect` and the editor's inspector.
///
///     struct Turret {
///         std::string target;
///         double range = 20;
///
///         static void declare(auto& it) {
///             it.component("Turret", "Shoots at an object.");
///             it.field("target", it->target, "What it aims at.").names_object();
///             it.field("range", it->range, "Metres.").positive();
///         }
///     };
///     const Result<> registered = register_component<Turret>();
namespace fold {

class Data;

/// Says more about the field that was just declared. Each call returns the rules again.
class FieldRules {
public:
    using Words = std::initializer_list<const char*>;

    FieldRules(detail::Field& field, const void* defaults) : field_(&field), defaults_(defaults) {}

    /// What a level may hold, for each of its numbers. A scene takes any within ±1e12, unless `usable` says otherwise.
    FieldRules range(double low, double high = detail::largest_number) const;
    FieldRules positive() const { return range(detail::smallest_size); }
    FieldRules share() const { return range(0, 1); }
    /// What `Scene::set` takes: the numbers that the systems can compute with.
    FieldRules usable(double low, double high = detail::largest_number) const;
    /// Positive, in a level and in a scene.
    FieldRules length() const { return positive().usable(detail::smallest_size); }
    FieldRules never_zero() const;
    /// It is the size of a box round the object, which an editor outlines.
    FieldRules extent() const;
    /// Its default stands for no value, and is spelt null.
    FieldRules optional() const;
    /// It is saved even when it has its default.
    FieldRules always_written() const;
    /// The words for an enum's values, which must count up from 0.
    FieldRules one_of(Words words) const;

    /// For an editor: few authors set it; and it matters only when, or unless, another field has one of some values.
    FieldRules rare() const;
    FieldRules when(const char* key, Words values) const;
    FieldRules unless(const char* key, Words values) const;

    /// The text is a name. `check` looks for what it names, and instances, copies and renaming keep it pointing there.
    FieldRules names_object() const;
    FieldRules names_material() const;
    FieldRules names_link() const;

    /// The text is a path, relative to the level that holds it. A file browser offers these endings.
    FieldRules names_file(Words endings) const;
    /// `check` warns when that path is empty.
    FieldRules needed() const;
    /// A level loads the file into this member of the same struct, and again when the file changes. A string is given
    /// the whole path instead, for a system that reads the file itself.
    FieldRules loaded_into(const std::shared_ptr<const Model>& member) const;
    FieldRules loaded_into(const std::shared_ptr<const Image>& member) const;
    FieldRules loaded_into(const std::shared_ptr<const HdrImage>& member) const;
    FieldRules loaded_into(const std::string& member) const;

    /// The library's own: the file is a level, whose objects appear under this one.
    FieldRules loaded_as_members() const { return load(detail::Loaded::members, defaults_); }

private:
    FieldRules load(detail::Loaded loaded, const void* member) const;
    /// What rules about values apply to: the field, or a list's item.
    detail::Field& valued() const;

    detail::Field* field_;
    const void* defaults_;
};

template <class T>
class Declaration;

namespace detail {

template <class T>
concept Declared = requires(Declaration<T>& it) {
    T::declare(it);
};

using Links = std::map<std::string, std::string>;
using Parameters = std::map<std::string, vec4>;

template <class Value, class... Types>
constexpr std::size_t index_among() {
    std::size_t index = 0;
    for (const bool same : {std::is_same_v<Value, Types>...}) {
        if (same) break;
        ++index;
    }
    return index;
}

template <class T>
Record record_of() {
    Record record{.type = &component_type<T>(), .bytes = sizeof(T), .defaults = std::make_shared<T>()};
    Declaration<T> it(record);
    T::declare(it);
    return record;
}

template <class Value>
void describe_value(Field& field) {
    if constexpr (std::is_enum_v<Value>) {
        field.storage = Storage::choice;
        field.chosen = [](const void* value) { return static_cast<std::size_t>(*static_cast<const Value*>(value)); };
        field.choose = [](void* value, std::size_t index) { *static_cast<Value*>(value) = static_cast<Value>(index); };
    } else if constexpr (Declared<Value>) {
        field.storage = Storage::group;
        field.record = std::make_shared<const Record>(record_of<Value>());
    } else if constexpr (std::is_same_v<Value, Data>) {
        field.storage = Storage::data;
    } else if constexpr (std::is_same_v<Value, Links> || std::is_same_v<Value, Parameters>) {
        field.storage = std::is_same_v<Value, Links> ? Storage::links : Storage::parameters;
    } else {
        // In the order of `Storage`.
        constexpr auto storage = static_cast<Storage>(
            index_among<Value, bool, int, std::uint32_t, float, double, vec2, vec3, vec4, dvec2, dvec3, std::string>());
        static_assert(storage <= Storage::text,
                      "A field cannot have this type. `Declaration::field` lists those it can.");
        field.storage = storage;
    }
}

template <class Value>
void describe_member(Field& field, const Value& /*member*/) {
    describe_value<Value>(field);
}

template <class Value>
void describe_member(Field& field, const std::optional<Value>& /*member*/) {
    describe_value<Value>(field);
    field.optional = true;
    field.value_if_set = [](const void* member) -> const void* {
        const auto& held = *static_cast<const std::optional<Value>*>(member);
        return held ? &*held : nullptr;
    };
    field.value_once_set = [](void* member) -> void* {
        auto& held = *static_cast<std::optional<Value>*>(member);
        return held ? &*held : &held.emplace();
    };
    field.unset = [](void* member) { static_cast<std::optional<Value>*>(member)->reset(); };
}

FieldRules add_field(Record& record, Field field, const char* key, const void* member, const char* description);

template <class Item>
void describe_member(Field& field, const std::vector<Item>& /*member*/) {
    static_assert(!std::is_same_v<Item, bool>, "A std::vector<bool> has no items to point to.");
    using List = std::vector<Item>;
    Record record{.type = &component_type<Item>(), .bytes = sizeof(Item), .defaults = std::make_shared<Item>()};
    Field item;
    item.assign = [](void* to, const void* from) { *static_cast<Item*>(to) = *static_cast<const Item*>(from); };
    describe_value<Item>(item);
    add_field(record, std::move(item), "item", record.defaults.get(), "One of the list.");
    field.storage = Storage::list;
    field.record = std::make_shared<Record>(std::move(record));
    field.item_count = [](const void* list) { return static_cast<const List*>(list)->size(); };
    field.item = [](const void* list, std::size_t at) -> const void* { return &(*static_cast<const List*>(list))[at]; };
    field.resize = [](void* list, std::size_t count) { static_cast<List*>(list)->resize(count); };
}

FieldRules add_graph(Record& record, const char* key, const char* description);
Result<> register_record(Record record);

} // namespace detail

/// What a struct's `declare` is given.
template <class T>
class Declaration {
public:
    explicit Declaration(detail::Record& record) : record_(&record) {}

    /// Its key in a level, and one line of help. A struct that is only a field of others has none.
    void component(const char* key, const char* description) {
        record_->key = key;
        record_->description = description;
    }
    /// In a level, a bare string, or list, may stand for the first field alone. With `written`, it is also saved so.
    void shorthand(bool written = false) {
        record_->has_shorthand = true;
        record_->writes_shorthand = written;
    }

    /// A `T` with its defaults, by which members are named: `it->range`.
    const T* operator->() const { return static_cast<const T*>(record_->defaults.get()); }

    /// Adds a field. Its type is bool, int, std::uint32_t, float, double, vec2, dvec2, dvec3, std::string, a colour
    /// (vec3 or vec4), `Data`, an enum, a struct with a `declare` of its own, or a std::optional or std::vector of one
    /// of those. Rules about values apply to each item of a std::vector. Members that are not declared are copied and
    /// undone, but not saved.
    template <class Member>
    FieldRules field(const char* key, const Member& member, const char* description) {
        detail::Field described;
        described.assign = [](void* to, const void* from) {
            *static_cast<Member*>(to) = *static_cast<const Member*>(from);
        };
        detail::describe_member(described, member);
        return detail::add_field(*record_, std::move(described), key, &member, description);
    }

    /// The library's own: a material's graph, which is spread over several members.
    FieldRules graph(const char* key, const char* description) {
        static_assert(std::is_same_v<T, Material>);
        return detail::add_graph(*record_, key, description);
    }

private:
    detail::Record* record_;
};

/// Makes a declared struct a component of every level that this process opens from now on. Any thread may call it, also
/// before `main`, and a second call does nothing. No built-in component will ever have a capital letter in its key.
/// Fails with "duplicate-component" for a key that is taken, and with "bad-declaration".
template <class T>
Result<> register_component() {
    return detail::register_record(detail::record_of<T>());
}

/// Loads a shared library that calls `register_component` as it loads, so that a tool knows a game's components.
/// It runs that library's code. An empty path takes $FOLDSPACE_COMPONENTS, if that is set. Fails with "bad-components".
Result<> load_components(std::filesystem::path library = {});

} // namespace fold
