// What a declaration's calls record.
#include <foldspace/scene/declaration.hpp>

namespace fold {
namespace {

using detail::Storage;

FieldType type_stored_as(Storage storage) {
    switch (storage) {
    case Storage::boolean: return FieldType::boolean;
    case Storage::int32:
    case Storage::uint32: return FieldType::integer;
    case Storage::float32:
    case Storage::float64: return FieldType::number;
    case Storage::vec2:
    case Storage::dvec2: return FieldType::vector2;
    case Storage::vec3: return FieldType::color;
    case Storage::vec4: return FieldType::color_alpha;
    case Storage::dvec3: return FieldType::vector3;
    case Storage::text: return FieldType::text;
    case Storage::choice: return FieldType::choice;
    case Storage::group: return FieldType::group;
    case Storage::links: return FieldType::links;
    case Storage::parameters: return FieldType::parameters;
    case Storage::list: return FieldType::list;
    case Storage::data: return FieldType::data;
    case Storage::graph: break;
    }
    return FieldType::graph;
}

/// Very large for an address that is not inside the struct, which registering then refuses.
std::size_t offset_in(const void* whole, const void* member) {
    return reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(whole);
}

void assign_graph(void* material, const void* other) {
    auto& to = *static_cast<Material*>(material);
    const auto& from = *static_cast<const Material*>(other);
    to.graph = from.graph;
    to.graph_path = from.graph_path;
    to.graph_source = from.graph_source;
}

} // namespace

detail::Field& FieldRules::valued() const {
    if (field_->storage != Storage::list) return *field_;
    // A list's record is still its declaration's own.
    return std::const_pointer_cast<detail::Record>(field_->record)->fields.front();
}

FieldRules FieldRules::range(double low, double high) const {
    // A whole number must also fit its member.
    const bool is_signed = valued().storage == Storage::int32;
    if (is_signed || valued().storage == Storage::uint32) {
        low = std::max<double>(low, is_signed ? INT32_MIN : 0);
        high = std::min<double>(high, is_signed ? INT32_MAX : UINT32_MAX);
    }
    valued().minimum = low;
    valued().maximum = high;
    return *this;
}

FieldRules FieldRules::usable(double low, double high) const {
    valued().least_usable = low;
    valued().most_usable = high;
    return *this;
}

FieldRules FieldRules::never_zero() const {
    valued().never_zero = true;
    return *this;
}

FieldRules FieldRules::extent() const {
    field_->extent = true;
    return never_zero();
}

FieldRules FieldRules::optional() const {
    field_->optional = true;
    return *this;
}

FieldRules FieldRules::always_written() const {
    field_->always_written = true;
    return *this;
}

FieldRules FieldRules::one_of(Words words) const {
    valued().choices.assign(words.begin(), words.end());
    return *this;
}

FieldRules FieldRules::rare() const {
    field_->rare = true;
    return *this;
}

FieldRules FieldRules::when(const char* key, Words values) const {
    field_->condition = {key, {values.begin(), values.end()}};
    return *this;
}

FieldRules FieldRules::unless(const char* key, Words values) const {
    field_->condition = {key, {values.begin(), values.end()}, true};
    return *this;
}

FieldRules FieldRules::names_object() const {
    valued().type = FieldType::object;
    return *this;
}

FieldRules FieldRules::names_material() const {
    valued().type = FieldType::material;
    return *this;
}

FieldRules FieldRules::names_link() const {
    valued().type = FieldType::link;
    return *this;
}

FieldRules FieldRules::names_file(Words endings) const {
    valued().type = FieldType::file;
    return one_of(endings);
}

FieldRules FieldRules::needed() const {
    field_->needed = true;
    return *this;
}

FieldRules FieldRules::loaded_into(const std::shared_ptr<const Model>& member) const {
    return load(detail::Loaded::model, &member);
}

FieldRules FieldRules::loaded_into(const std::shared_ptr<const Image>& member) const {
    return load(detail::Loaded::image, &member);
}

FieldRules FieldRules::loaded_into(const std::shared_ptr<const HdrImage>& member) const {
    return load(detail::Loaded::hdr_image, &member);
}

FieldRules FieldRules::loaded_into(const std::string& member) const {
    return load(detail::Loaded::whole_path, &member);
}

FieldRules FieldRules::load(detail::Loaded loaded, const void* member) const {
    field_->loaded = loaded;
    field_->loaded_offset = offset_in(defaults_, member);
    return *this;
}

FieldRules detail::add_field(Record& record, Field field, const char* key, const void* member,
                             const char* description) {
    field.key = key;
    field.description = description;
    field.type = type_stored_as(field.storage);
    field.offset = offset_in(record.defaults.get(), member);
    const bool is_color = field.type == FieldType::color || field.type == FieldType::color_alpha;
    const bool is_list = field.type == FieldType::list;
    const FieldRules rules(record.fields.emplace_back(std::move(field)), record.defaults.get());
    return is_list ? rules : rules.range(is_color ? 0 : -largest_number);
}

FieldRules detail::add_graph(Record& record, const char* key, const char* description) {
    Field field;
    field.storage = Storage::graph;
    field.assign = assign_graph;
    return add_field(record, std::move(field), key, record.defaults.get(), description).one_of({".json"}).optional();
}

} // namespace fold
