#pragma once

#include <foldspace/core/math.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// What a server and its clients say to each other. Each message is one packet.
namespace fold::network {

/// It rises with any change to the messages, or to how a character steps.
inline constexpr std::uint16_t protocol_version = 3;
inline constexpr double tick_seconds = 1.0 / 60;
inline constexpr std::uint32_t ticks_per_snapshot = 3;
inline constexpr double snapshot_seconds = ticks_per_snapshot * tick_seconds;

/// No message is longer, so none is split over datagrams.
inline constexpr std::size_t max_packet_bytes = 1200;
inline constexpr std::size_t max_text_bytes = 256;
inline constexpr std::size_t max_part_bytes = 1100;
inline constexpr std::size_t max_inputs = 32;
inline constexpr std::size_t max_sightings = 16;
inline constexpr std::size_t max_departures = 255;

/// An object, by its place among the level's ids in sorted order, or after those by when it was made; or from
/// `first_player`, a player by its number.
using Name = std::uint32_t;
inline constexpr Name no_name = UINT32_MAX;
inline constexpr Name first_player = 1U << 31;

/// The layout of a hello's first two bytes after its kind, and of a refusal, never changes, so that any two versions
/// can tell why they part.
///
/// With a token, each side first sends a hello with only its share of a `KeyExchange`. All that follows is sealed,
/// starting with the client's hello for its level.
struct Hello {
    std::uint16_t version = protocol_version;
    std::uint64_t level = 0;
    std::string share;

    bool operator==(const Hello&) const = default;
};

struct Refusal {
    std::string code;
    std::string reason;

    bool operator==(const Refusal&) const = default;
};

struct Welcome {
    std::uint32_t player = 0;

    bool operator==(const Welcome&) const = default;
};

/// What a player asked for in one tick.
struct Input {
    std::int8_t right = 0; ///< In 127ths, as is the next.
    std::int8_t forward = 0;
    vec2 look_degrees{0};
    bool run = false;
    bool jump = false;
    bool crouch = false;

    bool operator==(const Input&) const = default;
};

/// The newest inputs, with some already sent in case those were lost. Inputs are numbered from 1.
struct Inputs {
    std::uint32_t first = 1;
    std::vector<Input> inputs;

    bool operator==(const Inputs&) const = default;
};

/// A client's own character, exactly, so that stepping it again gives what the server will get.
struct OwnState {
    double time = 0;
    std::uint32_t last_input = 0; ///< The last one that it reflects.
    Name space = no_name;         ///< The space's owner.
    dvec3 centre{0};
    dvec3 up{0, 1, 0};
    dquat heading{1, 0, 0, 0};
    double pitch = 0;
    double roll = 0;
    double scale = 1;
    dvec3 velocity{0};
    dvec3 carried{0};
    double eye_lag = 0;
    bool grounded = false;
    Name ground = no_name;
    Name straddles = no_name;
    std::uint32_t crossings = 0;
    double crouch = 0;
    std::uint32_t ground_part = 0;

    bool operator==(const OwnState&) const = default;
};

/// Where a body, an agent or another player is.
struct Sighting {
    Name name = no_name;
    /// What the rest is relative to: a space's owner, none for the root space, or a moving object that it rides on.
    Name base = no_name;
    dvec3 position{0};
    glm::i16vec4 rotation{0, 0, 0, INT16_MAX}; ///< A quaternion, xyzw, of any length but 0.
    vec3 scale{1};
    vec3 centre{0}; ///< The point that decides its space, in its own axes unscaled.
    Name straddles = no_name;
    std::uint32_t crossings = 0;

    bool operator==(const Sighting&) const = default;
};

struct Sightings {
    double time = 0;
    std::vector<Sighting> sightings;

    bool operator==(const Sightings&) const = default;
};

/// What a client will hear no more of.
struct Departures {
    double time = 0;
    std::vector<Name> names;

    bool operator==(const Departures&) const = default;
};

/// A part of the JSON of what a server's rules have spawned, removed, set and said.
struct Edits {
    std::string text;
    bool is_last = false;

    bool operator==(const Edits&) const = default;
};

/// What a client has for the server's rules: its actions, as the text of an input file.
struct Deed {
    std::string text;

    bool operator==(const Deed&) const = default;
};

using Message = std::variant<Hello, Refusal, Welcome, Inputs, OwnState, Sightings, Departures, Edits, Deed>;

/// Lists and texts must be within their limits.
std::string encode(const Message& message);

/// Nothing, unless the bytes are exactly one message whose numbers are all finite and in range.
/// Of a hello from another version, only the version is read.
std::optional<Message> decode(std::string_view bytes);

} // namespace fold::network
