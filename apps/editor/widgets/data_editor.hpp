#pragma once

#include <QJsonValue>
#include <QWidget>

#include <functional>

class QVBoxLayout;

namespace fold::editor {

/// Edits JSON that has no declaration, as rows of a name and a value that may hold more rows.
class DataEditor final : public QWidget {
public:
    enum class Holds { anything, texts, numbers };

    /// `name` begins the name of each widget. `changed` gets the whole new value.
    DataEditor(QString name, Holds holds, std::function<void(const QJsonValue&)> changed);

    void show_value(const QJsonValue& value);

private:
    using Setter = std::function<void(const QJsonValue&)>;

    QWidget* rows_for(const QJsonValue& holder, const QString& name, const Setter& set);
    void add_row(QVBoxLayout& column, QWidget* label, const QJsonValue& value, const QString& name, const Setter& set);
    QWidget* value_editor(const QJsonValue& value, const QString& name, const Setter& set);
    QWidget* add_button(const QString& name, const Setter& add) const;

    QString name_;
    Holds holds_;
    Setter changed_;
    QJsonValue shown_{QJsonValue::Undefined};
    QWidget* rows_ = nullptr;
};

} // namespace fold::editor
