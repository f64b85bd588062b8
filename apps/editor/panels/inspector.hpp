#pragma once

#include "widgets/form.hpp"

#include <foldspace/scene/rule_components.hpp>

#include <QScrollArea>

class QVBoxLayout;

namespace fold::editor {

/// The components that the selected objects share, or with nothing selected the environment of the camera's space.
class Inspector final : public QScrollArea {
public:
    explicit Inspector(Document& document);

    std::function<void()> instance_file_wanted;
    std::function<void()> partner_wanted;

private:
    /// What decides which widgets there are. While it stays the same, only their values change.
    struct Shape {
        std::vector<ObjectId> objects;
        std::vector<const ComponentInfo*> components;
        QStringList problems;
        std::optional<editing::FaceId> face;
        SpaceId space;
        QString script;

        bool operator==(const Shape&) const = default;
    };

    Shape shape_now() const;
    void catch_up();
    void rebuild();
    void add_heading(const QString& title, const ComponentInfo* removable = nullptr);
    void add_button(const QString& text, const std::function<void()>& action);
    void add_form(std::span<const FieldInfo> fields, Subject subject);
    void add_level();
    void add_environment();
    void add_face(const editing::FaceId& face);
    void add_node_menu(ObjectId object);
    void add_problems();
    void add_component(const ComponentInfo& kind);
    /// Changes when the properties that the selection's script defines may have.
    QString script_shape() const;
    void add_script(const ComponentInfo& kind, const Subject& subject);
    void copy_stock_script(StockScript stock, const Subject& subject);
    void add_component_menu();
    void edit_each(const std::string& label, const std::function<Result<>(ObjectId)>& edit);

    Document& document_;
    std::optional<Shape> shape_;
    bool read_only_ = false;
    QVBoxLayout* column_ = nullptr;
    std::vector<std::function<void()>> refreshes_;
    QTimer soon_;
};

} // namespace fold::editor
