; Two indirectbr instructions reach the same blocks, with different values for their phis.
@program = internal constant [7 x ptr] [
  ptr blockaddress(@run, %add), ptr blockaddress(@run, %double), ptr blockaddress(@run, %double),
  ptr blockaddress(@run, %add), ptr blockaddress(@run, %add), ptr blockaddress(@run, %double),
  ptr blockaddress(@run, %done)]

define internal i32 @run(ptr %first) {
entry:
  indirectbr ptr %first, [label %add, label %double, label %done]
add:
  %a = phi i32 [ 2, %entry ], [ %sum, %add ], [ %twice, %double ]
  %a.at = phi ptr [ @program, %entry ], [ %a.next, %add ], [ %d.next, %double ]
  %sum = add i32 %a, 3
  %a.next = getelementptr ptr, ptr %a.at, i32 1
  %a.to = load ptr, ptr %a.next
  indirectbr ptr %a.to, [label %add, label %double, label %done]
double:
  %d = phi i32 [ 7, %entry ], [ %sum, %add ], [ %twice, %double ]
  %d.at = phi ptr [ @program, %entry ], [ %a.next, %add ], [ %d.next, %double ]
  %twice = shl i32 %d, 1
  %d.next = getelementptr ptr, ptr %d.at, i32 1
  %d.to = load ptr, ptr %d.next
  indirectbr ptr %d.to, [label %done, label %add, label %double]
done:
  %result = phi i32 [ 0, %entry ], [ -1, %add ], [ %twice, %double ]
  ret i32 %result
}

define i32 @main() {
  %result = call i32 @run(ptr blockaddress(@run, %add))
  %wrong = icmp ne i32 %result, 52
  %status = zext i1 %wrong to i32
  ret i32 %status
}
