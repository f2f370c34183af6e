#include "ui/publish/publisher.hpp"

#include <fmt/format.h>

#include "ui/publish/report_file.hpp"
#include "ui/text.hpp"

namespace isoscope {

Publisher::Publisher(Workbench& bench) : bench_(bench), jobs_(bench.messages, bench.activity) {
    connect(&timer_, &QTimer::timeout, this, &Publisher::step);
}

void Publisher::export_figures(const View& view, const std::filesystem::path& folder,
                               const std::vector<std::string>& formats) {
    jobs_.run([=, this, catalogue = bench_.document.catalogue()] {
        auto items = plan_export(*catalogue, view, stop_.get_token());
        const std::size_t files =
            items.size() * (formats.size() + (view[option::caption] == CaptionPlace::beside ? 1 : 0));
        const std::string done = fmt::format("Wrote {} file{} to {}.", files, files == 1 ? "" : "s", folder.string());
        return [this, done, steps = export_steps(std::move(items), view, folder, formats)] { queue(steps, done); };
    });
}

void Publisher::write_report(const std::filesystem::path& path) {
    View view = bench_.view();
    view.forget_subject();
    view.set_list(option::with, bench_.view()[option::with]);
    jobs_.run([=, this, catalogue = bench_.document.catalogue(), name = bench_.document.name()] {
        return [this, path, catalogue, chapters = build_report(*catalogue, view, name, stop_.get_token())] {
            queue(report_steps(chapters, catalogue, path), fmt::format("Wrote the report to {}.", path.string()));
        };
    });
}

void Publisher::queue(const Steps& steps, const std::string& when_done) {
    steps_.insert(steps_.end(), steps.begin(), steps.end());
    steps_.emplace_back([this, when_done] { emit bench_.messages.noticed(qt(when_done)); });
    timer_.start(0);
}

void Publisher::step() {
    if (bench_.messages.attempt(steps_.front())) {
        steps_.pop_front();
    } else {
        steps_.clear();
    }
    emit bench_.messages.status(steps_.empty() ? QString() : QString("Writing: %1 steps to go").arg(steps_.size()));
    if (steps_.empty()) timer_.stop();
}

}  // namespace isoscope
