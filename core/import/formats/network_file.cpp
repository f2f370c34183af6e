#include "core/import/formats/network_file.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/json_text.hpp"

namespace isoscope {
namespace {

/// An object's members, in any letter case. `owner` names it in messages.
class Members {
public:
    Members(const Json& object, std::string owner) : owner(std::move(owner)) {
        if (!object.is_object()) throw InputError(this->owner + " is no JSON object");
        for (auto member = object.begin(); member != object.end(); ++member) {
            if (!member->is_null() && !values_.emplace(lower(trim(member.key())), &*member).second)
                throw InputError(fmt::format("{} has '{}' twice", this->owner, lower(member.key())));
        }
    }

    bool has(const char* key) const { return values_.contains(key); }

    const Json& list(const char* key) const {
        if (!at(key).is_array()) throw InputError(fmt::format("'{}' of {} is no list", key, owner));
        return at(key);
    }

    std::string name(const char* key) const {
        if (at(key).is_structured()) throw InputError(fmt::format("'{}' of {} is no name", key, owner));
        return std::string(trim(cell_text(at(key))));
    }

    /// It is required if `otherwise` is NaN.
    double number(const char* key, double otherwise = NAN) const {
        if (!has(key) && !std::isnan(otherwise)) return otherwise;
        const Json& value = at(key);
        if (value.is_number()) return value.get<double>();
        if (const auto read = value.is_string() ? to_number(trim(value.get<std::string>())) : std::nullopt)
            return *read;
        throw InputError(fmt::format("'{}' of {} is no number: {:.60}", key, owner, value.dump()));
    }

    /// Warns of the first few, since one may be a misspelling.
    void note_unknown(const std::set<std::string_view>& known, std::vector<std::string>& warnings) const {
        for (const auto& member : values_) {
            if (!known.contains(member.first) && warnings.size() < 3)
                warnings.push_back(fmt::format("'{}' of {} is unknown, and is passed over", member.first, owner));
        }
    }

    std::string owner;

private:
    const Json& at(const char* key) const {
        if (!has(key)) throw InputError(fmt::format("{} has no '{}'", owner, key));
        return *values_.at(key);
    }

    std::map<std::string, const Json*> values_;
};

Network network_of(const Members& file, const LinkSpeed& usual) {
    const Json no_links = Json::array();
    const Json& links = file.has("links") ? file.list("links") : no_links;
    check_network_size(static_cast<double>(file.list("nodes").size()), static_cast<double>(links.size()));
    const std::string root = file.name("root");
    Network network;
    file.note_unknown({"root", "nodes", "links", "latency", "ports", "messages"}, network.warnings);
    std::map<std::string, std::size_t> indices;
    for (const Json& entry : file.list("nodes")) {
        Members node(entry, fmt::format("node {}", network.nodes.size() + 1));
        const std::string name = node.name("name");
        node.owner = fmt::format("node '{}'", name);
        if (!indices.emplace(name, network.nodes.size()).second)
            throw InputError(fmt::format("two nodes are named '{}'", name));
        node.note_unknown({"name", "data", "device", "x", "y"}, network.warnings);
        if (name != root && !node.has("data") && !node.has("device"))
            throw InputError(node.owner + " has no 'data': give 0 for one that only relays");
        const bool is_placed = node.has("x") && node.has("y");
        network.nodes.push_back({name, node.number("data", 0), node.has("device") ? node.name("device") : "",
                                 is_placed ? node.number("x") : NAN, is_placed ? node.number("y") : NAN});
    }
    const auto index_of = [&](const std::string& name, const std::string& user) {
        if (!indices.contains(name)) throw InputError(fmt::format("{} names the unknown node '{}'", user, name));
        return indices.at(name);
    };
    network.root = index_of(root, "the root");
    for (const Json& entry : links) {
        Members link(entry, fmt::format("link {}", network.links.size() + 1));
        link.owner = fmt::format("link {}–{}", link.name("from"), link.name("to"));
        link.note_unknown({"from", "to", "bandwidth", "latency"}, network.warnings);
        network.links.push_back({index_of(link.name("from"), link.owner), index_of(link.name("to"), link.owner),
                                 link.number("bandwidth", usual.bytes_a_second),
                                 link.number("latency", file.number("latency", usual.latency_seconds))});
    }
    check_network(network);
    return network;
}

Json json_of(const Network& network) {
    Json file{{"root", network.nodes[network.root].name}, {"nodes", Json::array()}, {"links", Json::array()}};
    for (const Network::Node& node : network.nodes) {
        Json& entry = file["nodes"].emplace_back(Json{{"name", node.name}, {"data", node.bytes}});
        if (!node.device.empty()) entry["device"] = node.device;
        if (!std::isnan(node.x)) entry.update({{"x", node.x}, {"y", node.y}});
    }
    for (const Network::Link& link : network.links) {
        Json& entry = file["links"].emplace_back(Json{{"from", network.nodes[link.from].name},
                                                      {"to", network.nodes[link.to].name},
                                                      {"bandwidth", link.bytes_a_second}});
        if (link.latency_seconds > 0) entry["latency"] = link.latency_seconds;
    }
    return file;
}

template <class Read>
auto read_from(std::string_view text, const std::string& source, Read read) {
    const Json json = parse_json(text, source);
    try {
        return read(Members(json, "the network"));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", source, error.what()));
    }
}

}  // namespace

Network parse_network(std::string_view text, const std::string& source, const LinkSpeed& usual) {
    return read_from(text, source, [&](const Members& file) { return network_of(file, usual); });
}

std::string to_json(const Network& network, bool is_indented) {
    return is_indented ? json_of(network).dump(1) + '\n' : json_of(network).dump();
}

GatherScript parse_gather_script(std::string_view text, const std::string& source) {
    return read_from(text, source, [](const Members& file) {
        GatherScript script{network_of(file, {}), parse_ports(file.name("ports"))};
        for (const Json& entry : file.list("messages")) {
            if (!entry.is_array() || entry.size() != 2 || !entry[0].is_number_unsigned() ||
                !entry[1].is_number_unsigned() || entry[0] >= script.network.arcs())
                throw InputError(fmt::format("message {} is no arc and count of bytes", script.messages.size() + 1));
            script.messages.push_back({entry[0].get<Arc>(), entry[1].get<double>()});
        }
        return script;
    });
}

std::string to_json(const GatherScript& script) {
    Json file = json_of(script.network);
    file["ports"] = to_string(script.ports);
    Json& messages = file["messages"] = Json::array();
    for (const Message& message : script.messages) messages.push_back({message.arc, std::llround(message.bytes)});
    return file.dump() + '\n';
}

std::string to_line(const GatherRun& run) {
    return Json{{"gather_seconds", run.seconds},
                {"verified_bytes", run.verified_bytes.value()},
                {"oversubscribed", run.is_oversubscribed}}
               .dump() +
           '\n';
}

std::optional<GatherRun> read_gather_run(std::string_view output) {
    const std::size_t start = output.find("{\"gather_seconds\"");
    if (start == std::string_view::npos) return std::nullopt;
    output.remove_prefix(start);
    const Json line = parse_json(take_line(output), "the ranks' output");
    return GatherRun{line.at("gather_seconds"), line.at("verified_bytes").get<std::int64_t>(),
                     line.at("oversubscribed")};
}

}  // namespace isoscope
