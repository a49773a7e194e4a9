// What an editor adds to a value that is kept in a file.
#pragma once

namespace tspec {

using SavingMarks = unsigned;  // a bit set
inline constexpr SavingMarks kLastNewline = 1;
inline constexpr SavingMarks kCarriageReturn = 2;
inline constexpr SavingMarks kEncodingMark = 4;
inline constexpr SavingMarks kAllSavingMarks = kLastNewline | kCarriageReturn | kEncodingMark;

}  // namespace tspec
