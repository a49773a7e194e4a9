// libFuzzer's entry, which the unit tests also call to replay fuzz/findings.
#pragma once

#include <cstddef>
#include <cstdint>

// Throws std::logic_error if the checker breaks a promise.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
