#include "core/study/point_row.hpp"

#include <algorithm>

#include <SQLiteCpp/SQLiteCpp.h>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"

namespace isoscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Share, device, fraction, seconds)

namespace {

/// Fills a statement's parameters in order. An empty optional stays null.
class Binder {
public:
    explicit Binder(SQLite::Statement& statement) : statement_(statement) {}

    template <class... Values>
    Binder& operator()(const Values&... values) {
        (bind(values), ...);
        return *this;
    }

    Binder& key(const std::string& system, const Problem& problem, const Setup& setup) {
        return (*this)(system, problem.workload, problem.n, problem.batch, to_string(problem.precision),
                       to_string(problem.placement), setup.device, setup.threads, setup.sms, setup.memory,
                       setup.planner, setup.split);
    }

private:
    template <class T>
    void bind(const T& value) {
        statement_.bind(++index_, value);
    }
    template <class T>
    void bind(const std::optional<T>& value) {
        value ? statement_.bind(++index_, *value) : statement_.bind(++index_);
    }

    SQLite::Statement& statement_;
    int index_ = 0;
};

template <class T>
std::optional<T> only_if(bool holds, T value) {
    return holds ? std::optional(std::move(value)) : std::nullopt;
}

Origin parse_origin(const std::string& text) {
    const auto* const found = std::ranges::find(origin_names, text);
    if (found == origin_names.end()) throw InputError("a point has the unknown origin '" + text + "'");
    return static_cast<Origin>(found - origin_names.begin());
}

Status parse_status(const std::string& text) {
    return text == "ok" ? Status::ok : text == "skipped" ? Status::skipped : Status::failed;
}

}  // namespace

Point read_point(SQLite::Statement& query) {
    int index = 0;
    const auto text = [&] { return query.getColumn(index++).getString(); };
    const auto whole = [&] { return query.getColumn(index++).getInt64(); };
    const auto real = [&] {
        const SQLite::Column column = query.getColumn(index++);
        return only_if(!column.isNull(), column.getDouble());
    };
    Point point;
    point.id = whole();
    point.system = text();
    point.problem = {text(), whole(), whole(), parse_precision(text()), parse_placement(text())};
    point.setup = {text(), static_cast<int>(whole()), static_cast<int>(whole()), text(), text(), text()};
    point.origin = parse_origin(text());
    point.status = parse_status(text());
    point.reason = text();
    point.note = text();
    point.time = {whole(), real().value_or(0), real().value_or(0), real().value_or(0)};
    for (auto* value :
         {&point.plan_seconds, &point.upload_seconds, &point.kernel_seconds, &point.download_seconds, &point.error}) {
        *value = real();
    }
    if (const std::string shares = text(); !shares.empty()) nlohmann::json::parse(shares).get_to(point.shares);
    point.stopped_by = text();
    point.measured_at = text();
    point.oversubscribed = whole() != 0;
    point.excluded = whole() != 0;
    return point;
}

std::optional<Point> find_point(SQLite::Database& db, const std::string& system, const Problem& problem,
                                const Setup& setup) {
    SQLite::Statement query(
        db,
        "SELECT * FROM points WHERE (system, workload, n, batch, precision, placement, device, threads, "
        "sms, memory, planner, split) = (?,?,?,?,?,?,?,?,?,?,?,?)");
    Binder(query).key(system, problem, setup);
    if (!query.executeStep()) return std::nullopt;
    return read_point(query);
}

std::int64_t write_point(SQLite::Database& db, const Point& point) {
    SQLite::Statement insert(
        db, "REPLACE INTO points VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)");
    const bool ok = point.status == Status::ok;
    Binder bind(insert);
    bind(only_if(point.id != 0, point.id));
    bind.key(point.system, point.problem, point.setup);
    bind(to_string(point.origin), to_string(point.status), point.reason, point.note);
    bind(point.time.count, only_if(ok, point.time.median), only_if(ok, point.time.low), only_if(ok, point.time.high));
    bind(point.plan_seconds, point.upload_seconds, point.kernel_seconds, point.download_seconds, point.error);
    bind(only_if(!point.shares.empty(), nlohmann::json(point.shares).dump()), point.stopped_by, point.measured_at);
    bind(static_cast<int>(point.oversubscribed), static_cast<int>(point.excluded));
    insert.exec();
    return db.getLastInsertRowid();
}

}  // namespace isoscope
