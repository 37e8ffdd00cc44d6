#include "bench/floor.h"
