@table = constant ptr blockaddress(@jump, %first)

define ptr @jump(ptr %place) {
  indirectbr ptr %place, [label %first, label %second, label %third]
first:
  ret ptr blockaddress(@jump, %second)
second:
  ret ptr @table
third:
  ret ptr null
}

define ptr @other() {
  ret ptr blockaddress(@jump, %third)
}
