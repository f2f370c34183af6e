// The report as a web page, in headless Chromium.
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>

#include "core/device/child_process.hpp"
#include "tests/support/program_fixture.hpp"
#include "ui/main_window.hpp"
#include "ui/publish/report_file.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

const std::string markup = "</title></svg><img src=x onerror=\"window.ran=1\">&amp; %2";

/// Runs after the page's own script, at the width of a phone, and leaves what it finds as the whole document.
constexpr const char* inspection = R"(<script>
document.documentElement.style.width = "360px";
const value = document.querySelector(".value");
value.dispatchEvent(new PointerEvent("pointerover", {bubbles: true}));
const found = {
    requests: performance.getEntriesByType("resource").length,
    outside: [...document.querySelectorAll("[src], [href]")].filter(e => !/^data:/.test(e.getAttribute("src") ?? e.getAttribute("href"))).length,
    images: document.querySelectorAll("img").length + (window.ran ?? 0),
    width: document.body.scrollWidth,
    first: document.querySelector("h3 + *").innerText,
    hovered: value.closest("figure").querySelector("output").textContent,
    figures: document.querySelectorAll("figure svg").length,
    points: atob([...document.querySelectorAll("a[download]")].pop().href.split(",")[1]),
    text: document.body.innerText};
document.documentElement.textContent = "FOUND" + encodeURIComponent(JSON.stringify(found)) + "END";
</script>)";

}  // namespace

class TestWebPage : public QObject, ProgramFixture {
    Q_OBJECT

private slots:
    void a_programs_report_can_be_sent() {
        if (find_on_path("chromium").empty()) QSKIP("Chromium is not installed");
        set_up_application();
        folder_ = std::make_unique<Folder>();
        RunQuery query = script("test $1 != 400 && echo took $(($1 / OMP_NUM_THREADS + 30)).00 # " + markup);
        query.name = markup;
        query.grid = {.n = "100,200,400,800", .threads = "1,2"};
        query.program.environment = {"TOKEN=hidden-value"};
        answer(query);
        const auto study = std::make_shared<const Catalogue>(Study::open(query.study).snapshot());
        for (const auto& step : report_steps(build_report(*study, {}, markup), study, *folder_ / "report.html")) step();
        write_file(*folder_ / "inspected.html", file("report.html") + inspection);

        QProcess browser;
        browser.start("chromium", {"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                                   "--window-size=360,740", "--user-data-dir=" + folder_->filePath("profile"),
                                   "--dump-dom", "file://" + folder_->filePath("inspected.html")});
        QVERIFY(browser.waitForFinished(120'000));
        const QString printed = QRegularExpression("FOUND(\\S*)END").match(browser.readAllStandardOutput()).captured(1);
        const QJsonObject found = QJsonDocument::fromJson(QByteArray::fromPercentEncoding(printed.toUtf8())).object();
        QVERIFY2(!found.isEmpty(), browser.readAllStandardError().right(1000));
        QCOMPARE(std::tuple(found["requests"].toInt(), found["outside"].toInt(), found["images"].toInt()),
                 std::tuple(0, 0, 0));
        QVERIFY2(found["width"].toInt() <= 360, qPrintable(QString::number(found["width"].toInt())));
        // 830 s on one thread, and 430 s on two.
        QVERIFY2(found["first"].toString().simplified().startsWith("Speedup 1.93 times"),
                 qPrintable(found["first"].toString()));
        QVERIFY(found["hovered"].toString().contains("measured") && found["figures"].toInt() >= 3);
        QCOMPARE(found["points"].toString().count('\n'), 9);
        const QString text = found["text"].toString();
        QVERIFY(text.contains(markup.c_str()) && text.contains("The command was: sh -c") &&
                text.contains("were not checked") && text.contains("that failed"));
        QVERIFY(!text.contains("input is random") && !file("report.html").contains("hidden-value"));
    }
};

QTEST_MAIN(TestWebPage)
#include "test_web_page.moc"
