#include "widgets/values.hpp"

#include <algorithm>

namespace fold::editor {

Data data_from(std::string json) {
    return Data::parse(std::move(json)).value_or(Data());
}

QString text_of(const Data& value) {
    return QString::fromStdString(value.text().value_or(""));
}

double number_of(const Data& value) {
    return value.number().value_or(0);
}

Data object_of(std::initializer_list<std::pair<std::string_view, Data>> members) {
    Data object = Data::object();
    for (const auto& [key, value] : members) object.set(key, value);
    return object;
}

bool has_member(const Data& object, std::string_view key) {
    return std::ranges::count(object.keys(), key) > 0;
}

Data with_member(Data object, std::string_view key, const std::optional<Data>& value) {
    value ? object.set(key, *value) : object.remove(key);
    return object;
}

Data with_item(const Data& list, std::size_t index, const std::optional<Data>& value) {
    const std::size_t length = list.is_list() ? list.size() : 0;
    Data changed = Data::list();
    for (std::size_t place = 0; place < std::min(index, length); ++place) changed.append(list[place]);
    if (value) changed.append(*value);
    for (std::size_t place = index + 1; place < length; ++place) changed.append(list[place]);
    return changed;
}

} // namespace fold::editor
