// The record is all that passes from running a lesson to publishing it. docs/records.md gives its
// file format, which later releases must keep reading.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "record/named_list.hpp"
#include "support/backend.hpp"

namespace workbook {

struct Machine {
  std::string id;  ///< Its folder in figures/.
  std::string name;
  Backend backend = Backend::sim;
  std::string toolkit;
  std::string driver{};
  std::string compute_capability{};
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;

  bool is_gpu() const { return backend == Backend::gpu; }
  bool operator==(const Machine&) const = default;
};

/// The id that a machine has unless it is given one: "NVIDIA H100 80GB HBM3" gives h100-80gb-hbm3.
std::string machine_id(const std::string& name);

/// A number, with its quartiles if it is the median of several samples.
struct Number {
  double value = 0;
  double low = 0;
  double high = 0;
  int samples = 1;
};

struct NotMeasured {
  std::string reason;
};

using Datum = std::variant<Number, std::string, NotMeasured>;

struct Value {
  std::string name;
  Datum datum;
  std::string unit;
  std::string tool{};  ///< Who gave it, if not the lesson.
};

/// The digits of a line number within some text, and the token that they stand for.
struct Anchor {
  std::size_t offset;
  std::size_t length;
  std::string file;
  std::size_t token;
};

struct Console {
  std::string text;
  std::vector<Anchor> anchors{};
  std::string tool{};  ///< Who printed it, if not the lesson.
};

struct Image {
  std::string file;   ///< Beside the record.
  std::string png{};  ///< The file's bytes. Empty when loaded: see `with_pictures`.
};

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Datum>> rows;
};

struct Chart {
  struct Point {
    std::string role;  ///< "series", "mark" or "level".
    std::string label;
    Datum x;
    Datum y;
  };

  std::string draw;
  std::string x_label;
  std::string y_label;
  bool log_x;
  bool log_y;
  std::vector<Point> points;
};

struct Heatmap {
  std::string x_label;
  std::string y_label;
  std::string value_label;
  bool categories;
  std::vector<std::vector<Datum>> rows;
};

/// The simulator's trace of some small launches.
struct Trace {
  Console json;  ///< It names lines as any message does, so they are anchored in the same way.
};

struct Output {
  std::string name;
  std::variant<Console, Image, Table, Chart, Heatmap, Trace> content;
  std::string caption{};
  std::string alt{};
};

struct Record {
  std::string lesson;
  std::string fingerprint;
  std::string date;
  Machine machine;
  std::vector<std::string> flags;
  std::string skipped;             ///< Why this machine cannot run the lesson, if it cannot.
  std::optional<Console> failure;  ///< What went wrong. Such a record never reaches figures/.
  std::vector<std::string> tools;  ///< The checkers that the lesson ran under.
  std::vector<std::string> checks;
  NamedList<Value> values;
  NamedList<Output> outputs;
  std::map<std::string, std::string> not_measured;  ///< Names or `*ending`s, each with the reason.

  /// Whether a simulated program read a clock. Unset on a GPU, and in the first release's records.
  std::optional<bool> read_clock;

  const Value* find_value(const std::string& name) const;
  const Output* find_output(const std::string& name) const;

  /// Whether the run had every chance to produce each of the lesson's names.
  bool is_complete() const { return skipped.empty() && !failure; }

  /// Why the run could not measure `name`, if it said so.
  const std::string* excuse(const std::string& name) const;

  /// What the record has for a value, with the reason if that is nothing.
  Datum datum(const std::string& name) const;
  std::string why_absent(const std::string& name) const;
};

}  // namespace workbook
