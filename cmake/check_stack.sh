#!/bin/sh
# Fails if a kernel in a library could take more stack than docs/api.md promises, or if a
# CPU kernel would use the heap, for which there is no allocator.
# Usage: check_stack.sh OBJDUMP LIBRARY LIMIT_IN_KIB
#
# A kernel's frames are fixed, so they can be read from the instructions that move the stack pointer.
# Its entry points call one task function at a time, and so only the largest of those counts.
LC_ALL=C "$1" -dr --no-show-raw-insn "$2" | awk -v limit="$3" '
  function number_in(text,    digits, value, i) {
    match(text, /0x[0-9a-f]+/)
    digits = substr(text, RSTART + 2, RLENGTH - 2)
    for (i = 1; i <= length(digits); ++i) value = 16 * value + index("123456789abcdef", substr(digits, i, 1))
    return text ~ /lsl #12/ ? 4096 * value : value
  }
  /file format/ { ++objects; kernel = $1 ~ /^sylvite_.*\.o:$/ ? substr($1, 9, length($1) - 11) : "" }
  />:$/ { is_task = /_par_for_/; frame = 0 }
  kernel != "" && /subq?[ \t]+(\$0x[0-9a-f]+, ?%rsp|sp, sp, #0x)/ && !/\$0xffffffff/ {
    bytes = number_in($0)
    frame += bytes
    need[kernel] += is_task ? 0 : bytes
    if (is_task && frame > task[kernel]) task[kernel] = frame
  }
  kernel != "" && kernel !~ /_cuda$/ && /sylvite_halide_host_copy_malloc/ { uses_heap[kernel] = 1 }
  END {
    if (objects == 0) { print "the library could not be disassembled"; exit 1 }
    for (kernel in uses_heap) {
      print "the kernel " kernel " would use the heap; give each of its stages a constant size"
      failed = 1
    }
    for (kernel in need) {
      kib = int((need[kernel] + task[kernel] + 1023) / 1024)
      if (kib <= limit) continue
      print "the kernel " kernel " takes " kib " KiB of stack, and the limit is " limit "; give its tiles smaller knobs"
      failed = 1
    }
    exit failed
  }'
