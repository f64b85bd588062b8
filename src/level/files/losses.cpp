// What a scene holds that a level's text cannot.
#include "level/brushes/derived_models.hpp"
#include "level/editor_marks.hpp"
#include "level/format/format.hpp"
#include "level/state.hpp"
#include "scene/erased.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace fold {
namespace {

/// Each kind of loss is told once, with the first thing that suffers it.
class Losses {
public:
    void add(const std::string& kind, std::string sentence) {
        if (kinds_.insert(kind).second) sentences_.push_back(std::move(sentence));
    }
    std::vector<std::string> take() { return std::move(sentences_); }

private:
    std::set<std::string> kinds_;
    std::vector<std::string> sentences_;
};

std::string readable_name(const std::type_info& type) {
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                      std::free);
    return name ? name.get() : type.name();
}

const char* noun_for(Loaded loaded) {
    if (loaded == Loaded::model) return "The model";
    return loaded == Loaded::whole_path ? "A file" : "An image";
}

/// `owner` gives the words for what holds the value. It is called only when something is lost.
void find_lost_fields(const Record& record, const void* value, const std::function<std::string()>& owner,
                      Losses& losses) {
    for_each_field(record, value, [&](const Field& field, const void* holder, const void* held) {
        if (is_loaded(field, holder) && value_at<std::string>(held).empty())
            losses.add("unnamed " + record.key,
                       fmt::format("{} of {} has no path, and is not kept.", noun_for(field.loaded), owner()));
    });
    if (const Field* field = first_out_of_range(record, value))
        losses.add("range " + record.key + "." + field->key,
                   fmt::format("The \"{}\" of {} is outside what a level may hold, and will be read as its default.",
                               field->key, owner()));
}

void find_lost_components(const Scene& scene, Losses& losses) {
    for (const detail::ComponentType* type : component_types_in(scene)) {
        if (type->type == typeid(KeptKeys) || type->type == typeid(UserData) || is_editor_mark(type->type)) continue;
        const Record* record = find_record(*type);
        for (const ObjectId object : objects_with(scene, *type)) {
            if (scene.instance_of(object) || find_authored(scene, object, *type) == nullptr) continue;
            const auto owner = [&] { return in_quotes(scene.id(object)); };
            if (record != nullptr) {
                find_lost_fields(*record, find_component(scene, object, *type), owner, losses);
                continue;
            }
            const std::string name = readable_name(type->type);
            losses.add(name, fmt::format("The component {} of {} is not registered, and is not kept.", name, owner()));
            break;
        }
    }
}

/// Compares an instance's members with the level that they were made from.
class InstanceEdits {
public:
    InstanceEdits(const Level::State& level, std::span<const detail::ComponentType* const> types,
                  const Instance& instance)
        : level_(level), scene_(level.scene()), source_(instance.document->scene), types_(types), instance_(instance) {}

    /// The id of a member that was changed or removed, or nothing.
    std::optional<std::string> first_changed() const {
        for (std::uint32_t row = 0; row < source_.row_count(); ++row) {
            const ObjectId original = source_.at_row(row);
            if (original && !is_unchanged(original)) return member_id(original);
        }
        return std::nullopt;
    }

private:
    std::string member_id(ObjectId original) const { return instance_.id + "/" + source_.id(original); }

    bool is_unchanged(ObjectId original) const {
        const ObjectId member = scene_.find(member_id(original));
        if (!member) return false;
        const ObjectId above = source_.parent(original);
        const ObjectId parent = above ? scene_.find(member_id(above)) : instance_.owner;
        const bool same_keys = scene_.parent(member) == parent && scene_.name(member) == source_.name(original) &&
                               scene_.visible(member) == source_.visible(original) &&
                               scene_.transform(member) == source_.transform(original);
        return same_keys && std::ranges::all_of(types_, [&](const detail::ComponentType* type) {
                   return same_component(*type, member, original);
               });
    }

