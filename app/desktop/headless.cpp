#include "app/desktop/headless.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/progress_bar.hpp"
#include "app/run_main.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/measure/quick_study.hpp"
#include "core/query/first_views.hpp"
#include "core/query/measure.hpp"
#include "ui/publish/report_file.hpp"

namespace isoscope {
namespace {

/// A study and a view of it, as the command line gives them.
class Source {
public:
    explicit Source(CLI::App& app) {
        app.add_option("study", study_, "The study; without one there are only the analytic models");
        app.add_option("--view", saved_view_, "Start from a view that is saved in the study");
        auto* formula =
            app.add_option("--formula", typed_.time, "Your own T(n, p) as the subject, with its constants from --set");
        app.add_option("--serial", typed_.serial, "Its serial time; the formula at p = 1 if not given")->needs(formula);
        for (const ViewOption* option : view_options()) {
            CLI::Option* flag = app.add_option("--" + option->name, given_[option], option->help);
            flag->allow_extra_args(false)->default_str(option->fallback)->group("The view");
            flag->type_name(option->choices.empty() ? "VALUE" : join(option->choices, "|"));
            if (option->type != ViewOption::Type::list) flag->expected(1);
        }
    }

    std::string name() const {
        return study_.empty() ? "analytic models" : std::filesystem::path(study_).stem().string();
    }

    std::pair<std::shared_ptr<const Catalogue>, View> open() const {
        View view;
        if (!saved_view_.empty()) {
            const auto views = study_.empty() ? std::map<std::string, Facts>{} : Study::open(study_).views();
            std::vector<std::string> names;
            for (const auto& saved : views) names.push_back(saved.first);
            if (!views.contains(saved_view_))
                throw InputError(fmt::format("there is no saved view '{}': the study has {}", saved_view_,
                                             names.empty() ? "none" : join(names, ", ")));
            view = View(views.at(saved_view_));
            view = view.of_figure(view[option::figure]);
            view.check();
        }
        for (const auto& [option, values] : given_) {
            // In a view, an empty text means the usual one.
            const bool is_blanked =
                values == std::vector<std::string>{""} && option->per_figure && option->type == ViewOption::Type::text;
            if (!values.empty()) view.set_list(*option, is_blanked ? std::vector<std::string>{" "} : values);
        }
        Snapshot snapshot = study_.empty() ? Snapshot{} : Study::open(study_).snapshot();
        for (const std::string& other : view[option::overlay]) overlay(snapshot, other);
        if (!typed_.time.empty()) {
            snapshot.formulas["formula"] = typed_;
            if (!view.has(option::subject)) view.set(option::subject, "formula");
        }
        return {std::make_shared<Catalogue>(std::move(snapshot), study_), view};
    }

private:
    std::string study_;
    std::string saved_view_;
    TypedFormula typed_;
    std::map<const ViewOption*, Names> given_;
};

void run_steps(const Steps& steps) {
    ProgressBar bar;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        bar.show(i, steps.size(), "drawing");
        steps[i]();
    }
}

void write_figures(const Catalogue& catalogue, const View& view, const std::string& folder,
                   const std::vector<std::string>& formats) {
    auto items = plan_export(catalogue, view);
    const std::size_t figures = items.size();
    // No error, because a saved view may hide a curve that other settings have since renamed.
    for (const std::string& warning : unknown_legend_entries(items, view)) fmt::print(stderr, "warning: {}\n", warning);
    run_steps(export_steps(std::move(items), view, folder, formats));
    fmt::print(stderr, "Wrote {} figure{} to {}. {}\n", figures, figures == 1 ? "" : "s", folder,
               left_out_of_export(catalogue, view));
}

/// Beside the study: the report, and the few figures behind the finding.
void write_quick_results(const std::filesystem::path& study) {
    const auto opened = std::make_shared<const Catalogue>(Study::open(study).snapshot(), study);
    const Catalogue& catalogue = *opened;
    const View view = quick_view(catalogue, Host().system({}).name);
    if (!view.has(option::subject)) throw RunError("the quick study measured no point");
    const Scene scene(catalogue, view);
    std::vector<ExportItem> items;
    for (const std::string& name : quick_figures) {
        if (Figure figure = build_figure(scene, name); figure.why_empty.empty())
            items.push_back({name, std::move(figure)});
    }
    const std::size_t figures = items.size();
    run_steps(export_steps(std::move(items), view, study.parent_path(), {"png", "csv"}));
    View whole = view;
    whole.forget_subject();
    run_steps(report_steps(build_report(catalogue, whole, "quick study"), opened, study.parent_path() / "report.pdf"));
    fmt::print(stderr, "Wrote the study, report.pdf and {} figures to {}.\n", figures, study.parent_path().string());
    fmt::print("{}. {}\n", scene.entry.title, finding(scene));
}

}  // namespace

