#include <algorithm>
#include <random>

#include <rapidcheck.h>

#include "core/analysis/gather/gather_cost.hpp"
#include "core/analysis/gather/one_gather.hpp"
#include "core/analysis/gather/replay.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/figure/figure_types.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

/// Worked by hand: the middle node c is busy for 3e6/5e8 + 2e6/2e8 = 16 ms, and its slower link for 10.
const Network chain{{{"a"}, {"b", 1e6}, {"c", 1e6}, {"d", 1e6}, {"e", 1e6}},
                    {{0, 1, 1e9}, {1, 2, 5e8}, {2, 3, 2e8}, {3, 4, 1e9}}};
/// Any two of its links share a node, so half-duplex ports can use only one at a time.
const Network triangle{{{"a"}, {"b"}, {"c", 1e6}}, {{2, 0, 1e9}, {2, 1, 2e9}, {1, 0, 2e9}}};

/// Connected, with speeds and data that are up to `spread` apart, and some nodes with no data.
Network random_network(unsigned seed, double spread) {
    std::mt19937 random(seed);
    const auto factor = [&] { return std::pow(spread, std::generate_canonical<double, 32>(random)); };
    Network network;
    const std::size_t count = 2 + random() % 11;
    for (std::size_t node = 0; node < count; ++node) {
        network.nodes.push_back({std::to_string(node), random() % 3 == 0 ? 0 : 1e3 * factor()});
        const std::size_t parent = node == 0 ? 0 : random() % node;
        for (std::size_t other = 0; other < node; ++other) {
            if (other == parent || random() % 3 == 0) network.links.push_back({node, other, 1e6 * factor()});
        }
    }
    network.root = random() % count;
    return network;
}

std::string fault_in(const std::function<void()>& check) {
    try {
        check();
    } catch (const RunError& error) {
        return error.what();
    }
    return {};
}

std::string two_nodes(const std::string& second, const std::string& link) {
    return R"({"root": "a", "nodes": [{"name": "a"}, )" + second + R"(], "links": [)" + link + "]}";
}

}  // namespace

class TestGather : public QObject {
    Q_OBJECT

private slots:
    void known_networks_get_their_optima() {
        VERIFY_CLOSE(plan_period(chain, {}).period.seconds(), 0.016, 1e-9);
        VERIFY_CLOSE(plan_period(chain, {Ports::full}).period.seconds(), 0.01, 1e-9);
        const PlannedPeriod odd = plan_period(triangle, {});
        VERIFY_CLOSE(odd.node_load_seconds, 1 / 1500.0, 1e-9);
        VERIFY_CLOSE(odd.bound_seconds, 0.001, 1e-9);
        VERIFY_CLOSE(odd.period.seconds(), 0.001, 1e-9);
        VERIFY_CLOSE(plan_period(triangle, {Ports::full}).period.seconds(), 0.0005, 1e-9);
    }

    void baselines_match_the_textbook() {
        // A binomial tree on a hypercube takes t_s·log p + t_w·m·(p − 1), and a star's root takes one message at a
        // time.
        VERIFY_CLOSE(plan_gather(open_network("hypercube:16,latency=1e-4"), {}).binomial.seconds, 4e-4 + 15e-3, 1e-9);
        VERIFY_CLOSE(plan_gather(open_network("star:6,latency=1e-4"), {}).direct.seconds, 5 * 1.1e-3, 1e-9);
    }

    void latency_decides_the_pieces() {
        // Over h = 3 full-duplex links, k pieces take (k + h − 1)·(l + T/k), which is least at k = √((h − 1)·T/l) = 20.
        Network line{{{"a"}, {"b"}, {"c"}, {"d", 2e6}}, {{0, 1, 1e9, 1e-5}, {1, 2, 1e9, 1e-5}, {2, 3, 1e9, 1e-5}}};
        const GatherPlan plan = plan_gather(line, {Ports::full});
        QCOMPARE(plan.single.pieces, 20U);
        VERIFY_CLOSE(plan.single.seconds, 22 * (1e-5 + 1e-4), 1e-9);
    }

