exports_files(
    ["recipes.md"],
    visibility = ["//tests:__subpackages__"],
)
