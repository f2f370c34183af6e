#include "ui/pages/page.hpp"

#include "core/figure/export_plan.hpp"
#include "ui/widgets/caption_strip.hpp"

namespace isoscope {

Page::Page(Workbench& bench) : bench_(bench) {
    connect(&bench, &Workbench::view_changed, this, &Page::refresh);
    connect(&bench, &Workbench::drawn, this, &Page::show_drawing);
}

void Page::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void Page::refresh() {
    if (const auto wanted = order(); wanted && isVisible()) bench_.build(*wanted);
}

void Page::show_drawing(const Drawing& drawing) {
    const auto wanted = order();
    if (!wanted || !isVisible() || !std::ranges::equal(wanted->figures, drawing.figures, {}, {}, &Figure::name)) return;
    for (std::size_t i = 0; i < drawing.figures.size(); ++i) views_.at(i)->set_figure(drawing.figures[i]);
    for (FigureView* spare : std::span(views_).subspan(drawing.figures.size())) spare->set_figure({.why_empty = " "});
    for (FigureView* view : views_) view->set_current(views_.size() > 1 && has_controls() && view == current_figure());
    emit changed();
}

const FigureView* Page::current_figure() const {
    if (views_.empty()) return nullptr;
    const auto chosen =
        std::ranges::find(views_, chosen_figure().name, [](const FigureView* view) { return view->figure().name; });
    if (chosen != views_.end()) return *chosen;
    const auto drawn =
        std::ranges::find_if(views_, [](const FigureView* view) { return view->figure().why_empty.empty(); });
    return drawn != views_.end() ? *drawn : views_.front();
}

bool Page::needs_constants() const {
    return std::ranges::any_of(views_, [](const FigureView* view) { return view->figure().name == "equal-speed"; });
}

const FigureType& Page::chosen_figure() const {
    const auto named = std::ranges::find(figure_types(), bench_.view()[option::figure], &FigureType::name);
    const Subject& subject = bench_.subject();
    return named != figure_types().end()
               ? *named
               : find_figure_type(subject.on_counts && subject.device.empty() ? "required-size" : "efficiency-surface");
}

FigureView* Page::add_figure_view(FigurePainter::Parts parts) {
    FigureView* view = views_.emplace_back(new FigureView(parts));
    connect(view, &FigureView::edited, this,
            [this, view](const ViewEdits& options) { bench_.set_options(options, view->figure().name); });
    connect(view, &FigureView::picked, this, [this, view](double x, double y) { pick(view->figure(), x, y); });
    connect(view, &FigureView::pressed, this, [this, view] {
        if (!view->figure().name.empty()) choose(view->figure().name);
    });
    return view;
}

void Page::choose(const std::string& figure) {
    bench_.set_options({{option::figure, figure}});
}

QWidget* Page::add_caption() {
    auto* caption = new CaptionStrip;
    connect(this, &Page::changed, caption, [this, caption] {
        caption->set_text(current_figure()->figure().short_caption(), current_figure()->figure().caption);
    });
    return caption;
}

void Page::pick(const Figure& figure, double x, double y) {
    bench_.edit_view([&](View& view) {
        const std::string& column = figure.x.column;
        const bool is_size = column == "n" || column == "batch";
        if (!is_size && column != "p" && column != "efficiency") return;
        view.set(is_size ? option::size : column == "p" ? option::p : option::efficiency, is_size ? std::round(x) : x);
        if (!std::isnan(y)) view.set(option::p, y);
    });
}

std::string Page::command_line() const {
    const FigureView* view = current_figure();
    const auto& scene = bench_.drawing().scene;
    if (view == nullptr || !scene || view->figure().name.empty()) return {};
    return export_command(bench_.document.path(), *scene, view->figure().name);
}

std::vector<Section> Page::tables() const {
    const FigureView* view = current_figure();
    if (view == nullptr || !view->figure().why_empty.empty()) return {};
    return {{.heading = view->figure().name, .table = figure_table(view->figure())}};
}

std::vector<Section> Page::described_tables() const {
    auto sections = bench_.drawing().description;
    std::erase_if(sections, [](const Section& section) { return section.table.rows.empty(); });
    return sections;
}

std::string Page::latex() const {
    const auto all = tables();
    return all.empty() || all.front().table.rows.empty() ? "" : to_latex(all.front().table);
}

}  // namespace isoscope
