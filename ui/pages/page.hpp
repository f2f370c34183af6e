// One page of the window. A page asks for its figures whenever it is shown and the view changes.
#pragma once

#include <QWidget>

#include "ui/plot/figure_view.hpp"
#include "ui/state/workbench.hpp"

namespace isoscope {

class Page : public QWidget {
    Q_OBJECT

public:
    explicit Page(Workbench& bench);

    virtual bool has_controls() const { return false; }
    /// They take the place of all the usual ones but the subject. The panel comes to own them.
    virtual QWidget* own_controls() const { return nullptr; }
    /// It draws a hypercube whatever the subject, so it needs the machine's constants.
    bool needs_constants() const;
    /// The figure that commands apply to: the view's, or else the first that is drawn. Null if there is none.
    const FigureView* current_figure() const;
    /// The command that reproduces the page, and its tables under their headings. Both are the current figure's, unless
    /// a page has something else.
    virtual std::string command_line() const;
    virtual std::vector<Section> tables() const;
    virtual std::string latex() const;

signals:
    /// Its current figure or its command line.
    void changed();

protected:
    /// No value means that the page draws nothing now.
    virtual std::optional<Order> order() const { return std::nullopt; }
    /// The user pressed on that figure.
    virtual void choose(const std::string& figure);
    /// It shows the next of the ordered figures, and its pointer edits the view.
    FigureView* add_figure_view(FigurePainter::Parts parts);
    /// A label with the current figure's caption, for figures that are too small for their own.
    QWidget* add_caption();
    const std::vector<FigureView*>& figure_views() const { return views_; }
    /// The view's figure, or the usual one if it names none.
    const FigureType& chosen_figure() const;
    /// Those sections of the drawing's description that have a table.
    std::vector<Section> described_tables() const;
    void showEvent(QShowEvent* event) override;

    Workbench& bench_;

private:
    void refresh();
    void show_drawing(const Drawing& drawing);
    void pick(const Figure& figure, double x, double y);

    std::vector<FigureView*> views_;
};

}  // namespace isoscope