    void the_guarantees_hold_on_random_networks() {
        QVERIFY(rc::check([](unsigned seed, bool is_full, bool is_wide) {
            const Network network = random_network(seed, is_wide ? 1e6 : 4);
            const Ports ports = is_full ? Ports::full : Ports::half;
            const double epsilon = 0.02 * (1 + seed % 20);
            const GatherPlan exact = plan_gather(network, {ports, true, epsilon});
            const GatherPlan rough = plan_gather(network, {ports, false, epsilon});
            const double best = exact.period.seconds();
            RC_ASSERT(exact.gap() < 1e-7);
            RC_ASSERT(exact.period.time_slots.size() <= network.nodes.size());
            RC_ASSERT(rough.period.seconds() >= best * (1 - 1e-7));
            RC_ASSERT(rough.period.seconds() <= (is_full ? 1 : 1.5) * rough.bound_seconds * (1 + 1e-7));
            const double pieces = pieces_within(network, exact.period, exact.bound_seconds, epsilon);
            RC_ASSERT(pipelined(network, ports, exact.period, pieces).seconds <= (1 + epsilon) * best * (1 + 1e-7));
            RC_ASSERT(exact.single.seconds <=
                      std::min({(1 + epsilon) * best, exact.direct.seconds, exact.binomial.seconds}) * (1 + 1e-7));
            RC_ASSERT(rough.single.seconds <= (1.5 + epsilon) * best * (1 + 1e-7));
            for (const OneGather* one : {&exact.single, &exact.direct, &exact.binomial}) {
                RC_ASSERT(one->seconds >= best * (1 - 1e-7));
                const GatherScript script = script_of(network, ports, *one);
                RC_ASSERT(replay(script.network, ports, script.messages) >= best * (1 - 1e-7));
            }
        }));
    }

    void a_search_that_is_cut_short_keeps_a_true_bound() {
        std::stop_source cancelled;
        cancelled.request_stop();
        int gaps = 0;
        for (unsigned seed = 0; seed < 60; ++seed) {
            const Network network = random_network(seed, 3);
            const double best = plan_period(network, {}).period.seconds();
            for (const PlannedPeriod& cut :
                 {plan_period(network, {.limit_seconds = 0}), plan_period(network, {}, cancelled.get_token())}) {
                QVERIFY(cut.bound_seconds <= best * (1 + 1e-9) && best <= cut.period.seconds() * (1 + 1e-8));
                QCOMPARE(cut.stopped_by.empty(), cut.gap() <= 1e-7);
                gaps += cut.stopped_by.empty() ? 0 : 1;
            }
        }
        QVERIFY(gaps > 0);
    }

    void the_replay_catches_each_kind_of_fault() {
        constexpr Arc c_to_a = 0;
        constexpr Arc c_to_b = 2;
        constexpr Arc b_to_a = 4;
        const auto of_messages = [](const std::vector<Message>& messages, Ports ports = Ports::half) {
            return QString::fromStdString(fault_in([&] { replay(triangle, ports, messages); }));
        };
        QCOMPARE(of_messages({{c_to_b, 1e6, 0, 1}, {b_to_a, 1e6, 1, 2}}), "");
        QVERIFY(of_messages({{c_to_a, 1e6, 0, 9e-4}}).contains("faster"));
        QVERIFY(of_messages({{c_to_a, 9e5, 0, 1}}).contains("'c' is left"));
        QVERIFY(of_messages({{c_to_a, 5e5, 0, 1}, {c_to_b, 5e5, 0.5, 2}, {b_to_a, 5e5, 2, 3}})
                    .contains("'c' uses a port twice"));
        QVERIFY(of_messages({{c_to_b, 1e6, 0, 1}, {b_to_a, 1e6, 0, 1}}, Ports::full)
                    .contains("'b' sends data that it does not hold"));
        const auto of_period = [](const Period& period, Ports ports) {
            return QString::fromStdString(fault_in([&] { replay(triangle, ports, period); }));
        };
        const Period together{{{1, {{c_to_b, 1e6}, {b_to_a, 1e6}}}}};
        QCOMPARE(of_period(together, Ports::full), "");
        QVERIFY(of_period(together, Ports::half).contains("'b' uses a port twice"));
        QVERIFY(of_period({{{1, {{c_to_a, 1e6}}}, {1, {{c_to_b, 5}}}, {1, {{c_to_b ^ 1, 5}}}}}, Ports::half)
                    .contains("cycle"));
    }

    void faulty_networks_are_named() {
        const std::string b = R"({"name": "b", "data": 1})";
        const auto plan = [](const std::string& text) { plan_period(open_network(text), {}); };
        VERIFY_REFUSED(plan(two_nodes(b, "")), "unreachable from a node with data: b");
        VERIFY_REFUSED(plan(two_nodes(R"({"name": "a", "data": 1})", "")), "two nodes are named 'a'");
        VERIFY_REFUSED(plan(two_nodes(R"({"name": "b", "dta": 1})", "")), "node 'b' has no 'data'");
        VERIFY_REFUSED(plan(two_nodes(b, R"({"from": "a", "to": "z", "bandwidth": 1})")), "unknown node 'z'");
        VERIFY_REFUSED(plan(two_nodes(b, R"({"from": "a", "to": "b", "bandwidth": 0})")), "bandwidth of link a–b is 0");
        VERIFY_REFUSED(plan(two_nodes(b, R"({"from": "a", "to": "b", "bandwidth": "1,5"})")),
                       "of link a–b is no number");
        VERIFY_REFUSED(plan("hypercube:12"), "power of 2");
        VERIFY_REFUSED(plan("star:1e9"), "the limit is 2048");
    }

