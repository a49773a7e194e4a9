; ModuleID = 'plan'
source_filename = "plan"

; Function Attrs: nounwind
define void @test.0(ptr %execution, ptr %steps) #0 {
start:
  %0 = getelementptr ptr, ptr %steps, i64 0
  %1 = load ptr, ptr %0, align 8
  %ok = call zeroext i1 @tspec.step.run(ptr %execution, ptr %1)
  br i1 %ok, label %await_exit, label %stop

await_exit:                                       ; preds = %start
  %2 = getelementptr ptr, ptr %steps, i64 1
  %3 = load ptr, ptr %2, align 8
  %ok1 = call zeroext i1 @tspec.step.await_exit(ptr %execution, ptr %3)
  br i1 %ok1, label %expect_exit, label %stop

expect_exit:                                      ; preds = %await_exit
  %4 = getelementptr ptr, ptr %steps, i64 2
  %5 = load ptr, ptr %4, align 8
  %ok2 = call zeroext i1 @tspec.step.expect_exit(ptr %execution, ptr %5)
  %6 = getelementptr ptr, ptr %steps, i64 3
  %7 = load ptr, ptr %6, align 8
  %ok3 = call zeroext i1 @tspec.step.expect_match(ptr %execution, ptr %7)
  %all = and i1 %ok2, %ok3
  br label %stop

stop:                                             ; preds = %expect_exit, %await_exit, %start
  %8 = getelementptr ptr, ptr %steps, i64 4
  %9 = load ptr, ptr %8, align 8
  %ok4 = call zeroext i1 @tspec.step.stop_background(ptr %execution, ptr %9)
  br label %finish

finish:                                           ; preds = %stop
  %10 = getelementptr ptr, ptr %steps, i64 5
  %11 = load ptr, ptr %10, align 8
  %ok5 = call zeroext i1 @tspec.step.check_lifecycle(ptr %execution, ptr %11)
  ret void
}

declare i1 @tspec.step.run(ptr, ptr)

declare i1 @tspec.step.await_exit(ptr, ptr)

declare i1 @tspec.step.expect_exit(ptr, ptr)

declare i1 @tspec.step.expect_match(ptr, ptr)

declare i1 @tspec.step.stop_background(ptr, ptr)

declare i1 @tspec.step.check_lifecycle(ptr, ptr)

attributes #0 = { nounwind }