    bool same_component(const detail::ComponentType& type, ObjectId member, ObjectId original) const {
        const void* now = find_authored(scene_, member, type);
        const void* read = find_authored(source_, original, type);
        if (now == nullptr || read == nullptr) return now == read;
        if (type.type == typeid(UserData)) return value_at<UserData>(now) == value_at<UserData>(read);
        const Record* record = find_record(type);
        return record == nullptr || equal_records(*record, now, level_.as_member(instance_, *record, read).get());
    }

    const Level::State& level_;
    const Scene& scene_;
    const Scene& source_;
    std::span<const detail::ComponentType* const> types_;
    const Instance& instance_;
};

/// The types that a member could have gained, lost or changed.
std::vector<const detail::ComponentType*> types_to_compare(const Scene& scene, const Scene& source) {
    std::vector<const detail::ComponentType*> types = component_types_in(scene);
    for (const detail::ComponentType* type : component_types_in(source))
        if (std::ranges::find(types, type) == types.end()) types.push_back(type);
    std::erase_if(types, [](const detail::ComponentType* type) {
        return type->type == typeid(KeptKeys) || is_editor_mark(type->type);
    });
    return types;
}

bool is_transient(const Scene& scene, ObjectId owner) {
    while (const ObjectId outer = scene.instance_of(owner)) owner = outer;
    return scene.get<TransientMark>(owner) != nullptr;
}

void find_lost_in_instances(const Level::State& level, Losses& losses) {
    const Scene& scene = level.scene();
    std::unordered_map<ObjectId, std::size_t> member_counts;
    for (std::uint32_t row = 0; row < scene.row_count(); ++row)
        if (const ObjectId object = scene.at_row(row); object && scene.instance_of(object))
            ++member_counts[scene.instance_of(object)];

    for (const auto& [row, instance] : level.instances) {
        // An owner that has changed since the last `reconcile` is about to get new members anyway.
        if (!instance.document || !level.is_current(instance)) continue;
        if (is_transient(scene, instance.owner)) continue;
        const Scene& source = instance.document->scene;
        const std::string owner = in_quotes(instance.id);
        if (instance.document->origin == Document::Origin::memory)
            losses.add("memory", fmt::format("The level that {} shows has no file, and is not kept.", owner));
        if (const auto changed = InstanceEdits(level, types_to_compare(scene, source), instance).first_changed())
            losses.add("member", fmt::format("Changes inside the instance {}, such as to {}, are not kept.", owner,
                                             in_quotes(*changed)));
        else if (member_counts[instance.owner] != source.size())
            losses.add("member", fmt::format("Objects added inside the instance {} are not kept.", owner));
    }
}

void find_lost_instance_materials(const Level::State& level, Losses& losses) {
    for (const auto& [key, prefix] : level.material_prefixes) {
        const Scene& source = level.documents.at(key)->scene;
        for (const std::string& name : source.material_names()) {
            const auto now = level.scene().material(prefix + name);
            if (!now || !equal_records(material_record(), now.get(), source.material(name).get()))
                losses.add("member material", fmt::format("Changes to an instance's material, {}, are not kept.",
                                                          in_quotes(prefix + name)));
        }
    }
}

} // namespace

std::vector<std::string> Level::save_losses() const {
    const Document& own = *state_->own;
    Losses losses;
    if (own.has_comments) losses.add("comments", "The file's comments are not kept.");
    if (own.unread_values > 0)
        losses.add("unread",
                   fmt::format("What could not be read ({} in all) is replaced by defaults.", own.unread_values));
    find_lost_components(scene(), losses);
    find_lost_fields(
        environment_record(), &scene().root_environment(), [] { return "the environment"; }, losses);
    for (const std::string& name : own_materials())
        find_lost_fields(
            material_record(), scene().material(name).get(), [&] { return "the material " + in_quotes(name); }, losses);
    find_lost_in_instances(*state_, losses);
    find_lost_instance_materials(*state_, losses);
    return losses.take();
}

} // namespace fold
