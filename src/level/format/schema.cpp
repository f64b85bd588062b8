#include "level/format/format.hpp"

#include <foldspace/level/fields.hpp>
#include <nlohmann/json.hpp>

namespace fold {
namespace {

Json of_type(const char* type) {
    return {{"type", type}};
}

Json reference(const std::string& name) {
    return {{"$ref", "#/definitions/" + name}};
}

Json any_of(const Json& first, const Json& second) {
    return {{"anyOf", Json::array({first, second})}};
}

Json list_of(const Json& item, int fewest, int most) {
    return {{"type", "array"}, {"items", item}, {"minItems", fewest}, {"maxItems", most}};
}

Json map_of(const Json& value) {
    return {{"type", "object"}, {"additionalProperties", value}};
}

Json object_of(const Json& properties) {
    return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

Json described(Json schema, const std::string& description) {
    // Beside a reference, this draft of JSON Schema ignores every other key.
    if (schema.contains("$ref")) schema = {{"allOf", Json::array({schema})}};
    schema["description"] = description;
    return schema;
}

Json number_of(const Field& field) {
    Json schema = of_type(field.type == FieldType::integer ? "integer" : "number");
    if (field.minimum > -largest_number) schema["minimum"] = field.minimum;
    if (field.maximum < largest_number) schema["maximum"] = field.maximum;
    return schema;
}

Json record_schema(const Record& record);

Json value_schema(const Field& field) {
    switch (field.type) {
    case FieldType::boolean: return of_type("boolean");
    case FieldType::integer:
    case FieldType::number: return number_of(field);
    case FieldType::vector2: return list_of(number_of(field), 2, 2);
    case FieldType::vector3:
    case FieldType::color: return list_of(number_of(field), 3, 3);
    case FieldType::color_alpha: return list_of(number_of(field), 3, 4);
    case FieldType::choice: return {{"enum", field.choices}};
    case FieldType::links: return map_of(of_type("string"));
    case FieldType::data: return of_type("object");
    case FieldType::graph: return any_of(of_type("string"), of_type("object"));
    case FieldType::parameters: return map_of(any_of(of_type("number"), list_of(of_type("number"), 1, 4)));
    case FieldType::list: return {{"type", "array"}, {"items", value_schema(field.record->fields.front())}};
    case FieldType::group:
        return field.record->type->type == typeid(Texture) ? reference("texture") : record_schema(*field.record);
    default: return of_type("string");
    }
}

Json properties_of(const Record& record) {
    Json properties = Json::object();
    for (const Field& field : record.fields) {
        Json& schema = properties[field.key] = described(value_schema(field), field.description);
        if (!field.optional && field.type != FieldType::group)
            (void)parse_json(default_json(field, record), schema["default"]);
    }
    return properties;
}

Json record_schema(const Record& record) {
    const Json whole = object_of(properties_of(record));
    return record.has_shorthand ? any_of(whole, value_schema(record.fields.front())) : whole;
}

Json object_schema() {
    Json properties = properties_of(object_record());
    properties["scale"] = described(any_of(list_of(of_type("number"), 3, 3), of_type("number")),
                                    properties["scale"]["description"].get<std::string>());
    properties["rotation"] = described(list_of(of_type("number"), 3, 4),
                                       "Degrees about X, Y and Z, composed as Ry·Rx·Rz; or a quaternion xyzw.");
    properties["data"] = {{"description", component_kinds().back().description}};
    for (const Record* record : component_records()) {
        const bool is_space = record == &environment_record();
        properties[record->key] =
            described(is_space ? reference("environment") : record_schema(*record), record->description);
    }
    Json schema = object_of(properties);
    schema["required"] = {"id"};
    return schema;
}

} // namespace

std::string level_schema() {
    Json schema = object_of({
        {"$schema", described(of_type("string"), "Where a text editor finds this schema.")},
        {"foldspace", described({{"const", format_version}}, "The format's version.")},
        {"data", {{"description", component_kinds().back().description}}},
        {"bounce", described(of_type("boolean"), "Light bounces, in this level and in those that it shows.")},
        {"environment", described(reference("environment"), "What surrounds the things in the root space.")},
        {"materials", described(map_of(reference("material")), "Materials by name.")},
        {"objects", described({{"type", "array"}, {"items", reference("object")}}, "In any order.")},
    });
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "Foldspace level";
    schema["required"] = {"foldspace"};
    schema["allowComments"] = true;
    schema["allowTrailingCommas"] = true;
    schema["definitions"] = {{"environment", record_schema(environment_record())},
                             {"material", record_schema(material_record())},
                             {"texture", record_schema(detail::record_of<Texture>())},
                             {"object", object_schema()}};
    return schema.dump(2) + "\n";
}

} // namespace fold
