#pragma once

#include <foldspace/scene/scene.hpp>

#include <unordered_map>

namespace fold {

/// Removes the objects of transient sounds that have ended. It goes by the scene's time and the files' lengths, so it
/// does the same whether or not anything is heard.
class OneShots {
public:
    void update(Scene& scene);

private:
    double seconds_of(const std::string& file);

    std::unordered_map<std::string, double> lengths_;
};

} // namespace fold
