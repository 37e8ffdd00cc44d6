#include "merkle/merkle.h"
