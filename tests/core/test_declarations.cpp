#include "app/parameter_options.hpp"
#include "core/analysis/scaling/model_scalability.hpp"
#include "core/figure/figure_types.hpp"
#include "core/model/fit/fitting.hpp"
#include "core/query/fit.hpp"
#include "core/query/show.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

const Parameter* unroll = nullptr;
const Reading* scratch_bytes = nullptr;

/// The code that uses the two: it needs 100 bytes for each turn that it unrolls, and each point of the problem.
class UnrollingExecutor : public Executor {
public:
    UnrollingExecutor(std::unique_ptr<Executor> inner, const Job& job)
        : inner_(std::move(inner)), bytes_(100.0 * job.setup.number(*unroll) * static_cast<double>(job.problem.n)) {}

    Traits traits() const override {
        Traits traits = inner_->traits();
        traits.readings.set(*scratch_bytes, bytes_);
        return traits;
    }
    void work(WorkFeed& feed) override { inner_->work(feed); }

private:
    std::unique_ptr<Executor> inner_;
    double bytes_;
};

Cell cell_of(const Table& table, std::size_t row, const char* column) {
    return table.rows.at(row).at(std::ranges::find(table.columns, column) - table.columns.begin());
}

}  // namespace

class TestDeclarations : public QObject {
    Q_OBJECT

    Folder folder_;
    std::string study_ = folder_ / "study";

private slots:
    /// The two declarations, and a sweep that is typed as a command line.
    void initTestCase() {
        unroll =
            &declare(Parameter{.name = "loop_unroll", .label = "Unroll", .most = 8, .usual = "1", .devices = {"cuda"}});
        scratch_bytes = &declare(Reading{"scratch_bytes", "Memory besides the buffers"});

        CLI::App app;
        SweepRequest request;
        add_sweep_options(app, request);
        app.parse("--workload dft --devices cpu,cuda:0 --threads 1 --n 16:128:x2 --loop-unroll 1,4");
        Host host;
        provide_test_devices(host, {{.wrap = [](std::unique_ptr<Executor> inner, const Job& job) {
                                 return std::make_unique<UnrollingExecutor>(std::move(inner), job);
                             }}});
        Study study = Study::open_or_create(study_);
        run_sweep(study, host, plan_sweep(request, 1), {.measure = brief, .system = "lab", .visits = 2});
    }

    void a_sweep_has_the_setting_only_where_it_applies() {
        const SweepRequest request{{"device", "cpu,cuda:0"}, {"n", "8"}, {"loop_unroll", "1,4"}};
        std::vector<int> values;
        for (const Task& task : plan_sweep(request, 1)) values.push_back(task.setup.number(*unroll));
        QCOMPARE(values, (std::vector{0, 1, 4}));
        QVERIFY(sweep_arguments(request).ends_with(" --loop-unroll 1,4"));
        VERIFY_REFUSED(plan_sweep({{"n", "8"}, {"loop_unroll", "9"}}, 1), "loop_unroll");
    }

    void a_study_keeps_both() {
        const Study study = Study::open(study_);
        QCOMPARE(study.snapshot().points.size(), 12U);
        const Point point =
            study.find("lab", {"dft", 32}, {"cuda:0", {{"loop_unroll", 4}, {"memory", "pinned"}}}).value();
        QCOMPARE(point.readings[*scratch_bytes], 12'800.0);
    }

    void a_table_has_both_and_filters_by_them() {
        ShowQuery query{{study_}, "scratch_bytes>=25600"};
        CLI::App app;
        add_selection_options(app, query.file.selection);
        app.parse("--loop-unroll 4");
        const Table table = answer(query).whole_table();
        QCOMPARE(table.rows.size(), 2U);
        QCOMPARE(cell_of(table, 0, "loop_unroll"), Cell{4});
        QCOMPARE(cell_of(table, 0, "scratch_bytes"), Cell{25'600});
    }

    void a_fit_groups_by_the_setting() {
        FitQuery query{{study_, {}, {.time = "scratch_bytes", .where = {"device=cuda:0"}}}};
        const Table table = answer(query).whole_table();
        QCOMPARE(table.rows.size(), 2U);
        QCOMPARE(cell_of(table, 1, "loop_unroll"), Cell{4});
    }

    void each_value_is_a_subject_whose_reading_can_be_drawn() {
        const Catalogue catalogue(Study::open(study_).snapshot());
        QCOMPARE(catalogue.all_series().size(), 2U);
        View view;
        view.set(option::subject, "lab-dft-f32-loop-unroll-4");
        const Figure times = build_figure(Scene(catalogue, view), "time");
        QVERIFY2(times.title.find("loop_unroll 4") != std::string::npos && times.why_empty.empty(),
                 times.title.c_str());

        Snapshot gpu = Study::open(study_).snapshot();
        narrow(gpu, {parse_condition("device=cuda:0")}, "lab");
        view.set(option::target, "scratch_bytes");
        const Figure memory = build_figure(Scene(Catalogue(gpu), view), "what-if");
        QCOMPARE(memory.traces.at(1).data.size(), 4U);
        for (const Datum& run : memory.traces.at(1).data) QCOMPARE(run.y.value, 400 * run.x);
    }

    /// T = n/p + 10·log2 p holds the efficiency E from n = E/(1 − E)·10·p·log2 p.
    void a_fitted_law_gives_an_isoefficiency_curve() {
        Observations times{.names = {"p", "cells"}};
        for (int p = 1; p <= 32; p *= 2) {
            for (int cells = 64; cells <= 65'536; cells *= 4) {
                times.inputs.push_back({1.0 * p, 1.0 * cells});
                times.targets.push_back(1.0 * cells / p + 10 * std::log2(p));
            }
        }
        const Model law = fit_model(times, "scaling").model;
        const Scalability::About about{.machines = {{1}, {8}, {32}}, .sizes = {64, 1024, 65'536}};
        const auto curve = model_scalability(law, about, {.size = "cells"});
        const std::array targets{0.8};
        VERIFY_CLOSE(curve->required_sizes(targets, 1).front().value, 4 * 10 * 8 * 3, 1e-3);
        VERIFY_CLOSE(curve->required_sizes(targets, 2).front().value, 4 * 10 * 32 * 5, 1e-3);
        VERIFY_REFUSED(model_scalability(law, about), "cells");
    }
};

QTEST_APPLESS_MAIN(TestDeclarations)
#include "test_declarations.moc"
