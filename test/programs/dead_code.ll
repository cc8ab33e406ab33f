; Nothing is called from a block that a constant condition rules out.

define i32 @main() {
entry:
  br i1 false, label %never, label %done
never:
  call void @defined_nowhere()
  br label %done
done:
  %status = phi i32 [ 1, %never ], [ 0, %entry ]
  ret i32 %status
}

declare void @defined_nowhere()
