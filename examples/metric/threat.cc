#include "threat.h"

OVERLAND_EXPORT_METRICS(Threat)
