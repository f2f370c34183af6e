#include "tests/support/window.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestDevicesPage : public QObject {
    Q_OBJECT

private slots:
    void two_devices_are_chosen_and_priced() {
        Window window;
        window.open(profiled_snapshot());
        window.go(Tab::devices);
        QVERIFY(window.view("overtaking").figure().caption.starts_with("cuda:0 (132 SMs) of lab overtakes cpu ×4"));
        window.type(window.find<QLineEdit>("power"), "cpu=100; cuda:0=500");
        QCOMPARE(window.view("per-watt").figure().traces.size(), 2U);
        window.choose("second-device", "opencl:0");
        VERIFY_CLOSE(window.view("peak-rates").figure().traces.at(1).data.at(0).y.value, 5, 1e-9);
        QVERIFY(!window.view("overtaking").figure().why_empty.empty());
    }

    void a_profile_goes_into_the_study() {
        Window window;
        window.go(Tab::devices);
        QVERIFY(!window.view("peak-rates").figure().why_empty.empty());
        window.click("profile");
        Window::wait_until([&] { return window.bench().sweep.state() == SweepControl::State::idle; });
        window.settle();
        QVERIFY(window.view("peak-rates").figure().traces.at(0).data.at(0).y.value > 0);
    }
};

QTEST_MAIN(TestDevicesPage)
#include "test_devices_page.moc"