    void nothing_to_send_takes_no_time() {
        const GatherPlan plan = plan_gather(open_network(two_nodes(R"({"name": "b", "data": 0})", "")), {});
        QCOMPARE(plan.period.seconds() + plan.single.seconds + plan.direct.seconds + plan.binomial.seconds + plan.gap(),
                 0.0);
        QCOMPARE(plan.warnings.size(), 1U);
    }

    void a_file_may_be_spelled_otherwise_and_comes_back_whole() {
        const Network read = parse_network(
            two_nodes(R"({"Name": 7, "DATA": " 1e3", "device": "cpu"})", R"({"From": "7", "to": "a", "latancy": 1})"),
            "", {5e8, 1e-6});
        VERIFY_CLOSE(plan_gather(read, {}).single.seconds, 3e-6, 1e-9);
        QVERIFY(read.warnings.at(0).starts_with("'latancy' of link 7–a"));
        QCOMPARE(to_json(parse_network(to_json(read), "")), to_json(read));
    }

    void the_data_can_come_from_a_split() {
        const Catalogue catalogue(lab_snapshot());
        const Network network{{{"disk", 9}, {"left", 0, "cuda:0"}, {"right", 0, "cuda:0"}}, {{0, 1, 1e9}, {0, 2, 1e9}}};
        const Network loaded = with_split(network, *catalogue.models(catalogue.all_series().front(), {}), 1 << 20);
        QCOMPARE(loaded.nodes[0].bytes, 0.0);
        VERIFY_CLOSE(loaded.nodes[1].bytes, 0x1p20 * 1024 * 8 / 2, 1e-9);
        VERIFY_CLOSE(loaded.nodes[2].bytes, loaded.nodes[1].bytes, 1e-9);
    }

    void the_gather_is_added_to_the_models() {
        const Catalogue catalogue(lab_snapshot());
        const auto run = [&](const Facts& options, double size) {
            const Scene scene(catalogue, View(options));
            return scene.subject->at(size, scene.machine);
        };
        // The textbook's 2404 for n = 1024 on 16, and then 4 starts and 15 blocks of 64 words.
        Facts cube{{"subject", "binary-exchange-hypercube"},
                   {"tc", "2"},
                   {"ts", "25"},
                   {"tw", "4"},
                   {"p", "16"},
                   {"gather", "links"}};
        VERIFY_CLOSE(run(cube, 1024).seconds.value, 2404 + 4 * 25 + 15 * 64 * 4, 1e-9);
        cube["gather"] = "network";
        cube["network"] = "hypercube:32,bandwidth=2";
        VERIFY_CLOSE(run(cube, 1024).efficiency.value, 20480.0 / 16 / (2404 + 15 * 64 * 4), 1e-9);

        const Scene plain(catalogue, {});
        const HybridPrediction alone =
            catalogue.heterogeneous(catalogue.all_series().front(), {})->system(plain.machine).predict(1 << 20);
        const Performance gathered =
            run({{"gather", "network"},
                 {"network", R"({"root": "cpu", "nodes": [{"name": "cpu"}, {"name": "cuda:0", "data": 0}],
                                                          "links": [{"from": "cpu", "to": "cuda:0", "bandwidth": 8192000}]})"}},
                1 << 20);
        VERIFY_CLOSE(gathered.seconds.value, alone.seconds.value + alone.shares[1] * 0x1p20 / 1000, 1e-9);
        VERIFY_CLOSE(gathered.efficiency.value * gathered.seconds.value,
                     plain.subject->at(1 << 20, plain.machine).efficiency.value * alone.seconds.value, 1e-9);
    }

    void the_figures_show_the_bottleneck_and_every_transfer() {
        const Catalogue catalogue;
        const Scene scene(catalogue, View(Facts{{"network", to_json(chain)}}));
        const auto nodes = build_figure(scene, "gather-flow").diagram.nodes;
        QCOMPARE(nodes[2].role.name, "busiest port");
        QCOMPARE(nodes[1].role.name, "");
        double busy = 0;
        for (const Gantt::Bar& bar : build_figure(scene, "gather-schedule").gantt.bars)
            busy += bar.row == 1 ? bar.end - bar.start : 0;
        VERIFY_CLOSE(busy, 0.004 + 0.006, 1e-9);
    }
};

QTEST_APPLESS_MAIN(TestGather)
#include "test_gather.moc"
