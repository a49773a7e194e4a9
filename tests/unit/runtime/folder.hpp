// A temporary folder that lasts as long as a test.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace tspec {

class InFolder : public testing::Test {
 protected:
  void TearDown() override { remove_tree(folder); }

  std::string path(std::string_view name) const { return path_from(folder, name); }
  void write(std::string_view name, std::string_view text) const {
    create_file(path(name), text, 0644);
  }
  std::string read(std::string_view name) const { return read_file(path(name), 1 << 20); }

  const std::string folder = make_unique_folder(testing::TempDir() + "tspec-test-");
};

}  // namespace tspec
