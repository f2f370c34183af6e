#include "ui/widgets/navigation.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QTabBar>

#include "ui/theme.hpp"

namespace isoscope {

Navigation::Navigation(const Workbench& bench)
    : bench_(bench),
      places_(new QTabBar),
      pages_(new QTabBar),
      upper_row_(new QHBoxLayout),
      lower_row_(new QHBoxLayout) {
    places_->setObjectName("places");
    places_->setFont(product_font(14, true));
    pages_->setObjectName("pages");
    for (const char* name : place_names) {
        const int index = places_->addTab(name);
        places_->setTabToolTip(index, QString("Ctrl+%1").arg(index + 1));
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 2, 8, 0);
    layout->setSpacing(3);
    for (const auto& [bar, row] : {std::pair{places_, upper_row_}, {pages_, lower_row_}}) {
        bar->setExpanding(false);
        bar->setDrawBase(false);
        bar->setUsesScrollButtons(false);
        row->setSpacing(12);
        row->addWidget(bar);
        layout->addLayout(row);
    }
    colour_tabs();
    connect(places_, &QTabBar::currentChanged, this, [this](int index) { go_to(static_cast<Place>(index)); });
    connect(pages_, &QTabBar::currentChanged, this, [this](int index) { go_to(listed_.at(index)); });
    connect(&bench, &Workbench::view_changed, this, &Navigation::colour_tabs);
    connect(&bench, &Workbench::view_changed, this, &Navigation::list_pages);
    list_pages();
}

/// A style sheet keeps the colours of the palette that it was set under.
void Navigation::colour_tabs() {
    if (palette() == QApplication::palette() && !pages_->styleSheet().isEmpty()) return;
    setPalette(QApplication::palette());
    pages_->setStyleSheet(
        QString("QTabBar::tab { border: none; border-bottom: 2px solid transparent; padding: 5px 12px; color: %1 }"
                "QTabBar::tab:selected { border-bottom-color: %2; color: %2 }")
            .arg(palette().text().color().name(), palette().highlight().color().name()));
}

bool Navigation::applies(const TabEntry& entry) const {
    return entry.applies == nullptr || entry.applies(bench_);
}

void Navigation::go_to(Place place) {
    const auto last = last_shown_.find(place);
    if (last != last_shown_.end() && applies(entry_of(last->second))) return go_to(last->second);
    go_to(std::ranges::find_if(tab_entries(), [&](const TabEntry& entry) {
              return entry.place == place && applies(entry);
          })->tab);
}

void Navigation::go_to(Tab tab) {
    if (std::exchange(current_, tab) == tab) return;
    last_shown_[entry_of(tab).place] = tab;
    list_pages();
    emit moved();
}

void Navigation::list_pages() {
    const QSignalBlocker quiet_places(places_);
    const QSignalBlocker quiet_pages(pages_);
    const Place place = entry_of(current_).place;
    std::vector<Tab> wanted;
    for (const TabEntry& entry : tab_entries()) {
        if (entry.place == place && (entry.tab == current_ || applies(entry))) wanted.push_back(entry.tab);
    }
    if (std::exchange(listed_, wanted) != wanted) {
        while (pages_->count() > 0) pages_->removeTab(0);
        for (const Tab tab : listed_) pages_->addTab(entry_of(tab).label);
    }
    places_->setCurrentIndex(static_cast<int>(place));
    pages_->setCurrentIndex(static_cast<int>(std::ranges::find(listed_, current_) - listed_.begin()));
}

}  // namespace isoscope
