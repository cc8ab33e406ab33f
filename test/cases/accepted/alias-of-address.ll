; targets: x86_64
; flags: -relocation-model=static
; An alias of a literal address is an absolute symbol. Julia names the objects of its own process so.
@type_tag = private alias ptr, inttoptr (i64 139990671790496 to ptr)

define ptr @tag() {
  ret ptr @type_tag
}
