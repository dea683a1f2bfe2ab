# The maintainer fills in the three empty values before submitting this folder.
homepage: ""
main_repo: ""
primary_contact: ""
language: c++
fuzzing_engines:
  - libfuzzer
sanitizers:
  - address
  - undefined
