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
  %ok3 = call zeroext i1 @tspec.step.expect_true(ptr %execution, ptr %7)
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

declare i1 @tspec.step.expect_true(ptr, ptr)

declare i1 @tspec.step.stop_background(ptr, ptr)

declare i1 @tspec.step.check_lifecycle(ptr, ptr)

; Function Attrs: nounwind
define i64 @expression.0(ptr %evaluator, ptr %constants) #0 {
start:
  %arguments = alloca [5 x i64], align 8
  %0 = call i64 @tspec.lib.output(ptr %evaluator, ptr %arguments)
  %1 = getelementptr i64, ptr %constants, i64 0
  %2 = load i64, ptr %1, align 4
  %3 = getelementptr i64, ptr %constants, i64 1
  %4 = load i64, ptr %3, align 4
  %5 = getelementptr i64, ptr %arguments, i64 0
  store i64 %0, ptr %5, align 4
  %6 = getelementptr i64, ptr %arguments, i64 1
  store i64 %2, ptr %6, align 4
  %7 = getelementptr i64, ptr %arguments, i64 2
  store i64 %4, ptr %7, align 4
  %8 = call i64 @tspec.lib.observe(ptr %evaluator, ptr %arguments)
  %9 = getelementptr i64, ptr %arguments, i64 0
  store i64 %8, ptr %9, align 4
  %10 = call i64 @tspec.lib.int_of_string(ptr %evaluator, ptr %arguments)
  %11 = getelementptr i64, ptr %constants, i64 2
  %12 = load i64, ptr %11, align 4
  %13 = getelementptr i64, ptr %constants, i64 3
  %14 = load i64, ptr %13, align 4
  %15 = getelementptr i64, ptr %arguments, i64 0
  store i64 %10, ptr %15, align 4
  %16 = getelementptr i64, ptr %arguments, i64 1
  store i64 %12, ptr %16, align 4
  %17 = getelementptr i64, ptr %arguments, i64 2
  store i64 %14, ptr %17, align 4
  %18 = call i64 @tspec.lib.observe(ptr %evaluator, ptr %arguments)
  %19 = call i64 @tspec.lib.new_list(ptr %evaluator, ptr %arguments)
  %20 = getelementptr i64, ptr %constants, i64 4
  %21 = load i64, ptr %20, align 4
  %22 = inttoptr i64 %21 to ptr
  %size = load i64, ptr %22, align 4
  br label %loop

loop:                                             ; preds = %item, %start
  %index = phi i64 [ 0, %start ], [ %38, %item ]
  %23 = icmp slt i64 %index, %size
  br i1 %23, label %item, label %done

item:                                             ; preds = %loop
  %24 = call i64 @tspec.lib.enter(ptr %evaluator, ptr %arguments)
  %25 = inttoptr i64 %21 to ptr
  %26 = getelementptr i64, ptr %25, i64 1
  %27 = load i64, ptr %26, align 4
  %28 = inttoptr i64 %27 to ptr
  %29 = getelementptr i64, ptr %28, i64 %index
  %30 = load i64, ptr %29, align 4
  %31 = getelementptr i64, ptr %constants, i64 5
  %32 = load i64, ptr %31, align 4
  %33 = inttoptr i64 %32 to ptr
  %constants1 = load ptr, ptr %33, align 8
  %34 = call i64 @fn.factorial.1(ptr %evaluator, ptr %constants1, i64 %30)
  %35 = getelementptr i64, ptr %arguments, i64 0
  store i64 %19, ptr %35, align 4
  %36 = getelementptr i64, ptr %arguments, i64 1
  store i64 %34, ptr %36, align 4
  %37 = call i64 @tspec.lib.append(ptr %evaluator, ptr %arguments)
  %38 = add i64 %index, 1
  br label %loop

done:                                             ; preds = %loop
  %39 = getelementptr i64, ptr %constants, i64 6
  %40 = load i64, ptr %39, align 4
  %41 = getelementptr i64, ptr %constants, i64 7
  %42 = load i64, ptr %41, align 4
  %43 = getelementptr i64, ptr %arguments, i64 0
  store i64 %19, ptr %43, align 4
  %44 = getelementptr i64, ptr %arguments, i64 1
  store i64 %40, ptr %44, align 4
  %45 = getelementptr i64, ptr %arguments, i64 2
  store i64 %42, ptr %45, align 4
  %46 = call i64 @tspec.lib.observe(ptr %evaluator, ptr %arguments)
  %47 = getelementptr i64, ptr %constants, i64 8
  %48 = load i64, ptr %47, align 4
  %49 = inttoptr i64 %46 to ptr
  %size2 = load i64, ptr %49, align 4
  %50 = icmp slt i64 %48, 0
  %51 = add i64 %48, %size2
  %52 = select i1 %50, i64 %51, i64 %48
  %53 = icmp uge i64 %52, %size2
  br i1 %53, label %fault, label %sound

