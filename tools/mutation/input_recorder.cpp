#include "tools/mutation/input_recorder.hpp"

#include "base/visible.hpp"

namespace tspec::mutation {

void InputRecorder::note_clean_run(const Source& source, const Reply& clean, FileResults& record) {
  record.build_inputs.insert(source.path());
  add(source.path(), record);
  record.build_inputs.merge(add_for(source, clean.build_inputs, record));
  add_for(source, clean.read_files, record);
  for (const auto& suite : setup_.named_files) add_for(source, suite.second, record);
}

bool InputRecorder::note_verdict(const JobRequest& order, const Reply& reply, FileResults& record) {
  std::set<std::string> paths = reply.read_files;
  for (const CandidateTest& candidate : order.candidates) {
    const auto& identity = setup_.plan.tests[candidate.test]->identity;
    if (visible(identity.id) != reply.verdict.test) continue;
    const auto& named = setup_.named_files.at(identity.suite_file);
    paths.insert(named.begin(), named.end());
  }
  std::set<std::string>& known = record.killer_inputs[reply.verdict.test];
  std::erase_if(paths, [&](const std::string& path) {
    return known.contains(path) || record.build_inputs.contains(path);
  });
  paths = add_for(setup_.sources[order.source], std::move(paths), record);
  known.insert(paths.begin(), paths.end());
  return !paths.empty();
}

void InputRecorder::add(const std::string& path, FileResults& record) {
  record.inputs[path] = (path.starts_with("../") ? outside_ : copied_).of(path);
  if (const auto code = setup_.code.find(path); code != setup_.code.end())
    record.code[path] = code->second;
}

std::set<std::string> InputRecorder::add_for(const Source& source, std::set<std::string> paths,
                                             FileResults& record) {
  std::erase_if(paths, [&](const std::string& path) { return !setup_.depends_on(source, path); });
  for (const std::string& path : paths) add(path, record);
  return paths;
}

}  // namespace tspec::mutation
