#pragma once

#include <QString>
#include <QStringList>

#include <filesystem>
#include <functional>
#include <string>

class QLabel;
class QLineEdit;
class QToolButton;
class QWidget;

/// Qt guesses whether a string is markup. Whatever comes from a level goes through these, and stays plain text.
namespace fold::editor {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString qt_path(const std::filesystem::path& path) {
    return qt(path.string());
}

inline std::filesystem::path file_path(const QString& path) {
    return path.toStdString();
}

QString menu_text(QString text);
QString tool_tip(const QString& text);
QLabel* plain_label(const QString& text = {});
/// "Base color" for "base_color".
QString title_of(std::string_view key);
/// "1.25 m".
QString metres_text(double metres);
bool is_image_file(const QString& name);
/// The type of a dragged material's name.
inline constexpr const char* material_mime_type = "application/x-foldspace-material";
/// A file dialog's filter for names with these endings.
QString file_filter(const QString& name, const std::vector<std::string>& endings);

/// A line of text that calls `commit` when the user has changed it and moves on.
QLineEdit* line_editor(const QString& name, std::function<void(const QString&)> commit);
/// Shows a value in one, unless the user is in the middle of changing it.
void show_text(QLineEdit* editor, const QString& text);

QToolButton* small_button(const QString& name, const QString& text, const std::function<void()>& act);
/// Takes a widget away, and deletes it once whatever is running inside it has ended.
void retire(QWidget* widget);

/// Shows a message until one of the buttons is pressed, and returns which. Enter is the first and Escape the last.
int ask(QWidget* parent, const QString& headline, const QString& detail, const QStringList& buttons = {"OK"});
/// The same for news that is no warning.
void tell(QWidget* parent, const QString& headline, const QString& detail);

} // namespace fold::editor
