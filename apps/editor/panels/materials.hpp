#pragma once

#include "widgets/form.hpp"

class QComboBox;
class QScrollArea;

namespace fold::editor {

/// The level's materials, and the values and textures of one of them. It follows the selection.
class Materials final : public QWidget {
public:
    explicit Materials(Document& document);

    /// Called with the material that is shown now, or with an empty name.
    std::function<void(const std::string&)> shown = [](const std::string&) {};
    std::function<void()> graph_wanted;

private:
    void catch_up();
    void show_material(const std::string& name);
    void add();
    void remove();

    Document& document_;
    QComboBox* names_;
    QScrollArea* page_;
    Form* form_ = nullptr;
    std::string name_;
    bool follow_selection_ = false;
    QTimer soon_;
};

} // namespace fold::editor
