#pragma once

#include "must.hpp"

#include <foldspace/scene/scene.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <random>

/// Levels made of boxes and doors, for sound, paths and replication. Floors are at y = 0.
namespace fold::test {

class Rooms {
public:
    Scene scene;

    ObjectId add(const std::string& id, const dvec3& position, ObjectId parent = {}, double yaw_degrees = 0) {
        const Transform transform{.position = position, .rotation = rotation_from_degrees({0, yaw_degrees, 0})};
        return scene.create({.id = id, .parent = parent, .transform = transform}).value();
    }

    template <class T>
    ObjectId with(ObjectId object, const T& component) {
        must(scene.set(object, component));
        return object;
    }

    ObjectId space(const std::string& id, const Space& settings = {}) { return with(add(id, {}), settings); }

    ObjectId box(const dvec3& centre, const dvec3& size, ObjectId parent = {}, double yaw_degrees = 0) {
        return with(add("", centre, parent, yaw_degrees), Primitive{.size = size});
    }

    void floor(const dvec2& size, ObjectId parent = {}) {
        box({0, -0.1, 0}, {size.x + 0.4, 0.2, size.y + 0.4}, parent);
    }

    /// A floor and four uncut walls, whose inner faces are `size` apart.
    void room(const dvec2& size, ObjectId parent = {}) {
        floor(size, parent);
        for (const double side : {-1.0, 1.0}) {
            box({side * (size.x / 2 + 0.1), 1.5, 0}, {0.2, 3, size.y + 0.4}, parent);
            box({0, 1.5, side * (size.y / 2 + 0.1)}, {size.x + 0.4, 3, 0.2}, parent);
        }
    }

    /// A portal that stands on the floor at (x, z). With no yaw its front faces +Z.
    ObjectId door(const std::string& id, const dvec2& at, double yaw_degrees, const Portal& portal,
                  ObjectId parent = {}) {
        return with(add(id, {at.x, portal.height / 2, at.y}, parent, yaw_degrees), portal);
    }

    Place place(const std::string& id) const { return scene.pose(scene.find(id)).place(); }
    Pose pose(const std::string& id) const { return scene.pose(scene.find(id)); }

    void move(const std::string& id, const dvec3& position) {
        Transform transform = scene.transform(scene.find(id));
        transform.position = position;
        must(scene.set_transform(scene.find(id), transform));
    }

    std::vector<std::string> names(std::span<const ObjectId> objects) const {
        std::vector<std::string> result;
        for (const ObjectId object : objects) result.push_back(scene.id(object));
        return result;
    }
};

/// A hall in the root space, 6 m by 8 m, whose north door "a" leads to the south door "b" of a like room in "far".
inline Rooms two_rooms(const Portal& portal = {.link = "door", .width = 1.6, .height = 2.2}) {
    Rooms rooms;
    rooms.room({6, 8});
    rooms.door("a", {0, -4}, 0, portal);
    const ObjectId far = rooms.space("far");
    rooms.room({6, 8}, far);
    rooms.door("b", {0, 4}, 180, portal, far);
    return rooms;
}

/// A row of rooms along −Z with pillars in them, built twice from one seed. Whole, thin walls with holes part them.
/// Folded, each is a space of its own, moved and turned, with portals on uncut walls. "near" is in the first room, and
/// "far" in the last.
inline Rooms twin(unsigned seed, bool folded, double height_of_ends, int pillars = 2) {
    std::mt19937 engine(seed);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(engine); };
    Rooms rooms;
    const int count = 2 + static_cast<int>(seed % 3);
    const dvec2 size{8, 7};
    ObjectId previous;
    for (int index = 0; index < count; ++index) {
        const std::string name = std::to_string(index);
        const Transform elsewhere{.position = {between(-900, 900), between(-900, 900), between(-900, 900)},
                                  .rotation =
                                      rotation_from_degrees({between(-80, 80), between(-180, 180), between(-80, 80)})};
        const ObjectId space =
            folded ? rooms.space("space" + name, {.gravity = elsewhere.rotation * dvec3(0, -9.81, 0)}) : ObjectId{};
        const ObjectId room = rooms.add("room" + name, {0, 0, -size.y * index}, space);
        if (folded) {
            must(rooms.scene.set_transform(room, elsewhere));
            rooms.room(size, room);
        } else {
            rooms.floor(size, room);
            for (const double side : {-1.0, 1.0})
                rooms.box({side * (size.x / 2 + 0.1), 1.5, 0}, {0.2, 3, size.y}, room);
        }
        for (int pillar = 0; pillar < pillars; ++pillar)
            rooms.box(dvec3{between(-2.5, 2.5), 1.5, between(-1, 1)}, dvec3{between(0.3, 1.5), 3, between(0.3, 1)},
                      room, between(0, 90));

        const Portal portal{.link = name, .width = between(1.3, 2.2), .height = 2.2};
        const double x = between(-2.5, 2.5);
        if (index > 0 && folded) {
            rooms.door("in" + name, {x, -size.y / 2}, 0, portal, previous);
            rooms.door("out" + name, {x, size.y / 2}, 180, portal, room);
        } else if (index > 0) {
            for (const double side : {-1.0, 1.0})
                rooms.box({x + side * (portal.width / 2 + 4), 1.5, size.y / 2}, {8, 3, 0.002}, room);
        }
        if (index == 0) rooms.add("near", dvec3{between(-3, 3), height_of_ends, 2.7}, room);
        if (index == count - 1) rooms.add("far", dvec3{between(-3, 3), height_of_ends, -2.7}, room);
        previous = room;
    }
    return rooms;
}

/// A maze of 6 m rooms, each the space "x,z". A room has a door east or north, or both, by its coordinates alone, so a
/// smaller maze is a corner of a larger one, and there are several ways between most rooms.
inline Rooms maze(int columns, int rows) {
    Rooms rooms;
    const auto name = [](int x, int z) { return std::to_string(x) + "," + std::to_string(z); };
    for (int z = 0; z < rows; ++z) {
        for (int x = 0; x < columns; ++x) {
            const ObjectId room = rooms.space(name(x, z));
            rooms.room({6, 6}, room);
            std::seed_seq seed{x, z};
            std::mt19937 engine(seed);
            const unsigned choice = engine() % 10;
            const double offset = std::uniform_real_distribution(-1.8, 1.8)(engine);
            if (x > 0 && (z == 0 || choice <= 5)) {
                const Portal portal{.link = "west of " + name(x, z), .width = 1.4, .height = 2.2};
                rooms.door("", {-3, offset}, 90, portal, room);
                rooms.door("", {3, offset}, -90, portal, rooms.scene.find(name(x - 1, z)));
            }
            if (z > 0 && (x == 0 || choice >= 4)) {
                const Portal portal{.link = "north of " + name(x, z), .width = 1.4, .height = 2.2};
                rooms.door("", {offset, -3}, 0, portal, room);
                rooms.door("", {offset, 3}, 180, portal, rooms.scene.find(name(x, z - 1)));
            }
        }
    }
    return rooms;
}

} // namespace fold::test
