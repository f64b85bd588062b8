// Mutations for libFuzzer that keep JSON well formed. Changing bytes alone seldom gets past the parser to a reader.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using Json = nlohmann::json;
using Random = std::minstd_rand;

/// Copying and writing JSON recurse, and it is not they that are on trial.
constexpr int max_depth = 64;

Json parse(const std::uint8_t* data, std::size_t size) {
    const auto shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < max_depth; };
    return Json::parse(data, data + size, shallow, false, true);
}

/// A value, with the key that it has if it is an object's member.
struct Found {
    Json* value = nullptr;
    std::string key;
};

/// Every value, each parent before its children.
std::vector<Found> values_of(Json& root) {
    std::vector<Found> found{{&root}};
    for (std::size_t index = 0; index < found.size(); ++index)
        if (Json& value = *found[index].value; value.is_structured())
            for (const auto& item : value.items()) found.push_back({&item.value(), item.key()});
    return found;
}

template <class List>
const auto& any_of(const List& list, Random& random) {
    return list[random() % list.size()];
}

/// Changes one value of `root`, perhaps into one of `donor`'s.
void change(Json& root, Json donor, Random& random) {
    static const Json numbers = Json::parse(R"([0, 1, -1, 2, 3, 0.5, 1e-9, 1e-40, 5e-324, 90, 180, 255, 65536,
        2147483647, 4294967295, 4294967296, 18446744073709551615, 1e12, -1e12, 3e38, 1e308])");
    static const Json others = Json::parse(R"([null, true, false, "", ".", "/", "a/b", "\u0000", [], {}, [0, 0, 0]])");
    const std::vector<Found> own = values_of(root);
    const std::vector<Found> gifts = values_of(donor);
    const Found& target = any_of(own, random);
    Json& value = *target.value;
    // A few tries mostly find a value of the same kind, which a reader follows furthest.
    Found gift = any_of(gifts, random);
    for (int tries = 0; tries < 20 && gift.value->type() != value.type(); ++tries) gift = any_of(gifts, random);

    if (random() % 16 == 0) {
        value = any_of(others, random);
    } else if (value.is_number() && random() % 2 == 0) {
        value = any_of(numbers, random);
    } else if (value.is_structured() && !value.empty() && random() % 4 == 0) {
        value.erase(std::next(value.begin(), static_cast<std::ptrdiff_t>(random() % value.size())));
    } else if (value.is_structured() && gift.value->is_structured() && !gift.value->empty()) {
        const auto part = std::next(gift.value->begin(), static_cast<std::ptrdiff_t>(random() % gift.value->size()));
        if (value.is_array())
            value.push_back(*part);
        else
            value[gift.value->is_object() ? part.key() : gift.key] = *part;
    } else {
        value = *gift.value;
    }
}

/// Gives the size written, or 0 if it does not fit.
std::size_t write(const Json& root, std::uint8_t* out, std::size_t max_size) {
    const std::string text = root.dump();
    if (text.size() > max_size) return 0;
    std::copy(text.begin(), text.end(), out);
    return text.size();
}

} // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    Random random(seed);
    Json root = random() % 8 == 0 ? Json() : parse(data, size);
    if (!root.is_structured()) return LLVMFuzzerMutate(data, size, max_size);
    change(root, root, random);
    return write(root, data, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* other,
                                                 std::size_t other_size, std::uint8_t* out, std::size_t max_size,
                                                 unsigned seed) {
    Random random(seed);
    Json root = parse(data, size);
    Json donor = parse(other, other_size);
    if (!root.is_structured() || !donor.is_structured()) return 0;
    change(root, std::move(donor), random);
    return write(root, out, max_size);
}
