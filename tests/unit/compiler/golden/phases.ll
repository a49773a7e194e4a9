; ModuleID = 'plan'
source_filename = "plan"

; Function Attrs: nounwind
define void @test.0(ptr %execution, ptr %steps) #0 {
start:
  %0 = getelementptr ptr, ptr %steps, i64 0
  %1 = load ptr, ptr %0, align 8
  %ok = call zeroext i1 @tspec.step.require(ptr %execution, ptr %1)
  br i1 %ok, label %setup, label %finish

setup:                                            ; preds = %start
  %2 = getelementptr ptr, ptr %steps, i64 1
  %3 = load ptr, ptr %2, align 8
  %ok1 = call zeroext i1 @tspec.step.setup(ptr %execution, ptr %3)
  br i1 %ok1, label %before, label %stop

before:                                           ; preds = %setup
  %4 = getelementptr ptr, ptr %steps, i64 2
  %5 = load ptr, ptr %4, align 8
  %ok2 = call zeroext i1 @tspec.step.before(ptr %execution, ptr %5)
  br i1 %ok2, label %await_program, label %stop

await_program:                                    ; preds = %before
  %6 = getelementptr ptr, ptr %steps, i64 3
  %7 = load ptr, ptr %6, align 8
  %ok3 = call zeroext i1 @tspec.step.await_program(ptr %execution, ptr %7)
  br i1 %ok3, label %run, label %stop

run:                                              ; preds = %await_program
  %8 = getelementptr ptr, ptr %steps, i64 4
  %9 = load ptr, ptr %8, align 8
  %ok4 = call zeroext i1 @tspec.step.run(ptr %execution, ptr %9)
  br i1 %ok4, label %await_exit, label %stop

await_exit:                                       ; preds = %run
  %10 = getelementptr ptr, ptr %steps, i64 5
  %11 = load ptr, ptr %10, align 8
  %ok5 = call zeroext i1 @tspec.step.await_exit(ptr %execution, ptr %11)
  br i1 %ok5, label %expect_exit, label %stop

expect_exit:                                      ; preds = %await_exit
  %12 = getelementptr ptr, ptr %steps, i64 6
  %13 = load ptr, ptr %12, align 8
  %ok6 = call zeroext i1 @tspec.step.expect_exit(ptr %execution, ptr %13)
  %14 = getelementptr ptr, ptr %steps, i64 7
  %15 = load ptr, ptr %14, align 8
  %ok7 = call zeroext i1 @tspec.step.expect_match(ptr %execution, ptr %15)
  %all = and i1 %ok6, %ok7
  %16 = getelementptr ptr, ptr %steps, i64 8
  %17 = load ptr, ptr %16, align 8
  %ok8 = call zeroext i1 @tspec.step.expect_no_match(ptr %execution, ptr %17)
  %all9 = and i1 %all, %ok8
  br i1 %all9, label %run10, label %stop

run10:                                            ; preds = %expect_exit
  %18 = getelementptr ptr, ptr %steps, i64 9
  %19 = load ptr, ptr %18, align 8
  %ok11 = call zeroext i1 @tspec.step.run(ptr %execution, ptr %19)
  br i1 %ok11, label %await_exit12, label %stop

await_exit12:                                     ; preds = %run10
  %20 = getelementptr ptr, ptr %steps, i64 10
  %21 = load ptr, ptr %20, align 8
  %ok13 = call zeroext i1 @tspec.step.await_exit(ptr %execution, ptr %21)
  br i1 %ok13, label %expect_failure, label %stop

expect_failure:                                   ; preds = %await_exit12
  %22 = getelementptr ptr, ptr %steps, i64 11
  %23 = load ptr, ptr %22, align 8
  %ok14 = call zeroext i1 @tspec.step.expect_failure(ptr %execution, ptr %23)
  br label %stop

stop:                                             ; preds = %expect_failure, %await_exit12, %run10, %expect_exit, %await_exit, %run, %await_program, %before, %setup
  %24 = getelementptr ptr, ptr %steps, i64 12
  %25 = load ptr, ptr %24, align 8
  %ok15 = call zeroext i1 @tspec.step.stop_background(ptr %execution, ptr %25)
  %26 = getelementptr ptr, ptr %steps, i64 13
  %27 = load ptr, ptr %26, align 8
  %ok16 = call zeroext i1 @tspec.step.cleanup(ptr %execution, ptr %27)
  br label %finish

finish:                                           ; preds = %stop, %start
  %28 = getelementptr ptr, ptr %steps, i64 14
  %29 = load ptr, ptr %28, align 8
  %ok17 = call zeroext i1 @tspec.step.check_lifecycle(ptr %execution, ptr %29)
  ret void
}

declare i1 @tspec.step.require(ptr, ptr)

declare i1 @tspec.step.setup(ptr, ptr)

declare i1 @tspec.step.before(ptr, ptr)

declare i1 @tspec.step.await_program(ptr, ptr)

declare i1 @tspec.step.run(ptr, ptr)

declare i1 @tspec.step.await_exit(ptr, ptr)

declare i1 @tspec.step.expect_exit(ptr, ptr)

declare i1 @tspec.step.expect_match(ptr, ptr)

declare i1 @tspec.step.expect_no_match(ptr, ptr)

declare i1 @tspec.step.expect_failure(ptr, ptr)

declare i1 @tspec.step.stop_background(ptr, ptr)

declare i1 @tspec.step.cleanup(ptr, ptr)

declare i1 @tspec.step.check_lifecycle(ptr, ptr)

attributes #0 = { nounwind }
