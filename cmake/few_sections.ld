/* A kernel is linked whole, so a section for each of its functions, or for each size of constant,
   would only add their headers and long names: over a megabyte, in all of the libraries. */
SECTIONS {
  .text : { *(.text .text.*) }
  .rodata : { *(SORT_BY_ALIGNMENT(.rodata*)) }
}
