#include "namekeep/cli/main.h"

int main(int argc, char** argv) { return namekeep::Main(argc, argv); }
