# Each form of sylvite_add_kernel(), with no keyword that it can do without and with every one.
sylvite_add_kernel(bare_filter CONVOLVE TYPE f32 TAPS "0.5 2")
sylvite_add_kernel(full_filter CONVOLVE TYPE u8 OUTPUT_TYPE s16 CHANNELS 2 WIDTH 3 HEIGHT 1 SCALE 2
                   ROUNDING nearest_even BORDER constant BORDER_VALUE 10 20 KNOBS "rows = 4"
                   TAPS "0 0 0" "1, 0, -1" "0 0 0")
sylvite_add_kernel(bare_pool POOL TYPE f32 WINDOW 2 2)
sylvite_add_kernel(full_pool POOL TYPE u8 KIND average ORDER channels_last WINDOW 1 1 2 STRIDE 1 1 2
                   PADDING 0 0 1 CEIL CHANNELS 2 WIDTH 3 HEIGHT 1 KNOBS "task_kib = 64")
