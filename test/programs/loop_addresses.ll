; Strength reduction leaves each access at its own address, and each load with what memory holds.

@words = global [64 x i32] zeroinitializer
@failures = global i32 0

define void @expect(i32 %found, i32 %wanted) noinline {
  %differs = icmp ne i32 %found, %wanted
  %step = zext i1 %differs to i32
  %old = atomicrmw add ptr @failures, i32 %step monotonic
  ret void
}

define void @expect_word(i32 %index, i32 %wanted) noinline {
  %at = getelementptr i32, ptr @words, i32 %index
  %found = load i32, ptr %at
  call void @expect(i32 %found, i32 %wanted)
  ret void
}

; Goes down a column of rows of four. Each load is of the row above, whose address is spelt another
; way. The first follows a store to that address. Before the second, `other` may overwrite it, and
; the third is of a narrower type.
define i32 @column(ptr %rows, i64 %column, ptr %other) noinline {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.3, %loop ]
  %at = getelementptr [4 x i32], ptr %rows, i64 %row, i64 %column
  %next = add i64 %row, 1
  %below = getelementptr [4 x i32], ptr %rows, i64 %next, i64 %column
  %again = getelementptr i8, ptr %below, i64 -16
  store i32 300, ptr %at
  %first = load i32, ptr %again
  store i32 7, ptr %other
  %second = load i32, ptr %again
  store i32 513, ptr %at
  %byte = load i8, ptr %again
  %third = zext i8 %byte to i32
  %sum.1 = add i32 %sum, %first
  %sum.2 = add i32 %sum.1, %second
  %sum.3 = add i32 %sum.2, %third
  %ends = icmp eq i64 %next, 3
  br i1 %ends, label %done, label %loop
done:
  ret i32 %sum.3
}

; The scaled index is no invariant here, since what it scales is loaded in the loop.
define void @shifting(ptr %rows) noinline {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %loaded = load i32, ptr %rows
  %column = zext i32 %loaded to i64
  %at = getelementptr [4 x i32], ptr %rows, i64 %row, i64 %column
  store i32 9, ptr %at
  %more = add i32 %loaded, 1
  store i32 %more, ptr %rows
  %next = add i64 %row, 1
  %ends = icmp eq i64 %next, 3
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; The loop adds a constant to its invariant base, and then takes the sum away from a linear value.
define void @from_the_end(ptr %words, i64 %last) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %back = add i64 %last, 2
  %tripled = mul i64 %i, 3
  %index = sub i64 %tripled, %back
  %at = getelementptr i32, ptr %words, i64 %index
  store i32 5, ptr %at
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, 2
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; The next value is needed early, and addresses of both values come before and after that.
define void @neighbours(ptr %a, ptr %b) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 2
  %a.next = getelementptr i32, ptr %a, i64 %next
  %low = trunc i64 %next to i32
  store i32 %low, ptr %a.next
  %a.here = getelementptr i32, ptr %a, i64 %i
  %here = load i32, ptr %a.here
  %b.here = getelementptr i32, ptr %b, i64 %i
  store i32 %here, ptr %b.here
  %ends = icmp eq i64 %next, 6
  br i1 %ends, label %done, label %loop
done:
  ret void
}

define i32 @main() {
  %sum = call i32 @column(ptr @words, i64 2, ptr getelementptr (i32, ptr @words, i32 6))
  call void @expect(i32 %sum, i32 1510)
  call void @expect_word(i32 2, i32 513)
  call void @expect_word(i32 6, i32 7)
  call void @expect_word(i32 10, i32 513)

  store i32 1, ptr getelementptr (i32, ptr @words, i32 16)
  call void @shifting(ptr getelementptr (i32, ptr @words, i32 16))
  call void @expect_word(i32 17, i32 9)
  call void @expect_word(i32 22, i32 9)
  call void @expect_word(i32 27, i32 9)

  call void @neighbours(ptr getelementptr (i32, ptr @words, i32 32), ptr getelementptr (i32, ptr @words, i32 48))
  call void @expect_word(i32 38, i32 6)
  call void @expect_word(i32 48, i32 0)
  call void @expect_word(i32 50, i32 2)
  call void @expect_word(i32 52, i32 4)

  call void @from_the_end(ptr getelementptr (i32, ptr @words, i32 63), i64 4)
  call void @expect_word(i32 57, i32 5)
  call void @expect_word(i32 60, i32 5)

  %failures = load i32, ptr @failures
  ret i32 %failures
}
