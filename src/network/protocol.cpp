#include "network/protocol.hpp"

#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>

namespace fold::network {
namespace {

static_assert(std::endian::native == std::endian::little, "Numbers travel as little-endian machines hold them.");

constexpr double max_magnitude = 1e15;
constexpr double unit_tolerance = 0.01;
constexpr float max_look_degrees = 720;

struct Writer {
    std::string bytes;

    template <class T>
    void number(const T& value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }

    template <class Count, class List>
    void count(const List& list, [[maybe_unused]] std::size_t limit) {
        assert(list.size() <= limit);
        number(static_cast<Count>(list.size()));
    }

    void require(bool /*holds*/) {}
    void skip_the_rest() {}
};

struct Reader {
    std::string_view bytes;
    bool valid = true;

    template <class T>
    void number(T& value) {
        require(bytes.size() >= sizeof value);
        if (!valid) return;
        if constexpr (std::is_same_v<T, bool>) {
            require(bytes[0] == 0 || bytes[0] == 1);
            value = bytes[0] == 1;
        } else {
            std::memcpy(&value, bytes.data(), sizeof value);
        }
        if constexpr (std::is_floating_point_v<T>) require(std::abs(value) <= max_magnitude);
        bytes.remove_prefix(sizeof value);
    }

    template <class Count, class List>
    void count(List& list, std::size_t limit) {
        Count size = 0;
        number(size);
        require(size <= limit);
        list.resize(valid ? size : 0);
    }

    void require(bool holds) { valid = valid && holds; }
    void skip_the_rest() { bytes = {}; }
};

/// Each message's fields are listed once, for both directions.
template <class Stream>
struct Fields {
    Stream& stream;

    template <class... T>
    void all(T&... values) {
        ((*this)(values), ...);
    }

    template <class T>
    void list(std::vector<T>& values, std::size_t limit) {
        stream.template count<std::uint8_t>(values, limit);
        for (T& value : values) (*this)(value);
    }

    template <class T>
    void operator()(T& value) {
        if constexpr (std::is_arithmetic_v<T>)
            stream.number(value);
        else
            for (int index = 0; index < T::length(); ++index) stream.number(value[index]);
    }

    void operator()(std::string& text, std::size_t limit = max_text_bytes) {
        stream.template count<std::uint16_t>(text, limit);
        for (char& byte : text) stream.number(byte);
    }

    void operator()(Hello& hello) {
        all(hello.version);
        if (hello.version == protocol_version)
            all(hello.level, hello.share);
        else
            stream.skip_the_rest();
    }

    void operator()(Refusal& refusal) { all(refusal.code, refusal.reason); }
    void operator()(Deed& deed) { (*this)(deed.text, max_part_bytes); }

    void operator()(Edits& edits) {
        (*this)(edits.text, max_part_bytes);
        all(edits.is_last);
    }

    void operator()(Welcome& welcome) { all(welcome.player); }

    void operator()(Input& input) {
        all(input.right, input.forward, input.look_degrees, input.run, input.jump, input.crouch);
        stream.require(std::abs(input.look_degrees.x) <= max_look_degrees &&
                       std::abs(input.look_degrees.y) <= max_look_degrees);
    }

    void operator()(Inputs& inputs) {
        all(inputs.first);
        list(inputs.inputs, max_inputs);
        stream.require(inputs.first > 0 && inputs.first < UINT32_MAX - max_inputs);
    }

    void operator()(OwnState& own) {
        all(own.time, own.last_input, own.space, own.centre, own.up, own.heading, own.pitch, own.roll, own.scale,
            own.velocity, own.carried, own.eye_lag, own.grounded, own.ground, own.straddles, own.crossings, own.crouch,
            own.ground_part);
        const auto is_unit = [](const auto& value) { return std::abs(glm::length(value) - 1) < unit_tolerance; };
        stream.require(own.scale > 1 / max_magnitude && is_unit(own.up) && is_unit(own.heading));
    }

    void operator()(Sighting& seen) {
        all(seen.name, seen.base, seen.position, seen.rotation, seen.scale, seen.centre, seen.straddles,
            seen.crossings);
        stream.require(seen.rotation != glm::i16vec4(0));
    }

    void operator()(Sightings& sightings) {
        all(sightings.time);
        list(sightings.sightings, max_sightings);
    }

    void operator()(Departures& departures) {
        all(departures.time);
        list(departures.names, max_departures);
    }
};

template <std::size_t Index = 0>
std::optional<Message> empty_message(std::size_t kind) {
    if constexpr (Index == std::variant_size_v<Message>)
        return std::nullopt;
    else
        return kind == Index ? Message(std::in_place_index<Index>) : empty_message<Index + 1>(kind);
}

} // namespace

std::string encode(const Message& message) {
    Writer writer;
    writer.number(static_cast<std::uint8_t>(message.index()));
    Message copy = message;
    std::visit(Fields<Writer>{writer}, copy);
    return std::move(writer.bytes);
}

std::optional<Message> decode(std::string_view bytes) {
    if (bytes.empty() || bytes.size() > max_packet_bytes) return std::nullopt;
    std::optional<Message> message = empty_message(static_cast<std::uint8_t>(bytes[0]));
    if (!message) return std::nullopt;
    Reader reader{bytes.substr(1)};
    std::visit(Fields<Reader>{reader}, *message);
    if (!reader.valid || !reader.bytes.empty()) return std::nullopt;
    return message;
}

} // namespace fold::network