fault:                                            ; preds = %done
  %54 = getelementptr i64, ptr %arguments, i64 0
  store i64 2, ptr %54, align 4
  %55 = getelementptr i64, ptr %arguments, i64 1
  store i64 %48, ptr %55, align 4
  %56 = getelementptr i64, ptr %arguments, i64 2
  store i64 %size2, ptr %56, align 4
  %57 = call i64 @tspec.lib.fault(ptr %evaluator, ptr %arguments)
  unreachable

sound:                                            ; preds = %done
  %58 = inttoptr i64 %46 to ptr
  %59 = getelementptr i64, ptr %58, i64 1
  %60 = load i64, ptr %59, align 4
  %61 = inttoptr i64 %60 to ptr
  %62 = getelementptr i64, ptr %61, i64 %52
  %63 = load i64, ptr %62, align 4
  %64 = getelementptr i64, ptr %constants, i64 9
  %65 = load i64, ptr %64, align 4
  %66 = getelementptr i64, ptr %constants, i64 10
  %67 = load i64, ptr %66, align 4
  %68 = getelementptr i64, ptr %arguments, i64 0
  store i64 %63, ptr %68, align 4
  %69 = getelementptr i64, ptr %arguments, i64 1
  store i64 %65, ptr %69, align 4
  %70 = getelementptr i64, ptr %arguments, i64 2
  store i64 %67, ptr %70, align 4
  %71 = call i64 @tspec.lib.observe(ptr %evaluator, ptr %arguments)
  %72 = icmp eq i64 %18, %71
  %73 = zext i1 %72 to i64
  ret i64 %73
}

; Function Attrs: nounwind
define i64 @fn.factorial.1(ptr %evaluator, ptr %constants, i64 %0) #0 {
start:
  %arguments = alloca [5 x i64], align 8
  %1 = call i64 @tspec.lib.enter(ptr %evaluator, ptr %arguments)
  %2 = getelementptr i64, ptr %constants, i64 0
  %3 = load i64, ptr %2, align 4
  %4 = icmp slt i64 %0, %3
  %5 = zext i1 %4 to i64
  %6 = icmp ne i64 %5, 0
  br i1 %6, label %yes, label %no

yes:                                              ; preds = %start
  %7 = getelementptr i64, ptr %constants, i64 1
  %8 = load i64, ptr %7, align 4
  br label %joined

no:                                               ; preds = %start
  %9 = getelementptr i64, ptr %constants, i64 2
  %10 = load i64, ptr %9, align 4
  %11 = getelementptr i64, ptr %constants, i64 3
  %12 = load i64, ptr %11, align 4
  %13 = call { i64, i1 } @llvm.ssub.with.overflow.i64(i64 %0, i64 %12)
  %14 = extractvalue { i64, i1 } %13, 0
  %15 = extractvalue { i64, i1 } %13, 1
  br i1 %15, label %fault, label %sound

joined:                                           ; preds = %sound3, %yes
  %chosen = phi i64 [ %8, %yes ], [ %23, %sound3 ]
  ret i64 %chosen

fault:                                            ; preds = %no
  %16 = getelementptr i64, ptr %arguments, i64 0
  store i64 0, ptr %16, align 4
  %17 = getelementptr i64, ptr %arguments, i64 1
  store i64 %0, ptr %17, align 4
  %18 = getelementptr i64, ptr %arguments, i64 2
  store i64 %12, ptr %18, align 4
  %19 = call i64 @tspec.lib.fault(ptr %evaluator, ptr %arguments)
  unreachable

sound:                                            ; preds = %no
  %20 = inttoptr i64 %10 to ptr
  %constants1 = load ptr, ptr %20, align 8
  %21 = call i64 @fn.factorial.1(ptr %evaluator, ptr %constants1, i64 %14)
  %22 = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %0, i64 %21)
  %23 = extractvalue { i64, i1 } %22, 0
  %24 = extractvalue { i64, i1 } %22, 1
  br i1 %24, label %fault2, label %sound3

fault2:                                           ; preds = %sound
  %25 = getelementptr i64, ptr %arguments, i64 0
  store i64 0, ptr %25, align 4
  %26 = getelementptr i64, ptr %arguments, i64 1
  store i64 %0, ptr %26, align 4
  %27 = getelementptr i64, ptr %arguments, i64 2
  store i64 %21, ptr %27, align 4
  %28 = call i64 @tspec.lib.fault(ptr %evaluator, ptr %arguments)
  unreachable

sound3:                                           ; preds = %sound
  br label %joined
}

declare i64 @tspec.lib.output(ptr, ptr)

declare i64 @tspec.lib.observe(ptr, ptr)

declare i64 @tspec.lib.int_of_string(ptr, ptr)

declare i64 @tspec.lib.new_list(ptr, ptr)

declare i64 @tspec.lib.enter(ptr, ptr)

declare i64 @tspec.lib.append(ptr, ptr)

declare i64 @tspec.lib.fault(ptr, ptr)

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i64, i1 } @llvm.ssub.with.overflow.i64(i64, i64) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64) #1

attributes #0 = { nounwind }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
