#pragma once

#include "network/interpolation.hpp"
#include "network/protocol.hpp"

#include <foldspace/physics/character.hpp>

/// How a server and a client that loaded the same level speak of its objects and characters.
namespace fold {

class SharedScene {
public:
    /// Objects made later have no name until they are added.
    explicit SharedScene(const Scene& scene);

    /// Differs between levels whose objects, components or models' shapes do, and not with how the file is laid out.
    std::uint64_t fingerprint() const { return fingerprint_; }

    network::Name name_of(ObjectId object) const;
    /// None for a name that is not a live object's.
    ObjectId object_named(network::Name name) const;

    /// The server chooses the name, and its clients are told.
    network::Name add(ObjectId object, std::optional<network::Name> name = std::nullopt);
    /// Some may have been removed since.
    const std::map<network::Name, ObjectId>& added() const { return added_; }

    network::OwnState to_wire(const Character& character) const;
    /// Nothing if it is in no space of the scene.
    std::optional<Character> from_wire(const network::OwnState& own) const;

    /// `centre` is in the pose's space. `ridden` is the moving object that it is carried by, if any.
    network::Sighting sight(network::Name name, const RuntimePose& pose, const dvec3& centre, ObjectId ridden) const;
    /// With whatever it rides where that is now. Nothing if its base is not in the scene.
    std::optional<network::Moment> moment_of(const network::Sighting& sighting) const;

private:
    std::optional<Pose> base_pose(network::Name base) const;

    const Scene& scene_;
    std::vector<ObjectId> objects_;
    std::unordered_map<ObjectId, network::Name> names_;
    std::map<network::Name, ObjectId> added_;
    network::Name names_given_ = 0;
    std::uint64_t fingerprint_ = 0;
};

/// Both sides step with what comes back from the wire, so that they agree exactly.
network::Input to_wire(const CharacterInput& input);
CharacterInput from_wire(const network::Input& input);

} // namespace fold
