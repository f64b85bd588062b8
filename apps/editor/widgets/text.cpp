#include "widgets/text.hpp"

#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QToolButton>

namespace fold::editor {
namespace {

void fill_in(QMessageBox& box, QMessageBox::Icon icon, const QString& headline, const QString& detail) {
    box.setWindowTitle("Foldspace");
    box.setIcon(icon);
    box.setTextFormat(Qt::PlainText);
    box.setText(detail.isEmpty() ? headline : headline + "\n\n" + detail);
}

} // namespace

QString menu_text(QString text) {
    return text.replace('&', "&&").replace('\t', ' ');
}

QString tool_tip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QLabel* plain_label(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QString title_of(std::string_view key) {
    const QString words = qt(key).replace('_', ' ');
    return words.left(1).toUpper() + words.mid(1);
}

QString metres_text(double metres) {
    return QString::number(std::round(metres * 1000) / 1000, 'g', 12) + " m";
}

bool is_image_file(const QString& name) {
    return std::ranges::any_of(std::array{".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"},
                               [&](const char* ending) { return name.endsWith(ending, Qt::CaseInsensitive); });
}

QString file_filter(const QString& name, const std::vector<std::string>& endings) {
    QStringList patterns;
    for (const std::string& ending : endings) patterns << "*" + qt(ending);
    return name + " (" + patterns.join(' ') + ")";
}

QLineEdit* line_editor(const QString& name, std::function<void(const QString&)> commit) {
    auto* editor = new QLineEdit;
    editor->setObjectName(name);
    editor->setMaxLength(INT_MAX);
    editor->setMinimumWidth(30);
    QObject::connect(editor, &QLineEdit::editingFinished, editor, [editor, commit = std::move(commit)] {
        if (!editor->isModified()) return;
        editor->setModified(false);
        commit(editor->text());
        // With the focus gone, the next Ctrl+Z undoes the edit and not the typing.
        editor->clearFocus();
    });
    return editor;
}

void show_text(QLineEdit* editor, const QString& text) {
    if (editor->isModified() || editor->text() == text) return;
    editor->setText(text);
    editor->setCursorPosition(0);
}

QToolButton* small_button(const QString& name, const QString& text, const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::clicked, button, act);
    return button;
}

void retire(QWidget* widget) {
    widget->hide();
    widget->deleteLater();
}

int ask(QWidget* parent, const QString& headline, const QString& detail, const QStringList& buttons) {
    QMessageBox box(parent);
    fill_in(box, QMessageBox::Warning, headline, detail);
    QList<QAbstractButton*> made;
    for (const QString& button : buttons) made << box.addButton(button, QMessageBox::ActionRole);
    box.setDefaultButton(static_cast<QPushButton*>(made.front()));
    box.setEscapeButton(made.back());
    box.exec();
    const qsizetype pressed = made.indexOf(box.clickedButton());
    return static_cast<int>(pressed < 0 ? made.size() - 1 : pressed);
}

void tell(QWidget* parent, const QString& headline, const QString& detail) {
    QMessageBox box(parent);
    fill_in(box, QMessageBox::Information, headline, detail);
    box.exec();
}

} // namespace fold::editor
