#include "ui/widgets/manual_window.hpp"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QFileInfo>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "core/base/error.hpp"
#include "core/device/host.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

constexpr int picture_width = 860;

QUrl topic_url(const QString& topic) {
    return QUrl::fromLocalFile(qt(install_prefix() / "share/isoscope/manual/docs/")).resolved(QUrl(topic));
}

QString anchor_of(const QString& heading) {
    static const QRegularExpression dropped(R"([^\w\- ])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(dropped).replace(' ', '-');
}

void fit_pictures(const QTextBlock& block, const QUrl& page) {
    for (auto part = block.begin(); !part.atEnd(); ++part) {
        QTextImageFormat picture = part.fragment().charFormat().toImageFormat();
        if (!picture.isValid() || picture.width() > 0) continue;
        const QImage image(page.resolved(picture.name()).toLocalFile());
        if (image.width() <= picture_width) continue;
        QTextCursor cursor(block);
        cursor.setPosition(part.fragment().position());
        cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        // Qt would shrink the picture under its own name, and roughly.
        picture.setName("shrunk:" + picture.name());
        cursor.document()->addResource(QTextDocument::ImageResource, picture.name(),
                                       image.scaledToWidth(picture_width, Qt::SmoothTransformation));
        picture.setWidth(picture_width);
        // This ends the walk through the block's parts.
        return cursor.setCharFormat(picture);
    }
}

/// Qt sets Markdown with no space between paragraphs, and lets code run off the page.
void space_out(const QTextBlock& block) {
    QTextCursor cursor(block);
    if (cursor.currentTable() != nullptr) return;
    const QVariant language = block.blockFormat().property(QTextFormat::BlockCodeLanguage);
    const bool goes_on =
        language.isValid() && language == block.next().blockFormat().property(QTextFormat::BlockCodeLanguage);
    QTextBlockFormat format = block.blockFormat();
    format.setTopMargin(format.headingLevel() > 0 ? 18 : 0);
    format.setBottomMargin(goes_on ? 0 : 9);
    format.setLeftMargin(language.isValid() ? 20 : 0);
    format.setNonBreakableLines(false);
    cursor.setBlockFormat(format);
}

void rule(QTextTable& table, const QColor& colour) {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorderBrush(colour);
    format.setCellSpacing(0);
    format.setCellPadding(4);
    format.setBottomMargin(12);
    table.setFormat(format);
}

}  // namespace

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent), text_(new QTextBrowser) {
    setWindowTitle("Isoscope manual");
    resize(picture_width + 100, 680);
    text_->setObjectName("manual");
    text_->setOpenExternalLinks(true);
    text_->document()->setDocumentMargin(18);
    auto* back = new QPushButton("Back");
    auto* contents = new QPushButton("Contents");
    back->setEnabled(false);
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {back, contents}) {
        button->setAutoDefault(false);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(buttons);
    layout->addWidget(text_);
    connect(back, &QPushButton::clicked, text_, &QTextBrowser::backward);
    connect(text_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(contents, &QPushButton::clicked, this, [this] { text_->setSource(topic_url("../README.md#manual")); });
    connect(text_, &QTextBrowser::sourceChanged, this, &ManualWindow::finish_page);
}

void ManualWindow::show_topic(const QString& topic) {
    const QUrl url = topic_url(topic);
    if (!QFileInfo::exists(url.toLocalFile()))
        throw RunError("the manual is not installed: " + url.toLocalFile().toStdString() + " is missing");
    show();
    raise();
    text_->setSource(url, QTextDocument::MarkdownResource);
    finish_page(url);
}

void ManualWindow::finish_page(const QUrl& url) {
    const QTextDocument& page = *text_->document();
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
        fit_pictures(block, url);
        space_out(block);
    }
    for (QTextFrame* frame : page.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) rule(*table, palette().color(QPalette::Mid));
    }
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0 || anchor_of(block.text()) != url.fragment()) continue;
        // Laying out the last block gives the scroll bar its whole range.
        page.documentLayout()->blockBoundingRect(page.lastBlock());
        text_->setTextCursor(QTextCursor(block));
        return text_->verticalScrollBar()->setValue(qRound(page.documentLayout()->blockBoundingRect(block).top()) - 8);
    }
}

}  // namespace isoscope
