; Counts the primes below a million. The module has no triple, so it suits every target.

@format = private constant [37 x i8] c"There are %d primes below a million\0A\00"

declare i32 @printf(ptr, ...)

define internal i1 @is_prime(i32 %n) {
entry:
  br label %try

try:
  %divisor = phi i32 [ 2, %entry ], [ %next, %divide ]
  %square = mul i32 %divisor, %divisor
  %exhausted = icmp ugt i32 %square, %n
  br i1 %exhausted, label %done, label %divide

divide:
  %remainder = urem i32 %n, %divisor
  %next = add i32 %divisor, 1
  %divides = icmp eq i32 %remainder, 0
  br i1 %divides, label %done, label %try

done:
  ret i1 %exhausted
}

define i32 @main() {
entry:
  br label %loop

loop:
  %n = phi i32 [ 2, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %total, %loop ]
  %prime = call i1 @is_prime(i32 %n)
  %one = zext i1 %prime to i32
  %total = add i32 %count, %one
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, 1000000
  br i1 %more, label %loop, label %done

done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %total)
  ret i32 0
}
