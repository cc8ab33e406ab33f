; A profiler hears of each entry and each exit, once, with the function and where it returns to.
@log = global i32 0
@site = global ptr null

define internal void @note(i32 %digit, ptr %function, ptr %site) {
  %known = load ptr, ptr @site
  store ptr %site, ptr @site
  %is_entry = icmp eq i32 %digit, 1
  %is_same_site = icmp eq ptr %site, %known
  %has_site = or i1 %is_entry, %is_same_site
  %has_function = icmp eq ptr %function, @profiled
  %is_right = and i1 %has_site, %has_function
  %added = select i1 %is_right, i32 %digit, i32 9
  %old = load i32, ptr @log
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %added
  store i32 %new, ptr @log
  ret void
}

define void @__cyg_profile_func_enter(ptr %function, ptr %site) {
  call void @note(i32 1, ptr %function, ptr %site)
  ret void
}

define void @__cyg_profile_func_exit(ptr %function, ptr %site) {
  call void @note(i32 3, ptr %function, ptr %site)
  ret void
}

define internal i32 @body(i32 %how) noinline {
  %site = load ptr, ptr @site
  call void @note(i32 2, ptr @profiled, ptr %site)
  ret i32 %how
}

define internal i32 @profiled(i32 %how) noinline
    "instrument-function-entry-inlined"="__cyg_profile_func_enter"
    "instrument-function-exit"="__cyg_profile_func_exit" {
  %must_jump = icmp eq i32 %how, 1
  br i1 %must_jump, label %jump, label %call
jump:
  %jumped = musttail call i32 @body(i32 %how)
  ret i32 %jumped
call:
  %called = tail call i32 @body(i32 %how)
  ret i32 %called
}

define i32 @main() {
  %first = call i32 @profiled(i32 7)
  %second = call i32 @profiled(i32 1)
  %log = load i32, ptr @log
  %results = add i32 %first, %second
  %sum = add i32 %log, %results
  %wrong = icmp ne i32 %sum, 123140
  %status = zext i1 %wrong to i32
  ret i32 %status
}
