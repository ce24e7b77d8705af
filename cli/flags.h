#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace overland {

// One setting of a command, however it is given: on the command line, in the environment or in a file.
struct Flag {
  enum class Takes : std::uint8_t { kNothing, kOne, kMany };
  using Setter = std::function<void(const std::string&)>;

  std::string name;  // Without dashes. A name in capitals is a required positional argument.
  std::string value_name;
  std::string help;
  std::string group;
  Takes takes = Takes::kOne;
  // Called for each value. Throws a Failure whose message says what is wrong, but not where.
  Setter set;
  char letter = 0;
  bool is_path = false;  // A path in a configuration file is relative to that file.
  bool from_environment = false;

  bool is_positional() const { return name.front() >= 'A' && name.front() <= 'Z'; }
  std::string variable() const;  // "OVERLAND_" and the name, in capitals and with underscores.
};

// A command's flags. Each writes to a target that must outlive the parsing, and leaves it alone if not given.
// The Flag returned may be adjusted until the next is added.
class Flags {
 public:
  using Path = std::filesystem::path;

  // The heading under which --help lists the flags that follow.
  void group(std::string heading) { group_ = std::move(heading); }

  Flag& one(std::string name, std::string value_name, std::string help, Flag::Setter set);
  Flag& many(std::string name, std::string value_name, std::string help, Flag::Setter set);

  Flag& toggle(std::string name, std::string help, bool& target);
  Flag& text(std::string name, std::string value_name, std::string help, std::string& target);
  Flag& path(std::string name, std::string value_name, std::string help, Path& target);
  Flag& paths(std::string name, std::string value_name, std::string help, std::vector<Path>& target);
  Flag& number(std::string name, std::string value_name, std::string help, std::optional<double>& target,
               double min, double max);
  Flag& whole_number(std::string name, std::string value_name, std::string help, std::optional<int>& target,
                     int min, int max);
  // Sets the target to one of the choices, whatever the case it was typed in.
  Flag& choice(std::string name, std::vector<std::string> choices, std::string help, std::string& target);

  // Lets every flag be given in the environment too, and in a TOML file named with --config.
  void allow_configuration();

  const std::vector<Flag>& all() const { return flags_; }

  // `given` has the command line's values for each of all(). A flag with none takes the environment's, or
  // else the configuration file's. Throws a Failure that names the flag, variable or line at fault.
  void apply(const std::vector<std::vector<std::string>>& given) const;

 private:
  std::vector<Flag> flags_;
  std::string group_ = "Options";
};

// Throws a Failure, which ends the program with status 2.
[[noreturn]] void fail_usage(const std::string& message);

// Refuses an empty value. It is most likely an unset shell variable, and to take it as none could switch off
// a safeguard.
std::string required(const std::string& text, std::string_view what);

// The whole text as a finite number, or else fail_usage().
double number_from(std::string_view text);

// "NAME=NUMBER"
std::pair<std::string, double> named_number_from(std::string_view text);

}  // namespace overland
