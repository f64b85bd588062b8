#pragma once

#include "render/common/tables.hpp"

#include <foldspace/scene/scene.hpp>

#include <set>

namespace fold::render {

/// The points and lines of the scene's models. Their knots are sent once, and are shared by every instance.
class ModelWires {
public:
    void follow(const Scene& scene, const Changes& changes);
    void add_strokes(const Recording& recording, const Scene& scene, std::vector<shader::StrokeRecord>& records);

private:
    using Stores = std::map<std::shared_ptr<const Model::Wires>, Store>;

    std::set<uint> rows_;
    Stores stores_;
};

} // namespace fold::render
