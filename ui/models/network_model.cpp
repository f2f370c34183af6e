#include "ui/models/network_model.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"
#include "core/study/network_edits.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

constexpr int root_column = 3;

void edit_node(Network& network, std::size_t row, int column, const std::string& text) {
    Network::Node& node = network.nodes[row];
    if (column == 0) node.name = text;
    if (column == 1) node.bytes = parse_real(text, "data");
    if (column == 2) node.device = text;
    if (column == root_column) network.root = row;
}

void edit_link(Network& network, std::size_t row, int column, const std::string& text) {
    Network::Link& link = network.links[row];
    if (column == 2) link.bytes_a_second = parse_real(text, "bandwidth");
    if (column == 3) link.latency_seconds = parse_real(text, "latency");
    if (column >= 2) return;
    const auto named = std::ranges::find(network.nodes, text, &Network::Node::name);
    if (named == network.nodes.end()) throw InputError(fmt::format("there is no node '{}'", text));
    (column == 0 ? link.from : link.to) = named - network.nodes.begin();
}

}  // namespace

std::size_t NetworkModel::count_in(const Network& network) const {
    return part_ == Part::nodes ? network.nodes.size() : network.links.size();
}

int NetworkModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(count_in(network_));
}

QVariant NetworkModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const auto row = static_cast<std::size_t>(index.row());
    if (part_ == Part::nodes && index.column() == root_column)
        return role == Qt::CheckStateRole ? QVariant(row == network_.root ? Qt::Checked : Qt::Unchecked) : QVariant();
    if (role != Qt::DisplayRole && role != Qt::EditRole) return {};
    const auto number = [&](double value) {
        return role == Qt::EditRole ? fmt::format("{}", value) : fmt::format("{:.4g}", value);
    };
    if (part_ == Part::nodes) {
        const Network::Node& node = network_.nodes[row];
        return qt(std::array{node.name, number(node.bytes), node.device}.at(index.column()));
    }
    const Network::Link& link = network_.links[row];
    return qt(std::array{network_.nodes[link.from].name, network_.nodes[link.to].name, number(link.bytes_a_second),
                         number(link.latency_seconds)}
                  .at(index.column()));
}

QVariant NetworkModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
    return (part_ == Part::nodes ? QStringList{"Name", "Data, B", "Device", "Root"}
                                 : QStringList{"From", "To", "B/s", "Latency, s"})
        .value(section);
}

Qt::ItemFlags NetworkModel::flags(const QModelIndex& index) const {
    if (!index.isValid()) return {};
    return QAbstractTableModel::flags(index) |
           (part_ == Part::nodes && index.column() == root_column ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
}

bool NetworkModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (!index.isValid() || (role != Qt::EditRole && role != Qt::CheckStateRole) || value == data(index, role))
        return false;
    edit_([&](Network& network) {
        (part_ == Part::nodes ? edit_node : edit_link)(network, index.row(), index.column(),
                                                       value.toString().trimmed().toStdString());
    });
    return true;
}

void NetworkModel::set_network(const Network& network) {
    // A reset would take the cursor from someone who is typing down a column.
    const bool keeps_rows = count_in(network) == count_in(network_) && rowCount() > 0;
    if (!keeps_rows) beginResetModel();
    network_ = network;
    keeps_rows ? emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1)) : endResetModel();
}

void NetworkModel::add_beside(int row) {
    edit_([&](Network& network) {
        part_ == Part::nodes ? add_node(network, row < 0 ? network.root : row) : add_link(network);
    });
}

void NetworkModel::remove(int row) {
    edit_([&](Network& network) {
        if (row < 0) throw InputError("choose a row first");
        if (part_ == Part::nodes) return remove_node(network, row);
        network.links.erase(network.links.begin() + row);
    });
}

}  // namespace isoscope
