// The first screen: the paper's study, the quick study, the user's own data, the shipped examples and recent studies.
#pragma once

#include "ui/pages/page.hpp"

class QVBoxLayout;

namespace isoscope {

class StartPage : public Page {
    Q_OBJECT

public:
    explicit StartPage(Workbench& bench);
    std::string command_line() const override { return "isoscope-cli measure --quick --study quick.isoscope"; }

signals:
    void open_wanted(const QString& path);
    void browse_wanted();
    void import_wanted();
    void model_wanted();
    void paper_wanted();
    void profile_wanted();
    void program_wanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QVBoxLayout* recent_;
};

}  // namespace isoscope
