find_program(TSPEC_PYTHON python3 REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(oracle ${TSPEC_PYTHON} -B ${here}/oracle.py $<TARGET_FILE:tspec> --lines 300)

add_test(NAME Shell.BashAgrees COMMAND ${oracle})
add_test(NAME Shell.BashAgreesOnIndirectLines COMMAND ${oracle} --indirect)
add_test(NAME Shell.OddHeadsStayData COMMAND ${oracle} --indirect --odd)
add_test(NAME Shell.DecoysHoldOddArguments COMMAND ${oracle} --indirect --odd --arguments)
add_test(NAME Shell.BashAgreesOnScripts COMMAND ${oracle} --indirect --script)
add_test(NAME Shell.OddWordsOfScriptsStayData COMMAND ${oracle} --indirect --script --odd)
add_test(NAME Shell.StrictRuleAgreesWithItsModel
  COMMAND ${TSPEC_PYTHON} -B ${here}/strict_model.py $<TARGET_FILE:tspec>)
add_test(NAME Shell.Module COMMAND tspec run --no-skips --seed 1 ${here}/module.tspec)
add_test(NAME Shell.Reports
  COMMAND ${TSPEC_PYTHON} -B ${here}/reports_test.py $<TARGET_FILE:tspec> ${PROJECT_SOURCE_DIR}/examples)

# What the user has set to narrow their own runs must not narrow these.
set_tests_properties(Shell.StrictRuleAgreesWithItsModel Shell.Module Shell.Reports PROPERTIES
  ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:;TSPEC_PROFILE=unset:;TSPEC_LOG=unset:")
