#include "core/study/point_row.hpp"

#include <algorithm>

#include <SQLiteCpp/SQLiteCpp.h>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/table.hpp"
#include "core/study/explanation.hpp"
#include "core/study/stored_values.hpp"

namespace isoscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LaneTimes, own_seconds, seconds, phase)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Share, device, fraction, seconds, lanes)

/// A statement that remembers its parameters, for most are the same from one of a million rows to the next.
struct Prepared : SQLite::Statement {
    Prepared(SQLite::Database& db, const std::string& sql) : Statement(db, sql), values(getBindParameterCount()) {}

    std::vector<Cell> values;
    /// The stored form of recent settings, which takes long to make.
    std::map<Settings, std::string> texts;
};

namespace {

/// The columns that tell points, and predictions, apart.
constexpr const char* key_columns =
    "system, workload, n, batch, precision, placement, transform, proportions, device, settings";

/// `verb` adds a row with a value for each of the table's columns.
std::string insertion(SQLite::Database& db, const std::string& verb, const std::string& table) {
    const int columns = SQLite::Statement(db, "SELECT * FROM " + table).getColumnCount();
    return verb + " INTO " + table + " VALUES (" + join(Names(columns, "?"), ",") + ")";
}

/// Fills a statement's parameters in order. An empty optional is null.
class Binder {
public:
    explicit Binder(Prepared& statement) : statement_(statement) {}

    template <class... Values>
    Binder& operator()(const Values&... values) {
        (bind(values), ...);
        return *this;
    }

    Binder& key(const std::string& system, const Problem& problem, const Setup& setup) {
        if (statement_.texts.size() > 4096) statement_.texts.clear();
        const auto [text, is_new] = statement_.texts.try_emplace(setup.settings);
        if (is_new) text->second = to_stored(setup.settings);
        return (*this)(system, problem.workload, problem.n, problem.batch, to_string(problem.precision),
                       to_string(problem.placement), to_string(problem.transform),
                       problem.proportions.empty() ? "" : to_string(problem.proportions), setup.device.name(),
                       text->second);
    }

private:
    template <class T>
    void bind(const T& value) {
        Cell& bound = statement_.values[index_++];
        if (const T* same = std::get_if<T>(&bound); same != nullptr && *same == value) return;
        bound = value;
        if constexpr (std::is_same_v<T, std::monostate>) {
            statement_.bind(index_);
        } else {
            statement_.bind(index_, value);
        }
    }
    void bind(int value) { bind(std::int64_t{value}); }
    template <class T>
    void bind(const std::optional<T>& value) {
        value ? bind(*value) : bind(std::monostate{});
    }

    Prepared& statement_;
    int index_ = 0;
};

template <class T>
std::optional<T> only_if(bool holds, T value) {
    return holds ? std::optional(std::move(value)) : std::nullopt;
}

/// Reads a row's columns in order.
class Reader {
public:
    explicit Reader(SQLite::Statement& query) : query_(query) {}

    std::string text() { return query_.getColumn(index_++).getString(); }
    std::int64_t whole() { return query_.getColumn(index_++).getInt64(); }
    std::optional<double> real() {
        const SQLite::Column column = query_.getColumn(index_++);
        return only_if(!column.isNull(), column.getDouble());
    }

    template <class Record>
    Record key() {
        return {.id = whole(),
                .system = text(),
                .problem = {text(), whole(), whole(), parse_precision(text()), parse_placement(text()),
                            parse_transform(text()), proportions()},
                .setup = {device(), stored_settings(text())}};
    }

private:
    Sides proportions() {
        const std::string sides = text();
        return sides.empty() ? Sides{} : parse_shape(sides);
    }
    DeviceSet device() {
        const std::string name = text();
        return name.empty() ? DeviceSet() : DeviceSet(name);
    }

    SQLite::Statement& query_;
    int index_ = 0;
};

}  // namespace

Point read_point(SQLite::Statement& query) {
    Reader row(query);
    auto point = row.key<Point>();
    point.origin = parse_origin(row.text());
    point.status = parse_status(row.text());
    point.reason = row.text();
    point.note = row.text();
    const std::int64_t count = row.whole();
    const std::int64_t visits = row.whole();
    const auto seconds = row.real();
    const auto value = row.real();
    point.sampled() = {count, seconds.value_or(value.value_or(0)), row.real().value_or(NAN), row.real().value_or(NAN),
                       visits};
    point.readings = stored_readings(row.text());
    if (const std::string shares = row.text(); !shares.empty()) nlohmann::json::parse(shares).get_to(point.shares);
    point.stopped_by = row.text();
    point.lesser_rigour = row.text();
    point.library_used = row.text();
    point.measured_at = row.text();
    point.oversubscribed = row.whole() != 0;
    point.excluded = row.whole() != 0;
    if (const std::string medians = row.text(); !medians.empty())
        nlohmann::json::parse(medians).get_to(point.visit_medians);
    if (const std::string text = row.text(); !text.empty())
        point.explanation = std::make_shared<Explanation>(stored_explanation(text));
    return point;
}

