// What the tests of the checks share.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "runtime/matching/checks.hpp"

namespace tspec {

inline constexpr std::size_t kLargestReport = 10'000;

inline Output output(std::string_view text) { return {"the output", text}; }

// The message, the notes and the diff, a line each; "holds" if there is no mismatch.
inline std::string report(const MaybeMismatch& verdict) {
  if (!verdict) return "holds";
  std::string text = verdict->message + "\n";
  for (const Note& note : verdict->notes) text += note.label + ": " + note.text + "\n";
  text += verdict->diff;
  EXPECT_LT(text.size(), kLargestReport);
  return text;
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

}  // namespace tspec
