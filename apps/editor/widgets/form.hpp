#pragma once

#include "document/document.hpp"
#include "widgets/values.hpp"

#include <foldspace/level/fields.hpp>

#include <QWidget>

class QFormLayout;
class QVBoxLayout;

namespace fold::editor {

/// One or more things with the same fields, as JSON.
struct Subject {
    QString name; ///< Begins the name of each widget, as in "mesh.size.0".
    std::size_t count = 1;
    std::function<Data(std::size_t)> read;
    /// Sets the fields that the patch names.
    std::function<Result<>(std::size_t, const Data& patch)> write;
    /// What is in effect where an optional field is unset.
    std::function<Data()> inherited = Data::object;
};

/// A row for each field that applies, with the rare ones last and folded away. Each change is one undo step, made to
/// the whole subject.
class Form final : public QWidget {
public:
    Form(Document& document, std::span<const FieldInfo> fields, Subject subject);

    /// Shows the values as they are now.
    void refresh();

private:
    /// A field's values across the subject, with what is inherited in place of null.
    using Values = QList<Data>;
    using Change = std::function<Data(const Data& old)>;

    Data in_effect(const FieldInfo& field, const Data& own) const;
    void change(const FieldInfo& field, const Change& changed);
    void set(const FieldInfo& field, const Data& value);
    void on_refresh(const FieldInfo& field, std::function<void(const Values&)> show);
    QString name_of(const FieldInfo& field) const;

    void add_field(const FieldInfo& field);
    void add_row(const FieldInfo& field);
    void add_list(const FieldInfo& field);
    Form* add_item(QVBoxLayout& column, const FieldInfo& list, std::size_t place);
    void add_data(const FieldInfo& field);
    void add_members(const FieldInfo& field);
    Subject subject_of(const FieldInfo& group) const;
    Subject subject_of(const FieldInfo& list, std::size_t place) const;
    QWidget* label_for(const FieldInfo& field, QWidget* editor);
    /// Null for a field that holds values with no declaration.
    QWidget* editor_for(const FieldInfo& field);
    QWidget* check_box(const FieldInfo& field);
    /// With `part` −1 the field is one number; otherwise a list.
    QWidget* number(const FieldInfo& field, int part);
    QWidget* numbers(const FieldInfo& field, int count, QWidget* before = nullptr);
    QWidget* swatch(const FieldInfo& field);
    QWidget* choice(const FieldInfo& field);
    QWidget* text(const FieldInfo& field);
    QWidget* file(const FieldInfo& field);

    Document& document_;
    Subject subject_;
    QFormLayout* rows_;
    bool shows_rare_ = false;
    std::vector<std::function<void(const QList<Data>&)>> shows_;
};

} // namespace fold::editor
