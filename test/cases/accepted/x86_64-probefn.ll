; targets: x86_64
; "probe-stack" may name a function, as older versions of Rust do.
define void @f() "probe-stack"="__rust_probestack" { ret void }
