# Sets NAME to a file's text, and NAME_hash to its SHA-256 in base64, which CMake cannot write.
function(read_page_asset name path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(SHA256 hex "${text}")
  set(alphabet ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  set(hash "")
  foreach(bit RANGE 0 252 6)
    math(EXPR at "${bit} / 4")
    string(SUBSTRING "${hex}0" ${at} 2 digits)
    math(EXPR index "(0x${digits} >> (2 - ${bit} % 4)) & 63")
    string(SUBSTRING ${alphabet} ${index} 1 letter)
    string(APPEND hash ${letter})
  endforeach()
  set(${name} "${text}" PARENT_SCOPE)
  set(${name}_hash "sha256-${hash}=" PARENT_SCOPE)
endfunction()

read_page_asset(style page.css)
read_page_asset(script page.js)
configure_file(page_assets.hpp.in generated/tools/reports/page_assets.hpp @ONLY)

tspec_library(tspec_reports
  SOURCES console.cpp wording.cpp failure.cpp github.cpp html.cpp json.cpp junit.cpp markup.cpp
          progress.cpp quote.cpp summary.cpp tap.cpp timeline.cpp
  USES tspec_results
  HIDES nlohmann_json::nlohmann_json pugixml::pugixml)
set_source_files_properties(html.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
