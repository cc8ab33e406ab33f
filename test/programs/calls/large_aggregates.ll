; Aggregates that live in memory keep the semantics of values: phis swap, and a load is a snapshot.
%big = type { i32, [16384 x i32] }
@source = global %big zeroinitializer

define internal %big @make(i32 %tag) noinline {
  %a = insertvalue %big zeroinitializer, i32 %tag, 0
  %b = insertvalue %big %a, i32 %tag, 1, 16383
  ret %big %b
}

define internal i32 @last([100 x i8] %bytes) noinline {
  %byte = extractvalue [100 x i8] %bytes, 99
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

define i32 @main(i32 %count) {
entry:
  %one = call %big @make(i32 1)
  store %big %one, ptr @source
  %snapshot = load %big, ptr @source
  store %big zeroinitializer, ptr @source
  %two = call %big @make(i32 2)
  br label %loop
loop:
  %x = phi %big [ %snapshot, %entry ], [ %y, %loop ]
  %y = phi %big [ %two, %entry ], [ %changed, %loop ]
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %changed = insertvalue %big %x, i32 %next, 1, 7
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %done
done:
  %has_name = icmp ne i32 %count, 0
  %chosen = select i1 %has_name, %big %x, %big %y
  %array = extractvalue %big %chosen, 1
  %a = extractvalue [16384 x i32] %array, 16383 ; 2
  %b = extractvalue %big %x, 1, 7               ; 2
  %c = extractvalue %big %y, 0                  ; 1
  %d = extractvalue %big %y, 1, 7               ; 3
  %bytes = insertvalue [100 x i8] zeroinitializer, i8 9, 99
  %e = call i32 @last([100 x i8] %bytes)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  ret i32 0
}

@format = private constant [16 x i8] c"%d %d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)
