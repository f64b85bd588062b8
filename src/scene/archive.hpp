#pragma once

#include "core/json_field.hpp"

#include <foldspace/scene/scene.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

/// Plain structs to and from a save, in which objects and spaces go by their ids. A struct's members are listed once,
/// for both ways, by a `saved_fields(archive, value)` in its own namespace or in `fold`. Numbers are written in full.
namespace fold {

template <class Archive>
void saved_fields(Archive& field, Place& place) {
    field("position", place.position);
    field("space", place.space);
}

template <class Archive>
void saved_fields(Archive& field, Pose& pose) {
    field("matrix", pose.space_from_local);
    field("space", pose.space);
}

template <class Archive>
void saved_fields(Archive& field, RuntimePose& running) {
    field("pose", running.pose);
    field("straddles", running.straddles);
    field("crossings", running.crossings);
    field("last_transition", running.last_transition);
}

struct SaveWriter {
    const Scene& scene;
    Json written;

    template <class T>
    void operator()(const char* key, T& value) {
        written[key] = write(value);
    }
    template <class T>
    void if_present(const char* key, T& value) {
        (*this)(key, value);
    }
    void positive(const char* key, double value) { written[key] = value; }

    template <class T>
    Json write(T& value) const {
        if constexpr (std::is_arithmetic_v<T>)
            return value;
        else if constexpr (std::is_enum_v<T>)
            return static_cast<int>(value);
        else if constexpr (std::is_same_v<T, dvec3>)
            return {value.x, value.y, value.z};
        else if constexpr (std::is_same_v<T, dquat>)
            return {value.x, value.y, value.z, value.w};
        else if constexpr (std::is_same_v<T, dmat4>)
            return write_columns(value);
        else if constexpr (std::is_same_v<T, SpaceId>)
            return scene.has_space(value) ? scene.space_name(value) : "";
        else if constexpr (std::is_same_v<T, ObjectId>)
            return scene.contains(value) ? scene.id(value) : "";
        else {
            SaveWriter inner{scene};
            saved_fields(inner, value);
            return std::move(inner.written);
        }
    }
    template <class T>
    Json write(std::vector<T>& values) const {
        Json list = Json::array();
        for (T& value : values) list.push_back(write(value));
        return list;
    }
    template <class T>
    Json write(std::optional<T>& value) const {
        return value ? write(*value) : Json();
    }

private:
    Json write_columns(const dmat4& matrix) const {
        std::vector<dvec3> columns{matrix[0], matrix[1], matrix[2], matrix[3]};
        return write(columns);
    }
};

/// Throws a `Failure` at whatever it cannot read.
struct SaveReader {
    /// Past this a double no longer holds every whole number.
    static constexpr std::size_t most_counted = std::size_t{1} << 53;
    static constexpr double smallest_scale = 1e-6;
    /// How far from 1 the length of a unit vector or quaternion may be.
    static constexpr double unit_tolerance = 1e-6;

    const Scene& scene;
    const JsonField& source;

    template <class T>
    void operator()(const char* key, T& value) const {
        const JsonField from = source[key];
        if (!from) from.refuse("is missing");
        read(from, value);
    }
    /// For what may be null, or is not in the saves of an earlier release.
    template <class T>
    void if_present(const char* key, T& value) const {
        if (const JsonField from = source[key]) read(from, value);
    }
    void positive(const char* key, double& value) const {
        (*this)(key, value);
        if (value < smallest_scale) source[key].refuse("is not positive");
    }

    template <class T>
    void read(const JsonField& from, T& value) const {
        if constexpr (std::is_same_v<T, bool>) {
            value = from.flag(false);
        } else if constexpr (std::is_same_v<T, double>) {
            value = from.number();
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(from.below(most_counted));
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(from.below(saved_choices(value)));
        } else if constexpr (std::is_same_v<T, dvec3>) {
            value = from.vector(dvec3(0));
        } else if constexpr (std::is_same_v<T, dquat>) {
            const dvec4 numbers = from.vector(dvec4(0));
            value = {numbers.w, numbers.x, numbers.y, numbers.z};
            if (std::abs(glm::length(value) - 1) > unit_tolerance) from.refuse("is not a unit quaternion");
        } else if constexpr (std::is_same_v<T, dmat4>) {
            from.expect_size(4);
            for (int column = 0; column < 4; ++column)
                value[column] = dvec4(from.at(static_cast<std::size_t>(column)).vector(dvec3(0)), column == 3 ? 1 : 0);
        } else if constexpr (std::is_same_v<T, SpaceId>) {
            const auto space = scene.find_space(from.text());
            if (!space) from.refuse(fmt::format("is {}, and the level has no such space", in_quotes(from.text())));
            value = *space;
        } else if constexpr (std::is_same_v<T, ObjectId>) {
            value = scene.find(from.text());
        } else {
            const SaveReader inner{scene, from};
            saved_fields(inner, value);
        }
    }
    template <class T>
    void read(const JsonField& from, std::vector<T>& values) const {
        for (const JsonField& item : from.items()) read(item, values.emplace_back());
    }
    template <class T>
    void read(const JsonField& from, std::optional<T>& value) const {
        read(from, value.emplace());
    }
};

} // namespace fold
