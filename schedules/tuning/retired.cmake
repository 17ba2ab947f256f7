# What earlier releases had and this one lacks, so that their tuning files still open.

# <old name>=<new name>, or <old name>= for a knob that is gone.
set(SYLVITE_RETIRED_KNOBS "" CACHE INTERNAL "")
# Each as <kernel>.<isa>.
set(SYLVITE_RETIRED_IDS "" CACHE INTERNAL "")
