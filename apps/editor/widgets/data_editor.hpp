#pragma once

#include "widgets/values.hpp"

#include <QWidget>

#include <functional>

class QVBoxLayout;

namespace fold::editor {

/// Edits JSON that has no declaration, as rows of a name and a value that may hold more rows.
class DataEditor final : public QWidget {
public:
    enum class Holds { anything, texts, numbers };

    /// `name` begins the name of each widget. `changed` gets the whole new value.
    DataEditor(QString name, Holds holds, std::function<void(const Data&)> changed);

    void show_value(const Data& value);

private:
    /// No value removes the row.
    using Setter = std::function<void(const std::optional<Data>&)>;

    /// Puts back what was shown before the user typed.
    void revert();
    QWidget* rows_for(const Data& holder, const QString& name, const Setter& set);
    void add_row(QVBoxLayout& column, QWidget* label, const Data& value, const QString& name, const Setter& set);
    QWidget* value_editor(const Data& value, const QString& name, const Setter& set);
    QWidget* add_button(const QString& name, const Setter& add) const;

    QString name_;
    Holds holds_;
    Setter changed_;
    Data shown_;
    QWidget* rows_ = nullptr;
};

} // namespace fold::editor
