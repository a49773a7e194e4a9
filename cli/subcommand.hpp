// How a command describes its options. Only subcommand.cpp includes CLI11, which is slow to
// compile.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/manual/usage.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's
class App;
class Option;
}  // namespace CLI

namespace tspec {

enum ExitCode : int {
  kAllWell = 0,
  kTestFailed = 1,
  kBadInput = 2,
  kNothingSelected = 3,
  kSignalled = 128,  // plus the signal
};

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required();
  Option among(const std::vector<std::string>& words);
  Option between(std::size_t least, std::size_t most);
  Option percentage();
  Option not_negative();
  Option not_empty();
  Option takes_many();  // accepts several values after one flag
  Option last_counts();
  Option value_defaults_to(const char* value);
  Option needs(const char* other);
  Option excludes(const char* other);
  Option hidden();

 private:
  CLI::Option* option_;
};

// The result of parsing the command line.
struct Invocation {
  std::vector<std::string> arguments;  // what follows --
  std::function<int()> action;         // of the command that was chosen
  std::vector<std::shared_ptr<void>> storage;
};

class Subcommand {
 public:
  Subcommand(CLI::App& app, Invocation& invocation) : app_(&app), invocation_(&invocation) {}

  // Allocates an options struct that lives as long as the invocation.
  template <typename Options>
  Options& make() {
    return *static_cast<Options*>(
        invocation_->storage.emplace_back(std::make_shared<Options>()).get());
  }
  const std::vector<std::string>& arguments() const { return invocation_->arguments; }

  Subcommand subcommand(const char* name, const char* help);
  // If the command is chosen, its prepare steps run in order, and then its action.
  void prepare(std::function<void()> step);
  void action(std::function<int()> run);
  // For a command that has only subcommands.
  void refuse_without_subcommand(const char* advice, bool allows_other_words = false);

  // A name without dashes is positional. A vector takes one value each time the option is given.
  template <typename Value>
  Option option(const char* names, Value& value, const char* placeholder, const char* help);
  // An option whose value may not be empty.
  template <typename Value>
  void text(const char* names, Value& value, const char* placeholder, const char* help) {
    option(names, value, placeholder, help).not_empty();
  }
  template <typename Value>
  Option flag(const char* names, Value& value, const char* help);
  // The heading in --help of the options that are added from now on.
  void heading(const char* title = "Options");
  void footer(const char* text);

 private:
  CLI::App* app_;
  Invocation* invocation_;
  std::shared_ptr<std::vector<std::function<void()>>> steps_ =
      std::make_shared<std::vector<std::function<void()>>>();
};

// The result has no action if --help or --version was handled. Throws UserError.
Invocation parse_command_line(std::vector<std::string> words);
// The usage of tspec and all its subcommands.
manual::Usage whole_usage();

// Each throws UserError if it finds its mistake.

void refuse_unknown_command(const std::vector<std::string_view>& commands,
                            const std::vector<std::string>& words);
// `--changed main` and `--tap FILE`, where the second word would be taken for a suite.
void refuse_stray_values(const std::vector<std::string>& words);
// `words` are the arguments that the parser did not recognise.
void refuse_unknown_options(const manual::Usage& command, const std::vector<std::string>& words);

}  // namespace tspec
