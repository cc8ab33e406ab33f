; targets: x86_64
; The convention of C++'s accessors for thread-local variables.
define cxx_fast_tlscc ptr @f() { ret ptr null }
