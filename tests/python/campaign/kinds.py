"""The kinds of faults, and their sizes. Each format's module has a function for each kind."""

KINDS = [
    "swap_weights",
    "swap_filters",
    "scale_weight",
    "change_range",
    "shift_zero_point",
    "change_attribute",
    "change_operator",
]
WEIGHT_FACTORS = [0.5, 0.9, 1.05, 1.25, 2]
RANGE_FACTORS = [1 / 8, 1 / 4, 1 / 2, 4, 16]
ZERO_POINT_STEPS = [40, 80, 128, 200]