struct PointRows::Statements {
    explicit Statements(SQLite::Database& db)
        : find(db, std::string("SELECT * FROM points WHERE (") + key_columns + ") = (?,?,?,?,?,?,?,?,?,?)"),
          add(db, insertion(db, "INSERT OR FAIL", "points")),
          replace(db, insertion(db, "REPLACE", "points")),
          samples(db, "SELECT seconds, repeats, visit, source, moment FROM samples WHERE point = ? ORDER BY position"),
          add_sample(db, insertion(db, "INSERT OR FAIL", "samples")) {}

    /// OR FAIL spares SQLite a journal for each row; the transaction around them is rolled back whole.
    Prepared find, add, replace, samples, add_sample;
};

PointRows::PointRows(SQLite::Database& db) : db_(db), statements_(std::make_unique<Statements>(db)) {}
PointRows::~PointRows() = default;

std::optional<Point> PointRows::find(const std::string& system, const Problem& problem, const Setup& setup) {
    Prepared& query = statements_->find;
    Binder(query).key(system, problem, setup);
    auto point = query.executeStep() ? std::optional(read_point(query)) : std::nullopt;
    query.reset();
    return point;
}

std::vector<Sample> PointRows::samples(std::int64_t point_id) {
    SQLite::Statement& query = statements_->samples;
    query.bind(1, point_id);
    std::vector<Sample> all;
    while (query.executeStep())
        all.push_back({query.getColumn(0).getDouble(), query.getColumn(1).getInt64(), query.getColumn(2).getInt64(),
                       query.getColumn(3).getInt64(), query.getColumn(4).getInt64()});
    query.reset();
    return all;
}

void PointRows::add_samples(std::int64_t point_id, std::int64_t position, const std::vector<Sample>& added) {
    Prepared& insert = statements_->add_sample;
    for (const Sample& sample : added) {
        Binder{insert}(point_id, position++, sample.value, sample.repeats, sample.visit, sample.source, sample.moment);
        insert.exec();
        insert.reset();
    }
}

std::int64_t PointRows::write(const Point& point) {
    Prepared& insert = point.id == 0 ? statements_->add : statements_->replace;
    const bool ok = point.status == Status::ok && point.stopped_by != stopped_by_folding;
    Binder bind(insert);
    bind(only_if(point.id != 0, point.id));
    bind.key(point.system, point.problem, point.setup);
    bind(to_string(point.origin), to_string(point.status), point.reason, point.note);
    const auto& [count, middle, low, high, visits] = point.sampled();
    const bool has_interval = ok && !std::isnan(low);
    bind(count, visits, only_if(ok && point.is_time(), middle), only_if(ok && !point.is_time(), middle),
         only_if(has_interval, low), only_if(has_interval, high));
    bind(to_stored(point.readings), point.shares.empty() ? "" : nlohmann::json(point.shares).dump());
    bind(point.stopped_by, point.lesser_rigour, point.library_used, point.measured_at);
    bind(static_cast<int>(point.oversubscribed), static_cast<int>(point.excluded));
    bind(point.visit_medians.empty() ? "" : nlohmann::json(point.visit_medians).dump());
    bind(point.explanation ? to_stored(*point.explanation) : "");
    insert.exec();
    insert.reset();
    return db_.getLastInsertRowid();
}

Prediction read_prediction(SQLite::Statement& query) {
    Reader row(query);
    auto prediction = row.key<Prediction>();
    prediction.model = row.text();
    prediction.seconds = row.real().value_or(NAN);
    prediction.extrapolated = row.whole() != 0;
    prediction.predicted_at = row.text();
    prediction.measured_seconds = row.real();
    return prediction;
}

std::int64_t write_prediction(SQLite::Database& db, const Prediction& prediction) {
    Prepared insert(db, insertion(db, "REPLACE", "predictions"));
    Binder bind(insert);
    bind(only_if(prediction.id != 0, prediction.id));
    bind.key(prediction.system, prediction.problem, prediction.setup);
    bind(prediction.model, prediction.seconds, static_cast<int>(prediction.extrapolated), prediction.predicted_at,
         prediction.measured_seconds);
    insert.exec();
    return db.getLastInsertRowid();
}

std::vector<Peak> read_peaks(SQLite::Database& db) {
    std::vector<Peak> peaks;
    for (SQLite::Statement query(db, "SELECT * FROM peaks ORDER BY rowid"); query.executeStep();) {
        Reader row(query);
        peaks.push_back({row.text(), row.text(), row.text(), row.whole(), static_cast<int>(row.whole()), row.real(),
                         row.text(), row.text(), row.text(), row.text()});
    }
    return peaks;
}

void write_peak(SQLite::Database& db, const Peak& peak) {
    Prepared insert(db,
                    "INSERT INTO peaks VALUES (?,?,?,?,?,?6,?,?8,?9,?10) ON CONFLICT DO UPDATE SET (value, status, "
                    "reason, measured_at) = "
                    "(?6, ?8, ?9, ?10) WHERE ?10 >= measured_at AND (?6 IS NOT NULL OR value IS NULL)");
    Binder{insert}(peak.system, peak.device, peak.test, peak.bytes, peak.width, peak.value, peak.unit, peak.status,
                   peak.reason, peak.measured_at);
    insert.exec();
}

}  // namespace isoscope
