#pragma once

#include "runtime/shared_scene.hpp"
#include "scene/originals.hpp"

#include <foldspace/level/level.hpp>

/// A server's edits on their way to its clients: JSON, cut into parts that travel reliably and in order.
namespace fold {

class EditSender {
public:
    EditSender(Scene& scene, SharedScene& shared);

    /// What has been edited or said since the last call. Objects that were made get their names here.
    std::vector<network::Edits> take_news(const std::vector<std::string>& said);
    /// Everything since the start, for one who joins. The news must have been taken first.
    std::vector<network::Edits> whole_story() const;

private:
    Scene& scene_;
    SharedScene& shared_;
    std::shared_ptr<Originals> all_;
    std::shared_ptr<Originals> recent_;
};

class EditReceiver {
public:
    /// Applies the edits once their last part has come, and returns whether it did. What was said is added to
    /// `messages`. Fails with "malformed-packet".
    Result<bool> add(const network::Edits& part, Level& level, SharedScene& shared, std::vector<Error>& messages);

private:
    std::string text_;
};

} // namespace fold
