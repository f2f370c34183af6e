// Paragraphs, formulas and tables on screen, as the report has them.
#pragma once

#include <QScrollBar>
#include <QTextBrowser>

#include "ui/publish/report_file.hpp"

namespace isoscope {

class SectionsView : public QTextBrowser {
public:
    explicit SectionsView(const char* name) {
        setObjectName(name);
        setWordWrapMode(QTextOption::WordWrap);
        document()->setDocumentMargin(12);
    }

    /// The reader keeps their place in the text.
    void show_sections(const std::string& title, const std::vector<Section>& sections) {
        const int scrolled = verticalScrollBar()->value();
        setHtml(to_html(title, sections, Theme::of(palette())));
        verticalScrollBar()->setValue(scrolled);
    }
};

}  // namespace isoscope
