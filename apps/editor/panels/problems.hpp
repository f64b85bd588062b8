#pragma once

#include "document/document.hpp"

#include <QTreeWidget>

namespace fold::editor {

/// Everything that `check` reports. A click selects the object, and a button applies the quick fix.
class Problems final : public QTreeWidget {
public:
    explicit Problems(Document& document);

    std::function<void()> frame_wanted;

private:
    void rebuild();

    Document& document_;
};

} // namespace fold::editor
