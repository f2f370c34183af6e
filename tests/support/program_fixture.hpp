// Sweeps of a shell script as a user's program, in a folder of their own.
#pragma once

#include "core/query/run.hpp"
#include "tests/support/support.hpp"

namespace isoscope::test {

inline const Cell& cell_at(const Table& table, std::size_t row, const char* column) {
    return table.rows.at(row).at(table.column(column));
}

inline double number_at(const Table& table, std::size_t row, const char* column) {
    return number_in(cell_at(table, row, column)).value_or(NAN);
}

struct ProgramFixture {
    std::unique_ptr<test::Folder> folder_;

    RunQuery script(const std::string& text, const std::string& time_from = "took (\\S+)") const {
        RunQuery query{
            .study = *folder_ / "runs.isoscope",
            .program = {.words = {"sh", "-c", text, "sh", "{n}"}, .time_from = time_from, .folder = *folder_ / ""},
            .grid = {.n = "8", .threads = "1"},
            .sweep = {.visits = 1}};
        query.sweep.measure.sampling = {.budget_seconds = 1e-3, .least_samples = 1, .busy_limit = 1};
        return query;
    }

    static std::string reason_of(const RunQuery& query) {
        return exact_text(cell_at(answer(query).table, 0, "reason"));
    }
    static double seconds_of(const RunQuery& query) { return number_at(answer(query).table, 0, "seconds"); }
    QByteArray file(const char* name) const { return test::read_file(*folder_ / name); }

    /// The path of a file of tests/programs, compiled by that command. Empty if there is no such compiler.
    std::string built(const std::string& source, Names compiler) const {
        if (find_on_path(compiler.front()).empty()) return {};
        std::string path = *folder_ / slug(source + " " + join(compiler, " "));
        compiler.insert(compiler.end(), {"-g", "-O1", SOURCE_FOLDER "/tests/programs/" + source, "-o", path});
        const ChildResult result = run_child({compiler});
        if (result.status != 0) throw RunError(result.errors);
        return path;
    }

    /// Ubuntu 24.04's MPICH speaks only PMIx, which its own launcher does not.
    bool cannot_start_ranks(const std::string& compiler) const {
        if (!compiler.ends_with(".mpich")) return false;
        const std::string program = built("where.c", {"mpicc.mpich", "-DWITH_MPI"});
        if (program.empty()) return true;
        run_child({.words = {"mpiexec.hydra", "-n", "2", program}, .folder = *folder_ / ""});
        const bool is_one_job = file("places").contains("1/2");
        std::filesystem::remove(*folder_ / "places");
        return !is_one_job;
    }
};

}  // namespace isoscope::test
