; The operations that signed_pointers.c checks. Each function's name gets a prefix when it is built.
@variable = external global [8 x i64]
@local = internal global [100000 x i8] zeroinitializer

define i64 @PREFIXsign(i32 %case, i64 %pointer, i64 %address) #0 {
  switch i32 %case, label %zero [i32 1, label %number  i32 2, label %whole  i32 3, label %blended
                                 i32 4, label %long    i32 5, label %itself]
zero:
  %r0 = call i64 @llvm.ptrauth.sign(i64 %pointer, i32 0, i64 0)
  ret i64 %r0
number:
  %r1 = call i64 @llvm.ptrauth.sign(i64 %pointer, i32 1, i64 65535)
  ret i64 %r1
whole:
  %r2 = call i64 @llvm.ptrauth.sign(i64 %pointer, i32 2, i64 %address)
  ret i64 %r2
blended:
  %blend = call i64 @llvm.ptrauth.blend(i64 %address, i64 42)
  %r3 = call i64 @llvm.ptrauth.sign(i64 %pointer, i32 3, i64 %blend)
  ret i64 %r3
long:
  %r4 = call i64 @llvm.ptrauth.sign(i64 %pointer, i32 0, i64 65536)
  ret i64 %r4
itself:
  %r5 = call i64 @llvm.ptrauth.sign(i64 %pointer, i32 1, i64 %pointer)
  ret i64 %r5
}

define i64 @PREFIXauthenticate(i64 %pointer, i64 %address) #0 {
  %blend = call i64 @llvm.ptrauth.blend(i64 %address, i64 42)
  %raw = call i64 @llvm.ptrauth.auth(i64 %pointer, i32 3, i64 %blend)
  ret i64 %raw
}

; It traps even though nothing uses the result.
define i64 @PREFIXauthenticate_or_trap(i64 %pointer, i64 %address) #1 {
  %raw = call i64 @llvm.ptrauth.auth(i64 %pointer, i32 2, i64 %address)
  ret i64 0
}

define i64 @PREFIXresign(i64 %pointer, i64 %address) #0 {
  %blend = call i64 @llvm.ptrauth.blend(i64 %address, i64 42)
  %new = call i64 @llvm.ptrauth.resign(i64 %pointer, i32 2, i64 %address, i32 3, i64 %blend)
  ret i64 %new
}

define i64 @PREFIXresign_or_trap(i64 %pointer, i64 %address) #1 {
  %new = call i64 @llvm.ptrauth.resign(i64 %pointer, i32 2, i64 %address, i32 0, i64 0)
  ret i64 %new
}

define i64 @PREFIXothers(i32 %case, i64 %a, i64 %b) #0 {
  switch i32 %case, label %code [i32 1, label %data  i32 2, label %generic  i32 3, label %blend]
code:
  %r0 = call i64 @llvm.ptrauth.strip(i64 %a, i32 1)
  ret i64 %r0
data:
  %r1 = call i64 @llvm.ptrauth.strip(i64 %a, i32 2)
  ret i64 %r1
generic:
  %r2 = call i64 @llvm.ptrauth.sign.generic(i64 %a, i64 %b)
  ret i64 %r2
blend:
  %r3 = call i64 @llvm.ptrauth.blend(i64 %a, i64 %b)
  ret i64 %r3
}

define ptr @PREFIXconstant(i32 %case) #0 {
entry:
  switch i32 %case, label %done [i32 1, label %one  i32 2, label %two  i32 3, label %three]
one:
  br label %done
two:
  br label %done
three:
  br label %done
done:
  %pointer = phi ptr [ptrauth (ptr @variable, i32 0), %entry],
      [ptrauth (ptr getelementptr (i8, ptr @variable, i64 -16), i32 2, i64 7, ptr @variable), %one],
      [ptrauth (ptr @variable, i32 3, i64 0, ptr @variable), %two],
      [ptrauth (ptr getelementptr (i8, ptr @variable, i64 305419896), i32 1, i64 9), %three]
  ret ptr %pointer
}

define i64 @PREFIXlocal_constant() #0 {
  %signed = ptrtoint ptr ptrauth (ptr getelementptr (i8, ptr @local, i64 70000), i32 2, i64 5) to i64
  %raw = call i64 @llvm.ptrauth.auth(i64 %signed, i32 2, i64 5)
  %offset = sub i64 %raw, ptrtoint (ptr @local to i64)
  ret i64 %offset
}

define i64 @PREFIXcall(ptr %callee, i64 %address) #1 {
  %blend = call i64 @llvm.ptrauth.blend(i64 %address, i64 42)
  %first = call i64 %callee(i64 1) ["ptrauth"(i32 1, i64 %blend)]
  %second = tail call i64 %callee(i64 %first) ["ptrauth"(i32 1, i64 %blend)]
  ret i64 %second
}

define i64 @PREFIXcall_plainly(ptr %first, ptr %second) #1 {
  %a = call i64 %first(i64 1) ["ptrauth"(i32 0, i64 0)]
  %b = tail call i64 %second(i64 %a) ["ptrauth"(i32 0, i64 1234)]
  ret i64 %b
}

define internal i64 @twice(i64 %x) #0 {
  %double = shl i64 %x, 1
  ret i64 %double
}

define i64 @PREFIXcall_constant() #0 {
  %result = call i64 ptrauth (ptr @twice, i32 0, i64 3)(i64 21) ["ptrauth"(i32 0, i64 3)]
  ret i64 %result
}

attributes #0 = { "target-features"="+pauth" }
attributes #1 = { "target-features"="+pauth" "ptrauth-calls" "ptrauth-returns" "ptrauth-auth-traps" }
