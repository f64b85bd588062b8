#pragma once

#include <string>

/// The two files that make Foldspace a game in TrenchBroom.
namespace fold {

/// GameConfig.cfg, in version 9 of its format.
std::string trenchbroom_config();
/// Foldspace.fgd: a class of entity for each component, registered ones too, with a key for each field.
std::string trenchbroom_definitions();

} // namespace fold
