; ModuleID = 'plan'
source_filename = "plan"

; Function Attrs: nounwind
define void @test.0(ptr %attempt, ptr %steps) #0 {
start:
  %0 = getelementptr ptr, ptr %steps, i64 0
  %1 = load ptr, ptr %0, align 8
  %ok = call zeroext i1 @tspec.step.require(ptr %attempt, ptr %1)
  br i1 %ok, label %setup, label %finish

setup:                                            ; preds = %start
  %2 = getelementptr ptr, ptr %steps, i64 1
  %3 = load ptr, ptr %2, align 8
  %ok1 = call zeroext i1 @tspec.step.setup(ptr %attempt, ptr %3)
  br i1 %ok1, label %before, label %stop

before:                                           ; preds = %setup
  %4 = getelementptr ptr, ptr %steps, i64 2
  %5 = load ptr, ptr %4, align 8
  %ok2 = call zeroext i1 @tspec.step.before(ptr %attempt, ptr %5)
  br i1 %ok2, label %await_program, label %stop

await_program:                                    ; preds = %before
  %6 = getelementptr ptr, ptr %steps, i64 3
  %7 = load ptr, ptr %6, align 8
  %ok3 = call zeroext i1 @tspec.step.await_program(ptr %attempt, ptr %7)
  br i1 %ok3, label %run, label %stop

run:                                              ; preds = %await_program
  %8 = getelementptr ptr, ptr %steps, i64 4
  %9 = load ptr, ptr %8, align 8
  %ok4 = call zeroext i1 @tspec.step.run(ptr %attempt, ptr %9)
  br i1 %ok4, label %expect_exit, label %stop

expect_exit:                                      ; preds = %run
  %10 = getelementptr ptr, ptr %steps, i64 5
  %11 = load ptr, ptr %10, align 8
  %ok5 = call zeroext i1 @tspec.step.expect_exit(ptr %attempt, ptr %11)
  %12 = getelementptr ptr, ptr %steps, i64 6
  %13 = load ptr, ptr %12, align 8
  %ok6 = call zeroext i1 @tspec.step.expect_match(ptr %attempt, ptr %13)
  %all = and i1 %ok5, %ok6
  %14 = getelementptr ptr, ptr %steps, i64 7
  %15 = load ptr, ptr %14, align 8
  %ok7 = call zeroext i1 @tspec.step.expect_no_match(ptr %attempt, ptr %15)
  %all8 = and i1 %all, %ok7
  br i1 %all8, label %run9, label %stop

run9:                                             ; preds = %expect_exit
  %16 = getelementptr ptr, ptr %steps, i64 8
  %17 = load ptr, ptr %16, align 8
  %ok10 = call zeroext i1 @tspec.step.run(ptr %attempt, ptr %17)
  br i1 %ok10, label %expect_failure, label %stop

expect_failure:                                   ; preds = %run9
  %18 = getelementptr ptr, ptr %steps, i64 9
  %19 = load ptr, ptr %18, align 8
  %ok11 = call zeroext i1 @tspec.step.expect_failure(ptr %attempt, ptr %19)
  br label %stop

stop:                                             ; preds = %expect_failure, %run9, %expect_exit, %run, %await_program, %before, %setup
  %20 = getelementptr ptr, ptr %steps, i64 10
  %21 = load ptr, ptr %20, align 8
  %ok12 = call zeroext i1 @tspec.step.stop_background(ptr %attempt, ptr %21)
  %22 = getelementptr ptr, ptr %steps, i64 11
  %23 = load ptr, ptr %22, align 8
  %ok13 = call zeroext i1 @tspec.step.cleanup(ptr %attempt, ptr %23)
  br label %finish

finish:                                           ; preds = %stop, %start
  %24 = getelementptr ptr, ptr %steps, i64 12
  %25 = load ptr, ptr %24, align 8
  %ok14 = call zeroext i1 @tspec.step.check_lifecycle(ptr %attempt, ptr %25)
  ret void
}

declare i1 @tspec.step.require(ptr, ptr)

declare i1 @tspec.step.setup(ptr, ptr)

declare i1 @tspec.step.before(ptr, ptr)

declare i1 @tspec.step.await_program(ptr, ptr)

declare i1 @tspec.step.run(ptr, ptr)

declare i1 @tspec.step.expect_exit(ptr, ptr)

declare i1 @tspec.step.expect_match(ptr, ptr)

declare i1 @tspec.step.expect_no_match(ptr, ptr)

declare i1 @tspec.step.expect_failure(ptr, ptr)

declare i1 @tspec.step.stop_background(ptr, ptr)

declare i1 @tspec.step.cleanup(ptr, ptr)

declare i1 @tspec.step.check_lifecycle(ptr, ptr)

attributes #0 = { nounwind }
