// The fuzz targets. Each takes any bytes, and throws if tspec breaks a promise about them.
#pragma once

#include <string_view>

namespace tspec::fuzz {

void check(std::string_view input);
void format(std::string_view input);
void compile(std::string_view input);
void regexes(std::string_view input);
void quoting(std::string_view input);
void readers(std::string_view input);
void mutants(std::string_view input);
void strict(std::string_view input);
void pages(std::string_view input);
void patterns(std::string_view input);
void screens(std::string_view input);

// compile(), which also says whether the checker accepted the input.
bool compile_if_accepted(std::string_view input);

}  // namespace tspec::fuzz
