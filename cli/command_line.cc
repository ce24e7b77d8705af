#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <deque>

#include "base/text.h"

namespace overland {
namespace {

constexpr int kHelpColumn = 36;

// CLI11 only gathers the text of each flag. Flags::apply() gives it meaning.
class Parser {
 public:
  Parser(Command& command, CLI::App& program) : command_(command) {
    const Command::About about = command.about();
    app_ = program.add_subcommand(std::string(about.name), std::string(about.summary));
    app_->footer("Examples:\n" + std::string(about.examples))->allow_extras();
    command.declare(flags_);
    for (const Flag& flag : flags_.all()) {
      options_.push_back(add(flag));
    }
  }

  bool was_chosen() const { return app_->parsed(); }

  int run() {
    refuse_extras();
    std::vector<std::vector<std::string>> given;
    for (const CLI::Option* option : options_) {
      given.push_back(option->results());
    }
    flags_.apply(given);
    return command_.run();
  }

 private:
  CLI::Option* add(const Flag& flag) {
    const std::string letter = flag.letter == 0 ? "" : std::string{'-', flag.letter, ','};
    const std::string names = flag.is_positional() ? flag.name : letter + "--" + flag.name;
    if (flag.takes == Flag::Takes::kNothing) {
      return app_->add_flag(names, flag.help)->group(flag.group);
    }
    CLI::Option* option =
        app_->add_option(names, CLI::callback_t([](const auto&) { return true; }), flag.help);
    if (flag.takes == Flag::Takes::kMany) {
      option->expected(1, -1)->allow_extra_args();
    }
    if (flag.is_positional()) {
      return option->required();
    }
    return option->option_text(flag.value_name + (flag.takes == Flag::Takes::kMany ? " ..." : ""))
        ->group(flag.group);
  }

  void refuse_extras() const {
    const std::vector<std::string> extras = app_->remaining();
    if (extras.empty()) {
      return;
    }
    const std::string& word = extras.front();
    if (!word.starts_with("--")) {
      fail_usage("\"" + word + "\" belongs to no flag; put quotes round a value with spaces, or see --help");
    }
    std::vector<std::string_view> names = {"help"};
    for (const Flag& flag : flags_.all()) {
      names.emplace_back(flag.name);
    }
    const std::string typed = word.substr(2, word.find('=') - 2);
    fail_usage("--" + typed + ": no such flag; did you mean --" + std::string(nearest_word(typed, names)) +
               "?");
  }

  Command& command_;
  CLI::App* app_;
  Flags flags_;
  std::vector<CLI::Option*> options_;
};

}  // namespace

int run_command_line(std::span<const std::unique_ptr<Command>> commands, int argc, char** argv) {
  CLI::App program("Plans ground routes over real terrain.", "overland");
  program.set_version_flag("--version", "overland " OVERLAND_VERSION);
  program.require_subcommand(0, 1);
  program.get_formatter()->column_width(kHelpColumn);
  std::deque<Parser> parsers;
  for (const auto& command : commands) {
    parsers.emplace_back(*command, program);
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& fault) {
    return program.exit(fault) == 0 ? kExitDone : kExitBadInput;
  }
  for (Parser& parser : parsers) {
    if (parser.was_chosen()) {
      return parser.run();
    }
  }
  std::cerr << program.help();
  return kExitBadInput;
}

}  // namespace overland