std::function<int()> export_command(CLI::App& app) {
    struct Options {
        std::string folder;
        std::string formats = "png";
        bool list = false;
    };
    const auto options = std::make_shared<Options>();
    app.add_option("--out", options->folder, "The folder to write to");
    app.add_option("--format", options->formats, "One or more of png,svg,pdf,csv")->capture_default_str();
    app.add_flag("--list", options->list, "List the subjects and the figures, and write nothing");
    const auto source = std::make_shared<Source>(app);
    app.footer(R"(Examples:
  isoscope export my.isoscope --out figures --format png,svg,pdf,csv
  isoscope export my.isoscope --list
  isoscope export --subject binary-exchange-hypercube --figure efficiency-surface --tw 1e-9 --width 89 --height 90 --font-size 7 --out figures --format pdf)");
    return [=] {
        std::vector<std::string> formats;
        for (const std::string& format : split(options->formats, ','))
            formats.push_back(one_of(format, figure_formats, "format"));
        if (options->folder.empty() && !options->list) throw InputError("name a folder with --out");
        const auto [catalogue, view] = source->open();
        if (!options->list) {
            write_figures(*catalogue, view, options->folder, formats);
            return 0;
        }
        Table subjects{.columns = {"subject", "title"}};
        for (const Subject& subject : catalogue->subjects()) subjects.rows.push_back({subject.id, subject.title});
        Table figures{.columns = {"figure", "meaning"}};
        for (const FigureType& type : figure_types()) figures.rows.push_back({type.name, type.meaning});
        fmt::print("{}\n{}", to_text(subjects), to_text(figures));
        return 0;
    };
}

std::function<int()> report_command(CLI::App& app) {
    const auto path = std::make_shared<std::string>();
    app.add_option("--out", *path, "The file to write: a web page if its name ends in .html, or a .pdf")->required();
    const auto source = std::make_shared<Source>(app);
    app.footer("Example:\n  isoscope report my.isoscope --out report.html --efficiency 0.8");
    return [=] {
        const auto [catalogue, view] = source->open();
        run_steps(report_steps(build_report(*catalogue, view, source->name()), catalogue, *path));
        fmt::print(stderr, "Wrote {}.\n", *path);
        return 0;
    };
}

std::function<int()> finding_command(CLI::App& app) {
    const auto source = std::make_shared<Source>(app);
    app.footer("Example:\n  isoscope finding my.isoscope --efficiency 0.8 --p 64");
    return [=] {
        const auto [catalogue, view] = source->open();
        const Scene scene(*catalogue, view);
        fmt::print("{}. {}\n", without_controls(scene.entry.title), finding(scene));
        return 0;
    };
}

std::function<int()> quick_command(CLI::App& app) {
    const auto folder = std::make_shared<std::string>("quick-study");
    app.add_option("--out", *folder, "The folder for the study, its report and its main figures")
        ->capture_default_str();
    return [=] {
        std::filesystem::create_directories(*folder);
        const auto study = std::filesystem::path(*folder) / "quick.isoscope";
        const Answer result =
            answer(MeasureQuery{.sweep = quick_study_options(), .study = study, .quick = true}, ProgressBar().asker());
        write_quick_results(study);
        return result.ending == Answer::Ending::failed ? exit_failed : 0;
    };
}

}  // namespace isoscope
