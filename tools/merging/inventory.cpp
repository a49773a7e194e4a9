#include "tools/merging/inventory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <stdexcept>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/json_reader.hpp"

namespace tspec {
namespace {

using Properties = std::map<std::string, std::string>;

std::string sorted_words(std::vector<std::string> words) {
  std::ranges::sort(words);
  return join(words, " ");
}

// Spelt as in tspec's JUnit, so that the two kinds of report can be compared.
std::vector<ReportedTest> from_json(const std::string& file, const RunResult& run) {
  if (run.id.empty()) throw std::invalid_argument(file + " is of a run that ended before any test");
  std::vector<ReportedTest> tests;
  for (const TestResult& result : run.tests) {
    const TestDescription& test = result.test;
    const std::size_t prefix = test.id.starts_with(test.suite + ".") ? test.suite.size() + 1 : 0;
    ReportedTest& entry = tests.emplace_back(
        ReportedTest{{result.hash, visible_line(test.suite), visible_line(test.id.substr(prefix)),
                      !result.hash.empty() ? visible_line(test.location.file) : ""},
                     {},
                     result.status == Status::Cancelled});
    for (const auto& [name, value] : run.metadata) entry.metadata["tspec." + name] = value;
    if (!test.tags.empty()) entry.metadata["tags"] = sorted_words(test.tags);
  }
  return tests;
}

// What a suite, and those around it, say about all their tests and about single ones.
struct Surroundings {
  std::string suite;
  std::string file;
  Properties common;
};

class JunitReader {
 public:
  std::vector<ReportedTest> tests;

  void read_suite(pugi::xml_node node, Surroundings around, int depth) {
    if (depth > kMaxNesting) throw std::invalid_argument("its suites are nested too deeply");
    around.suite = node.attribute("name").as_string(around.suite.c_str());
    around.file = node.attribute("file").as_string(around.file.c_str());
    Properties of_tests;
    for (const pugi::xml_node property : node.child("properties").children("property")) {
      const std::string name = property.attribute("name").value();
      if (name != "interrupted")
        (name.ends_with(']') ? of_tests : around.common)[name] = value_of(property);
    }
    for (const pugi::xml_node child : node.children()) {
      const std::string_view element = child.name();
      if (element == "testsuite") read_suite(child, around, depth + 1);
      if (element == "testcase") read_case(child, around, of_tests);
    }
  }

 private:
  static const char* value_of(pugi::xml_node property) {
    return property.attribute("value").as_string(property.text().get());
  }

  void read_case(pugi::xml_node node, const Surroundings& around, const Properties& of_tests) {
    ReportedTest test{
        {"", node.attribute("classname").as_string(around.suite.c_str()),
         node.attribute("name").value(), node.attribute("file").as_string(around.file.c_str())},
        around.common,
        std::string_view(node.child("skipped").attribute("type").value()) == "cancelled"};
    for (const pugi::xml_node property : node.child("properties").children("property"))
      test.metadata[property.attribute("name").value()] = value_of(property);
    for (const char* name : {"hash", "file", "tags"}) {
      const auto own = of_tests.find(fmt::format("{}[{}]", name, test.key.name));
      if (own != of_tests.end()) test.metadata[name] = own->second;
    }
    if (auto file = test.metadata.extract("file")) test.key.file = file.mapped();
    if (const auto tags = test.metadata.find("tags"); tags != test.metadata.end()) {
      const auto words = split(tags->second, " ");
      tags->second = sorted_words({words.begin(), words.end()});
    }
    const auto hash = std::ranges::find_if(test.metadata, [](const auto& entry) {
      return entry.first == "hash" || entry.first.ends_with(".hash");
    });
    if (hash != test.metadata.end()) test.key.hash = test.metadata.extract(hash).mapped();
    tests.push_back(std::move(test));
  }
};

}  // namespace

std::vector<ReportedTest> read_inventory(const std::string& name, std::string_view text) {
  const std::string_view start =
      trim(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  if (start.starts_with('{')) return from_json(name, read_json_report(name, text));
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  const std::string_view top = document.document_element().name();
  if (!parsed || (top != "testsuites" && top != "testsuite")) {
    throw std::invalid_argument(fmt::format("{} is neither a JSON nor a JUnit report: {}", name,
                                            parsed ? "it has no testsuite" : parsed.description()));
  }
  JunitReader reader;
  reader.read_suite(document.document_element(), {}, 0);
  return std::move(reader.tests);
}

}  // namespace tspec
