#include "namekeep/cli/program.h"

int main(int argc, char** argv) { return namekeep::cli::Main(argc, argv); }
